import type { CrawlState } from '../state.js';
import { idleEdits } from '../template/volatile/index.js';
import { collapseOf, hasShrunk, isNearlySame, isReplaced, isSameButForIds, type Versions } from './evidence.js';
import { wordingOf, type Proposal } from './proposals.js';
import { landingOf, proposeRedirects, textAt } from './propose.js';
import { SiteCounts } from './site-counts.js';
import { Wording } from './wording.js';
import { bodyOf, digestOf } from '../../store/page-file.js';

/** A page with news on it is never the same twice, so a doubt that is not lasting also ends after this many holds. */
const MAX_HOLDS = 2;
/** How many other pages have to agree with one, where that may be honest. */
const WITNESSES = { pages: 2, versions: 4 };

/** Why a change is not believed. One that is not lasting ends when the next run finds the same. */
interface Doubt {
  readonly cause: string;
  readonly isLasting: boolean;
}

interface Home extends Versions {
  readonly url: string;
}

/**
 * Believes or holds each open proposal. It sees all of a run's proposals together, so that the first page to show a
 * notice fares like the last, and it changes no page: the caller stores those that are believed.
 */
export function reviewProposals(state: CrawlState): void {
  const { store, proposals } = state;
  store.transaction(() => {
    proposeRedirects(state);
    if (!proposals.mayHaveAny) return;
    proposals.dropStale();
    for (const key of idleEdits(state)) proposals.believe(key);
    const review = new Review(state);
    for (const proposal of proposals.scan('open')) if (proposal.kind !== 'addition') review.decide(proposal);
    for (const addition of proposals.scan('open')) review.decide(addition);
  });
}

class Review {
  private readonly pages: SiteCounts;
  /** The pages that lost most of their text, or their end. */
  private readonly gutted: SiteCounts;
  private readonly homes = new Map<string, Home | undefined>();

  constructor(private readonly state: CrawlState) {
    this.pages = SiteCounts.ofPagesBefore(state);
    this.gutted = new SiteCounts(state);
    for (const stage of ['open', 'held'] as const) {
      for (const proposal of state.proposals.scan(stage)) {
        const versions = proposal.kind === 'edit' && this.versionsOf(proposal);
        if (versions && lossOf(proposal, versions)) this.gutted.add(proposal.key);
      }
    }
  }

  decide(proposal: Proposal): void {
    const { store, proposals, options } = this.state;
    const { key } = proposal;
    const doubt = options.confirmChanges ? undefined : this.doubtOf(proposal);
    const hasWaited = proposal.firstRun < store.run || proposal.holds >= MAX_HOLDS;
    if (!doubt || (!doubt.isLasting && hasWaited)) return proposals.believe(key);
    proposals.hold(key, doubt.isLasting ? doubt.cause : undefined);
    const { departure, redirectTo = departure?.redirectTo, ...record } = store.records.get(key)!;
    const cure = doubt.isLasting
      ? 'held until the site recovers, or --confirm-changes takes it'
      : 'it is taken if the next run finds the same, or with --confirm-changes';
    const detail = `${redirectTo ? `it redirects to ${redirectTo}, and so ` : ''}${doubt.cause}; ${cure}`;
    store.records.put({ ...record, status: 'failed', reason: 'change-held', detail });
  }

  private doubtOf(proposal: Proposal): Doubt | undefined {
    const versions = this.versionsOf(proposal);
    if (!versions) return this.doubtOfAddition(proposal);
    const loss = proposal.kind === 'edit' || this.leadsToNewPage(proposal) ? lossOf(proposal, versions) : undefined;
    const lastingCause =
      this.collapseCause(proposal, versions) ??
      proposal.lastingCause ??
      (loss && this.sweepingCause(proposal.key, loss)) ??
      (proposal.ending === 'mid-text' ? loss : undefined);
    if (lastingCause) return { cause: lastingCause, isLasting: true };
    const cause = loss ?? this.copyCause(proposal, versions);
    return cause === undefined ? undefined : { cause, isLasting: false };
  }

  private doubtOfAddition(addition: Proposal): Doubt | undefined {
    const wording = wordingOf(addition);
    for (const other of this.state.proposals.lookalikesOf(addition.key, wording)) {
      if (other.state === 'held' && isSameButForIds(wording, wordingOf(other)))
        return { cause: `it says the same as ${other.key}, whose change is held`, isLasting: true };
    }
    return undefined;
  }

