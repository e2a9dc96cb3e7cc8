import { actOfAddress } from '../convert/inspect/acts/address.js';
import { companionRefusal, mediaRefusal, unsafeLinkRefusal } from './discover/link-rules.js';
import type { Scope } from './discover/scope.js';
import { continuesChain, ECHOED, folderDepthOf, trapRefusal } from './discover/traps.js';
import type { Entry, Discovery, Queue } from './frontier/queue.js';
import { actOf, urlOf, wider, type Link } from '../link.js';
import type { Problem } from '../model.js';
import type { Store } from '../store/index.js';
import type { PageRecord } from '../store/record.js';
import { isCatchAllPath } from './discover/catch-all.js';

/** Menus repeat their links on every page. Remembering this many spares most trips to the database. */
const RECENT_URLS = 10_000;

export const START: Discovery = { depth: 0, foundOn: null, chain: 0, byScriptOf: null, lastmod: null };

export interface AdmissionRules {
  readonly scope: Scope;
  readonly maxDepth: number | undefined;
  readonly hasCredentials: boolean;
}

/** What a page's links mean for the chain and script marks of the URLs that they lead to. */
export interface LinkContext {
  /** The page says nothing that an earlier one did not. */
  readonly isRepeat?: boolean;
  readonly scripted?: { readonly links: ReadonlySet<string>; readonly template: string };
}

/** Decides which URLs enter the queue, and keeps for each the shortest way to it. */
export class Admission {
  private readonly recent = new Map<string, Discovery>();

  constructor(
    readonly rules: AdmissionRules,
    private readonly queue: Queue,
    private readonly store: Store,
  ) {}

  /** The rule that keeps `url` out. robots.txt is asked later, just before the request. */
  refusalOf(url: string, discovery: Pick<Discovery, 'depth' | 'foundOn' | 'chain'> = START): Problem | undefined {
    const { scope, maxDepth } = this.rules;
    const parsed = new URL(url);
    return (
      scope.refusalOf(parsed) ??
      mediaRefusal(parsed) ??
      this.unsafeRefusalOf(url, parsed) ??
      (scope.isIncluded(parsed) ? undefined : companionRefusal(parsed, discovery.foundOn ?? undefined)) ??
      (discovery.depth > 0 ? trapRefusal(parsed, discovery.chain) : undefined) ??
      (maxDepth !== undefined && discovery.depth > maxDepth
        ? {
            kind: 'skipped',
            reason: 'max-depth',
            detail: `${discovery.depth} links from a start URL, past --max-depth ${maxDepth}`,
          }
        : undefined)
    );
  }

  /** The refusal of a URL that acts, by its address or by any link to it that the crawl has seen. */
  unsafeRefusalOf(url: string, parsed = new URL(url)): Problem | undefined {
    const refusal = unsafeLinkRefusal(wider(actOfAddress(parsed), this.queue.actOf(url)), this.rules.hasCredentials);
    return refusal && !this.rules.scope.isNamed(parsed) ? refusal : undefined;
  }

  /** Takes a waiting URL out of the queue if it has turned out to act. */
  screen(entry: Entry | undefined): void {
    const refusal = entry?.state === 'waiting' && !entry.counted && this.unsafeRefusalOf(entry.url);
    if (!refusal) return;
    this.queue.put(entry.url, 'refused', entry, entry);
    this.recordRefusal(entry.url, entry, refusal);
  }

  offer(url: string, discovery: Discovery): void {
    this.offerAll([[url, discovery]]);
  }

  offerLinks(page: string, from: Discovery, links: readonly Link[], context: LinkContext = {}): void {
    for (const link of links) {
      const [url, act] = [urlOf(link), actOf(link)];
      if (act && url !== page && this.rules.scope.hasOrigin(url) && this.queue.noteAct(url, act))
        this.screen(this.queue.get(url));
    }
    this.offerAll(this.discoveriesOf(page, from, links, context));
  }

  /** Records a refusal, but never over a page of the export: a narrower crawl takes nothing away. */
  recordRefusal(url: string, discovery: Discovery, { reason, detail }: Problem): void {
    const record = this.store.records.get(url);
    if (record?.page || record?.status === 'removed') return;
    this.store.records.put({ ...this.rowFor(url, discovery), status: 'skipped', reason, detail });
  }

