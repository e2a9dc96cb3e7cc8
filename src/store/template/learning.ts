import { buildDigest } from '../../build-digest.js';
import { digestOfEffect, effectOf } from '../../convert/template/effect.js';
import { learnTemplate } from '../../convert/template/learn.js';
import { eachAtOnce } from '../../each-at-once.js';
import type { Conversion } from '../../model.js';
import type { Quote, TemplateProfile } from '../../template.js';
import type { Store } from '../index.js';
import type { ExportedRecord } from '../records.js';
import { markCompilations } from './compilations.js';
import type { PilotRow } from './imprints.js';
import type { Learned } from './profiles.js';
import { showingsAmong, writeSharedFile } from './shared-file.js';

/** A run learns when it has this many pages, and again each time they have grown by the factor. */
const MARKS = { first: 8, factor: 4 };
const MARK = 'templateMark';
/** An earlier run's pilot stays until this much of it would be replaced, so that a new page changes no other. */
const DRIFT = { pages: 3, share: 0.25 };

/** Of the code that learns. */
let build: string | undefined;

/** How an export's pages are converted again. */
export interface Reconverter {
  readonly concurrency: number;
  convert(record: ExportedRecord, profile: TemplateProfile): Promise<Conversion | undefined>;
  /** Converts the page and stores it. */
  redo(record: ExportedRecord, profile: TemplateProfile): Promise<void>;
}

function markAfter(pages: number): number {
  let mark = MARKS.first;
  while (mark <= pages) mark *= MARKS.factor;
  return mark;
}

/**
 * Learns the templates of an export's sites during one run. The profile that counts is learned at the end, from a pilot
 * that depends on nothing but the pages' addresses. The earlier ones only spare most pages a second conversion.
 */
export class Learning {
  private guessMark: number;

  constructor(
    private readonly store: Store,
    private readonly reconverter: Reconverter,
    /** Narrows it to the sites of one host, which has its own marks. */
    private readonly host?: { readonly name: string; has(site: string): boolean },
  ) {
    this.guessMark = this.mark;
  }

  /** Learns from the pages that happen to be there, for those that follow. */
  guess(pages: number): void {
    if (pages < this.guessMark) return;
    this.guessMark = markAfter(pages);
    for (const site of this.sites) this.learn(site);
  }

  isDue(pages: number): boolean {
    return pages >= this.mark;
  }

  /** Learns from all stored pages, and redoes those on which that has another effect. It can be repeated. */
  async update(): Promise<void> {
    const { imprints, records } = this.store;
    for (const site of this.sites) {
      const { profile } = this.learn(site);
      await eachAtOnce(imprints.madeUnderOtherThan(profile.id, site), this.reconverter.concurrency, async (page) => {
        if (digestOfEffect(effectOf(imprints.get(page.key), profile)) === page.effect)
          return imprints.noteProfile(page.key, profile.id);
        await this.reconverter.redo(records.get(page.key) as ExportedRecord, profile);
      });
    }
  }

  /** Call when all is up to date with so many pages. */
  noteUpdated(pages: number): void {
    this.store.records.setMeta(this.markName, (this.guessMark = markAfter(pages)));
  }

  /** Ends the run's learning. Returns the pages whose kind has changed. */
  async finish(): Promise<string[]> {
    const { store } = this;
    await this.update();
    this.noteUpdated(store.records.count('exported') * 2);
    for (const site of store.imprints.sites()) await this.quote(site);
    writeSharedFile(store);
    return store.transaction(() => markCompilations(store));
  }

  private get mark(): number {
    return Math.max(...[MARK, this.markName].map((name) => this.store.records.meta<number>(name) ?? MARKS.first));
  }

  private get markName(): string {
    return this.host ? `${MARK} ${this.host.name}` : MARK;
  }

  private get sites(): string[] {
    return this.store.imprints.sites().filter((site) => this.host?.has(site) ?? true);
  }

  private learn(site: string): Learned {
    const { imprints, profiles } = this.store;
    build ??= buildDigest(['convert/template']);
    const last = profiles.learnedOf(site);
    const { pilot, run } = this.pilotOf(site, last);
    if (last?.build === build && JSON.stringify(last.pilot) === JSON.stringify(pilot)) return last;
    const { profile, common } = learnTemplate(pilot.map(({ key }) => imprints.get(key)));
    const showings = showingsAmong(common).map(({ page, quoted }) => ({ key: pilot[page]!.key, quoted }));
    const isSame =
      last?.build === build &&
      last.profile.id === profile.id &&
      JSON.stringify(last.showings) === JSON.stringify(showings);
    const learned = { profile, pilot, run, build, showings, quotes: isSame ? last.quotes : undefined };
    profiles.put(site, learned);
    return learned;
  }

  private pilotOf(site: string, last: Learned | undefined): { pilot: PilotRow[]; run: number } {
    const { imprints, run } = this.store;
    const fresh = imprints.pilotOf(site);
    if (!last || last.run === run) return { pilot: fresh, run };
    const kept = imprints.among(last.pilot.map(({ key }) => key));
    const drift = fresh.filter(({ key }) => !kept.some((page) => page.key === key)).length;
    return drift < Math.max(DRIFT.pages, fresh.length * DRIFT.share)
      ? { pilot: kept, run: last.run }
      : { pilot: fresh, run };
  }

  private async quote(site: string): Promise<void> {
    const { profiles, records } = this.store;
    const learned = profiles.learnedOf(site)!;
    if (learned.quotes) return;
    const quoteOf = async ({ key, quoted }: Learned['showings'][number]): Promise<Quote | undefined> =>
      (await this.reconverter.convert(records.get(key) as ExportedRecord, { ...learned.profile, quoted }))?.template
        ?.quote;
    const quotes = await Promise.all(learned.showings.map(quoteOf));
    profiles.put(site, { ...learned, quotes: quotes.filter((quote) => quote !== undefined) });
  }
}