  private collapseCause(proposal: Proposal, versions: Versions): string | undefined {
    const { key, kind } = proposal;
    const home = kind === 'edit' && isReplaced(versions) && this.homeOf(key);
    if (home && isNearlySame(versions.now, home.now) && isReplaced({ before: versions.before, now: home.before }))
      return isReplaced(home) ? sameAs(home.url) : 'it now shows the home page';
    // Two retired pages may well be sent to one that was there before.
    const isPairEnough = kind === 'edit' || this.leadsToNewPage(proposal);
    const witnesses = { pages: new Set<string>(), versions: new Set<string>() };
    for (const other of this.state.proposals.lookalikesOf(key, versions.now)) {
      const otherVersions = this.versionsOf(other);
      const collapse = otherVersions && collapseOf(versions, otherVersions);
      if (!collapse) continue;
      const kin = !hasShrunk(versions) && this.areVersions(proposal, other) ? 'versions' : 'pages';
      witnesses[kin].add(this.state.store.records.get(other.key)!.page!.contentDigest);
      if (witnesses[kin].size >= WITNESSES[kin] || (kin === 'pages' && collapse === 'plain' && isPairEnough))
        return sameAs(other.key);
    }
    return undefined;
  }

  /** Versions of a page have one name in several folders, and one heading, which they keep. */
  private areVersions(first: Proposal, second: Proposal): boolean {
    const { records } = this.state.store;
    const nameOf = ({ key }: Proposal): string => key.replace(/\/(index\.\w+)?$/, '').replace(/.*\//, '');
    if (first.kind !== 'edit' || nameOf(first) !== nameOf(second)) return false;
    const texts = [first.markdown, records.body(first.key), records.body(second.key)];
    const headings = texts.map((text) => /^#.*/m.exec(text)?.[0].replace(/\d+(\.\d+)+/g, ''));
    return headings.every((heading) => heading !== undefined && heading === headings[0]);
  }

  private sweepingCause(key: string, loss: string): string | undefined {
    const [gutted, pages] = [this.gutted.of(key), this.pages.of(key)];
    return gutted > 1 && gutted * 2 > pages ? `${loss}, as with ${gutted} of the site's ${pages} pages` : undefined;
  }

  /** The page has become a copy of one that did not change. */
  private copyCause({ key, kind, markdown }: Proposal, versions: Versions): string | undefined {
    if (kind !== 'edit' || !isReplaced(versions)) return undefined;
    const source = `SELECT key FROM records WHERE digest = ? AND status = 'ok' AND key != ? ORDER BY length(key), key LIMIT 1`;
    const original = this.state.store.sql.value<string>(source, digestOf(bodyOf(markdown)), key);
    return original && sameAs(original);
  }

  private leadsToNewPage({ key }: Proposal): boolean {
    const { store, proposals } = this.state;
    const landing = landingOf(store.records.get(key)!, this.state);
    return (
      landing !== undefined && (proposals.get(landing)?.kind === 'addition' || store.changes.of(landing) === 'added')
    );
  }

  /** Undefined for a URL that has no stored page. */
  private versionsOf(proposal: Proposal): Versions | undefined {
    const { records } = this.state.store;
    if (!records.get(proposal.key)?.page) return undefined;
    return { before: new Wording(records.body(proposal.key), proposal.name), now: wordingOf(proposal) };
  }

  private homeOf(key: string): Home | undefined {
    const { store, starts } = this.state;
    const site = this.pages.siteOf(key);
    if (!this.homes.has(site)) {
      const candidates = [new URL('/', key).href, ...starts.filter((start) => this.pages.siteOf(start) === site)];
      const home = candidates.find((url) => store.records.get(url)?.page);
      const now = home && textAt(home, this.state);
      this.homes.set(
        site,
        now
          ? { url: home, before: new Wording(store.records.body(home), home), now: new Wording(now, home) }
          : undefined,
      );
    }
    return this.homes.get(site);
  }
}

const sameAs = (url: string): string => `it now says the same as ${url}, from which it differed`;

function lossOf({ ending, isUnderNewRules }: Proposal, versions: Versions): string | undefined {
  if (ending) return 'its HTML stops short';
  if (isUnderNewRules || !hasShrunk(versions)) return undefined;
  return `it has ${versions.now.words.length} words where it had ${versions.before.words.length}`;
}
