import { readCue } from '../../link.js';
import type { Metadata } from '../../model.js';
import type { PageRecord } from '../../store/record.js';
import { commitPage } from '../commit-page.js';
import type { CrawlState } from '../state.js';
import { isChain } from './chains.js';
import type { Family } from './families.js';
import { Turn } from './family.js';
import { canonicalOf } from './keep-back.js';
import { idlenessOf, pageOf, storedPageAt } from './pages.js';
import { isListing, type PageText } from './passages.js';
import type { PageOutcome, Probe } from './probes.js';
import { shapeOf } from './url-shape.js';
import { isPaged } from './variants/addresses.js';
import { copyOf, filteredOf } from './variants/copy.js';
import { canonicalCopyOf, earlierAddressOf, echoOf } from './variants/echo.js';
import type { Page, Precedent, Variant } from './variants/types.js';
import { viewOf } from './variants/view.js';
import { hostOf } from '../frontier/hosts.js';

/** Two paths with one text are ordinary duplicates. It takes this many to show that a template makes them. */
const MIN_ECHOES = 3;
/** Posts that are pinned to the top stand on every page of a list. */
const MAX_PAGER_OVERLAP = 0.2;
/** On the first page of a list. The last may have just one. */
const MIN_PAGED_ITEMS = 2;
const MAX_FELLOWS = 4;
const MAX_STEPS = 5;

/** Judges the waiting probes of one family, and stores those that are pages. Undefined when none waits in this turn. */
export function judgeBatch(turn: number, state: CrawlState, host: string): PageRecord[] | undefined {
  const batch = state.profile.probes.nextBatch(turn, host);
  if (batch && isChain(batch.probes[0]!.family)) return batch.probes.flatMap((probe) => judgeDay(probe, state) ?? []);
  return batch && new Batch(batch.probes, batch.overlap, state).judge();
}

/** A page of a calendar that differs from the others in nothing but its date is passed over, and still leads on. */
function judgeDay(probe: Probe, state: CrawlState): PageRecord | undefined {
  const { store, profile, admission, queue } = state;
  const { url, family } = probe;
  const outcome = profile.probes.outcomeOf(url);
  const idleness = idlenessOf(url, state, outcome.kind === 'converted' ? outcome.conversion.markdown : undefined);
  profile.probes.end(probe, 'closed');
  profile.chains.book(family, idleness);
  if (!idleness?.isBlank || store.records.get(url)?.page || outcome.kind !== 'converted')
    return commitPage(outcome, state);
  const { httpStatus, checkedAt, conversion } = outcome;
  const entry = queue.get(url)!;
  const detail = 'an endless calendar: the page differs from the others only in its date; --all-urls takes it in';
  store.records.put({
    ...admission.rowFor(url, entry),
    status: 'skipped',
    reason: 'trap',
    detail,
    httpStatus,
    checkedAt,
  });
  store.records.setLinks(url, conversion.links);
  admission.offerLinks(url, entry, conversion.links);
  return undefined;
}

class Batch {
  private readonly family: Family | undefined;
  /** The first few pages, each with its base. */
  private readonly fellows: { url: string; base: string | null; text: PageText }[];

  constructor(
    private readonly probes: readonly Probe[],
    private readonly overlap: number,
    private readonly state: CrawlState,
  ) {
    this.family = state.profile.families.get(probes[0]!.family);
    const fellows = this.family?.kind === 'view' || this.family?.kind === 'item' ? probes.slice(0, MAX_FELLOWS) : [];
    this.fellows = fellows.map(({ url, base }) => ({ url, base, text: this.pageAt(url).text }));
  }

  judge(): PageRecord[] {
    const { family, probes, state } = this;
    const isPager = this.isPager();
    const echoes =
      family?.kind === 'echo'
        ? probes.filter((probe) => this.variantOf(probe, this.pageAt(probe.url))).length
        : Infinity;
    const areDuplicates = echoes + (family?.variants ?? 0) < MIN_ECHOES;
    const stored = probes.flatMap((probe) => {
      const outcome = state.profile.probes.outcomeOf(probe.url);
      const page = pageOf(outcome, state);
      const variant = isPager && isListing(page.text, 1) ? undefined : this.lastingVariantOf(probe, page, outcome);
      if (!variant || (areDuplicates && !variant.isByCanonical))
        return this.keep(probe, outcome, variant === undefined) ?? [];
      this.skip(probe, outcome, variant);
      return [];
    });
    const after = family && state.profile.families.get(family.key)!;
    const turn =
      after && after.pages + after.leads >= Math.max(after.variants, 1)
        ? Turn.pages
        : after?.turn === Turn.pages && after.variants > 0
          ? Turn.untitledItems
          : undefined;
    if (family) state.profile.families.update(family.key, { turn, isPager: isPager ? 1 : 0 });
    return stored;
  }

  /** A pager's pages are real, though a sitemap has led to their items first. A listing has one, and it is judged first. */
  private isPager(): boolean {
    const { family, probes, state } = this;
    if (!family || family.isPager || family.turn !== Turn.pagers) return family?.isPager === 1;
    const place = `${family.key.split('?', 1)[0]}?`;
    const source = 'SELECT 1 FROM families WHERE isPager AND substr(key, 1, length(?)) = ?';
    const isListed = probes.some(
      ({ base }) => base && isListing(storedPageAt(base, state)?.text ?? NO_TEXT, MIN_PAGED_ITEMS),
    );
    return isListed && this.overlap <= MAX_PAGER_OVERLAP && !state.store.sql.value(source, place, place);
  }

