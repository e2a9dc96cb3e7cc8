import { digestOfEffect, effectOf } from '../../convert/template/effect.js';
import { unpackImprint } from '../../convert/template/imprint.js';
import { eachAtOnce } from '../../each-at-once.js';
import type { Conversion } from '../../model.js';
import { signatureOf } from '../../store/changes.js';
import type { PageRecord } from '../../store/record.js';
import type { ExportedRecord } from '../../store/records.js';
import { siteOf } from '../../store/template/imprints.js';
import { Learning, type Reconverter } from '../../store/template/learning.js';
import type { TemplateProfile } from '../../template.js';
import type { Session } from '../../visit/session.js';
import type { Gate, Outcome, SourcedPage, Task } from '../../visit/types.js';
import { hostOf } from '../frontier/hosts.js';
import { fromSource, remake } from '../from-source.js';
import type { ConvertedOutcome } from '../review/proposals.js';
import { isMadeUp } from '../site/not-found.js';
import type { CrawlState } from '../state.js';

type Fetch = (task: Task) => Promise<Outcome>;

/** A "not found" page may quote a long address. */
const ADDRESS_ROOM = 500;

/** A crawl's part in learning its sites' templates. */
export class CrawlTemplate {
  readonly learning: Learning;
  /** Hosts go through their rounds each at its own pace, and so they learn. */
  private readonly byHost = new Map<string, Learning>();

  constructor(
    private readonly state: CrawlState,
    private readonly session: Session,
    private readonly gate?: Gate,
    private readonly announce?: (record: PageRecord) => Promise<void>,
  ) {
    this.learning = new Learning(state.store, this.reconverter);
  }

  /** Gives each visit the best profile so far. */
  around(fetch: Fetch): Fetch {
    const { store, queue } = this.state;
    return async (task) => {
      const host = hostOf(task.url);
      this.learningOn(host).guess(queue.pagesOn(host));
      const template = store.profiles.of(siteOf(task));
      if (isMadeUp(task.url)) store.records.setMeta(notFoundProfileOf(task.url), template);
      const outcome = { ...(await fetch({ ...task, template })), task };
      return outcome.kind === 'converted' ? ((await this.asNotFoundView(outcome)) ?? outcome) : outcome;
    };
  }

  /** Pages are compared between rounds. All of them must then be made under one profile, in which timing had no part. */
  async endRound(host: string): Promise<void> {
    const { store, queue, profile, options } = this.state;
    const [learning, pages] = [this.learningOn(host), queue.pagesOn(host)];
    if (!learning.isDue(pages)) return;
    await learning.update();
    await eachAtOnce(profile.probes.outcomes(host), options.concurrency, async (outcome) => {
      const made = outcome.kind === 'converted' && (await this.under(store.profiles.of(siteOf(outcome)), outcome));
      if (made) profile.probes.replace(made);
    });
    learning.noteUpdated(pages);
  }

  async finish(): Promise<void> {
    for (const key of await this.learning.finish()) await this.tell(this.state.store.records.get(key)!);
  }

  private get reconverter(): Reconverter {
    return {
      concurrency: this.state.options.concurrency,
      convert: async (record, profile) => (await this.remade(record, profile))?.conversion,
      redo: (record, profile) => this.redo(record, profile),
    };
  }

  private learningOn(name: string): Learning {
    const has = (site: string): boolean => hostOf(site) === name;
    if (!this.byHost.has(name)) this.byHost.set(name, new Learning(this.state.store, this.reconverter, { name, has }));
    return this.byHost.get(name)!;
  }

  private async tell(record: PageRecord): Promise<void> {
    if (record.status === 'ok') await this.announce?.(record);
  }

  private async remade(record: ExportedRecord, profile: TemplateProfile): Promise<SourcedPage | undefined> {
    const { state, session, gate } = this;
    const made = state.store.records.hasSource(record.key) && (await fromSource(record, session, state, gate, profile));
    session.stop.signal.throwIfAborted();
    return made && made.kind === 'converted' ? made : undefined;
  }

  private async redo(record: ExportedRecord, profile: TemplateProfile): Promise<void> {
    const { store } = this.state;
    const made = await this.remade(record, profile);
    if (!made) return;
    const { file, retrievedAt, origin } = record.page;
    const { rendered, reason: renderReason } = made.rendering;
    const copy = { file, retrievedAt, rendered, renderReason, origin };
    store.transaction(() => store.putPage(record, made.conversion, copy, 'settings'));
    const stored = store.records.get(record.key) as ExportedRecord;
    if (signatureOf(stored) !== signatureOf(record)) await this.tell(stored);
  }

  /** The outcome as that profile makes it. Undefined if it is so already. */
  private async under(template: TemplateProfile, outcome: ConvertedOutcome): Promise<ConvertedOutcome | undefined> {
    const { url, source, conversion } = outcome;
    if (!conversion.template || digestOfEffect(effectOn(conversion, template)) === conversion.template.effect) return;
    const { gate, state, session } = this;
    const made = await remake({ url, source }, session, state, { gate, template });
    session.stop.signal.throwIfAborted();
    return made.kind === 'converted' ? { ...outcome, conversion: made.conversion } : undefined;
  }

  /** The site's "not found" page is known by its text under the profile with which the run began. */
  private async asNotFoundView(outcome: ConvertedOutcome): Promise<ConvertedOutcome | undefined> {
    const { store, profile } = this.state;
    const { url, conversion } = outcome;
    const view = profile.notFound.viewFor(url);
    if (!view || !conversion.template || conversion.markdown.length > view.length + ADDRESS_ROOM) return undefined;
    const isRetitled = effectOn(conversion, store.profiles.of(siteOf(outcome))).siteName !== undefined;
    const first =
      (isRetitled || view.title === conversion.metadata.title) &&
      store.records.meta<TemplateProfile>(notFoundProfileOf(url));
    const made = first ? await this.under(first, outcome) : undefined;
    return made && profile.notFound.problemOf(url, made.conversion) ? made : undefined;
  }
}

const notFoundProfileOf = (url: string): string => `notFoundProfile ${siteOf({ url })}`;

const effectOn = ({ template }: Conversion, profile: TemplateProfile): ReturnType<typeof effectOf> =>
  effectOf(unpackImprint(template!.imprint), profile);