  rowFor(url: string, { depth, foundOn, chain }: Discovery): Omit<PageRecord, 'status'> {
    return { key: url, url, depth, foundOn: foundOn ?? undefined, chain: chain || undefined, run: this.store.run };
  }

  private discoveriesOf(
    page: string,
    from: Discovery,
    links: readonly Link[],
    context: LinkContext,
  ): [string, Discovery][] {
    const onSite = links.map(urlOf).filter((link) => link !== page && this.rules.scope.hasOrigin(link));
    // A listing that leads to new pages of another kind is a catalogue, however dull its own text.
    const isBarren =
      context.isRepeat &&
      onSite.every(
        (link) => continuesChain(page, link) || this.recent.has(link) || this.queue.get(link) || this.refusalOf(link),
      );
    const isEchoed = isCatchAllPath(page, from.foundOn, this.store.records);
    const chainTo = (link: string): number => {
      if (isEchoed && folderDepthOf(link) > folderDepthOf(page)) return ECHOED;
      return isBarren && continuesChain(page, link) ? from.chain + 1 : 0;
    };
    return onSite.map((link) => [
      link,
      {
        depth: from.depth + 1,
        foundOn: page,
        chain: chainTo(link),
        byScriptOf: context.scripted?.links.has(link) ? context.scripted.template : null,
        lastmod: null,
      },
    ]);
  }

  // A finished page that turns out to be nearer brings its descendants nearer too, so the list grows as it is read.
  private offerAll(offers: [string, Discovery][]): void {
    for (const [url, offered] of offers) {
      const recent = this.recent.get(url);
      if (recent && bestOf(recent, offered) === recent) continue;
      const entry = this.queue.get(url);
      const discovery = entry ? bestOf(entry, offered) : offered;
      if (this.recent.size >= RECENT_URLS) this.recent.clear();
      this.recent.set(url, discovery);
      if (discovery === entry) continue;
      if (entry && entry.state !== 'refused') {
        for (const onward of this.move(entry, discovery)) offers.push(onward);
        continue;
      }
      const refusal = this.refusalOf(url, discovery);
      this.queue.put(url, refusal ? 'refused' : 'waiting', discovery, entry);
      if (refusal) this.recordRefusal(url, discovery, refusal);
    }
  }

  /** Returns the offers that follow from the better discovery. */
  private move(entry: Entry, discovery: Discovery): [string, Discovery][] {
    const { url, state } = entry;
    this.queue.put(url, state, discovery, entry);
    const record =
      state === 'done' &&
      (discovery.depth < entry.depth || discovery.foundOn !== entry.foundOn) &&
      this.store.records.get(url);
    if (!record || record.run !== this.store.run) return [];
    this.store.records.put({ ...record, ...this.rowFor(url, discovery) });
    if (discovery.depth === entry.depth) return [];
    const target = record.redirectTo ?? record.departure?.redirectTo;
    if (target)
      return this.rules.scope.hasOrigin(target) ? [[target, { ...discovery, foundOn: url, lastmod: null }]] : [];
    return this.discoveriesOf(url, discovery, this.store.records.links(url), { isRepeat: discovery.chain > 0 });
  }
}

/** The better of each part, or `known` itself when `offered` adds nothing. Ties go by URL, so timing never decides. */
export function bestOf(known: Discovery, offered: Discovery): Discovery {
  const isNearer =
    offered.depth < known.depth || (offered.depth === known.depth && (offered.foundOn ?? '') < (known.foundOn ?? ''));
  const chain = Math.min(known.chain, offered.chain);
  const byScriptOf = offered.byScriptOf && known.byScriptOf;
  const lastmod = known.lastmod ?? offered.lastmod;
  if (!isNearer && chain === known.chain && byScriptOf === known.byScriptOf && lastmod === known.lastmod) return known;
  const { depth, foundOn } = isNearer ? offered : known;
  return { depth, foundOn, chain, byScriptOf, lastmod };
}