  /** An exported page is no variant for what it shows on one bad night: that is for the review of changes to judge. */
  private lastingVariantOf(probe: Probe, page: Page, outcome: PageOutcome): Variant | undefined {
    const variant = this.variantOf(probe, page);
    const stored = variant && outcome.kind === 'converted' && storedPageAt(probe.url, this.state);
    return !stored || this.variantOf(probe, stored) ? variant : undefined;
  }

  private variantOf(probe: Probe, page: Page): Variant | undefined {
    const { family, state } = this;
    const canonicalUrl = canonicalOf(page.url, page.metadata) ?? earlierAddressOf(page);
    const canonical =
      canonicalUrl && state.queue.get(canonicalUrl)?.state === 'done' ? storedPageAt(canonicalUrl, state) : undefined;
    const byCanonical = canonical && canonical.url !== page.url && canonicalCopyOf(page, canonical);
    if (byCanonical || !family || family.kind === 'page') return byCanonical || undefined;

    const base = probe.base === null ? undefined : storedPageAt(probe.base, state);
    // A thread's second page is its own, under whichever address the first was exported.
    if (!base && family.kind === 'view' && !isPaged(probe.url, probe.base!) && this.isVariant(probe.base!))
      return { evidence: `it is a view of ${probe.base}, which is a variant`, of: probe.base! };
    const peer = base?.metadata ?? this.startMetadata();
    const hints = {
      isNoindex: page.metadata.noindex === true && peer !== undefined && !peer.noindex,
      ...readCue(probe.cue),
      isBehindVariant: probe.ledBy !== null && family.pages === 0,
    };
    if (family.kind === 'echo') {
      const isAlias =
        base?.bytesDigest !== undefined && base.bytesDigest === page.bytesDigest && shapeOf(page.url).naming === 'name';
      return base && !isAlias ? echoOf(page, base, hints) : undefined;
    }
    const precedent: Precedent = {
      holders: state.profile.corpus.holdersOf(page.text, page.url),
      isSibling: (url) => state.profile.probes.get(url)?.family === family.key,
      pageAt: (url) => storedPageAt(url, state),
      fellows: this.fellows.filter(({ url }) => url !== probe.url),
      viewedPage: probe.ledBy === null ? undefined : this.viewedPageOf(probe),
    };
    if (family.kind === 'filter') return base && filteredOf(page, base, precedent);
    return base ? viewOf(page, base, probe.base!, precedent, hints) : copyOf(page, precedent, hints);
  }

  private keep(probe: Probe, outcome: PageOutcome, isOwn: boolean): PageRecord | undefined {
    const { store, profile } = this.state;
    profile.probes.end(probe, 'closed');
    const record = commitPage(outcome, this.state);
    // A new URL that shows the night's notice is no page, and no reason to fetch the rest of its family.
    const isPage = store.records.get(probe.url)!.page !== undefined;
    profile.families.update(probe.family, isPage ? { pages: Number(isOwn) } : { variants: 1 });
    if (isPage && probe.ledBy) profile.families.update(probe.ledBy, { leads: 1 });
    return record;
  }

  /** A variant that an earlier run exported keeps its file until --prune. */
  private skip(probe: Probe, outcome: PageOutcome, { evidence, of, isByCanonical }: Variant): void {
    const { store, profile, admission, queue } = this.state;
    const { url, httpStatus, checkedAt } = outcome;
    const page = store.records.get(url)?.page;
    const verdict = { status: 'skipped', reason: 'variant', detail: evidence, variantOf: of, httpStatus } as const;
    store.records.put({ ...admission.rowFor(url, queue.get(url)!), ...verdict, checkedAt, page });
    if (outcome.kind === 'converted') store.records.setLinks(url, outcome.conversion.links);
    profile.probes.end(probe, 'variant');
    if (this.family?.kind !== 'page')
      profile.families.update(probe.family, {
        variants: 1,
        evidence,
        leads: Number(isByCanonical === true && queue.get(of!)?.foundOn === url),
      });
  }

  /** Views take their turn late, so a base that is still parked belongs to a family that has been cut. */
  private isVariant(url: string): boolean {
    const { store, queue } = this.state;
    return queue.get(url)?.state === 'parked' || store.records.get(url)?.reason === 'variant';
  }

  private viewedPageOf({ url }: Probe): Page | undefined {
    const { store, queue } = this.state;
    let at = queue.get(url)!.foundOn ?? undefined;
    for (let step = 0; at && step < MAX_STEPS && !store.records.get(at)?.page; step++)
      at = store.records.get(at)?.variantOf ?? queue.get(at)?.foundOn ?? undefined;
    const page = at === undefined ? undefined : storedPageAt(at, this.state);
    const title = page?.metadata.title;
    return title && !this.startMetadata()?.title?.includes(title) ? page : undefined;
  }

  private startMetadata(): Metadata | undefined {
    const { starts, store } = this.state;
    const host = hostOf(this.probes[0]!.url);
    return starts
      .filter((url) => hostOf(url) === host)
      .map((url) => store.records.get(url)?.page?.metadata)
      .find(Boolean);
  }

  private pageAt(url: string): Page {
    return pageOf(this.state.profile.probes.outcomeOf(url), this.state);
  }
}

const NO_TEXT: PageText = { passages: [], links: new Set(), wordCount: 0 };
