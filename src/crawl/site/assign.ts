import { readCue } from '../../link.js';
import type { CrawlState } from '../state.js';
import { Bases } from './bases.js';
import { chainOf, continuesChain, isCalendar, isChain } from './chains.js';
import type { Member } from './families.js';
import { addsOneSegment, filterMembership, membershipOf, Turn, WANTED } from './family.js';
import { idlenessOf } from './pages.js';
import { keyOf, partsOf } from './url-shape.js';
import { EVERY_HOST } from '../frontier/hosts.js';

/** Puts each URL that the last round met into a family, or on the account of a chain. */
export function assignNewcomers(state: CrawlState, host = EVERY_HOST): boolean {
  const { families } = state.profile;
  const newcomers = families.newcomers(host);
  const idle = new Map<string, boolean>();
  const isIdle = (page: string): boolean =>
    idle.get(page) ?? idle.set(page, idlenessOf(page, state) !== undefined).get(page)!;
  const bases = new Bases(state);
  for (const member of newcomers) {
    if (state.queue.get(member.url)?.state === 'parked') assign(member, isIdle, bases, state);
    else families.forget(member.url);
  }
  return newcomers.length > 0;
}

function assign(member: Member, isIdle: (page: string) => boolean, bases: Bases, state: CrawlState): void {
  const { families, chains, probes } = state.profile;
  const { url, foundOn } = member;
  const cue = readCue(member.cue);
  // What a page links to is judged as that page's link. A variant repeats most of those.
  if (cue.isOnVariant && families.cuesOf(url).some((other) => !readCue(other).isOnVariant))
    return families.drop(member);
  const shorter = bases.shorterFormOf(url, foundOn);
  if (state.scope.namesParameterOf(url, (shorter?.extra ?? partsOf(url).parameters).map(keyOf)))
    return families.join(member, { key: WANTED, kind: 'page', turn: Turn.pages, pattern: '' });
  const listing = bases.listingFilteredBy(url);
  if (listing) return families.join(member, filterMembership(listing));
  const membership = membershipOf({ url, foundOn, ...cue }, shorter);
  const isChained = foundOn !== null && !cue.isOnVariant && continuesChain(foundOn, url, membership.kind === 'view');
  if (isChained && isIdle(foundOn)) {
    const chain = chainOf(url);
    families.place(member, chain);
    return chains.wake(chain);
  }
  const referrer = foundOn === null ? undefined : probes.get(foundOn)?.family;
  // A listing that leads to new pages of another kind is a catalogue, however dull its own text.
  const isLead = referrer && isChain(referrer) && !isChained && !shorter && !addsOneSegment(url, foundOn!);
  if (isLead && (!isCalendar(referrer) || membership.kind === 'page' || cue.isTitled)) chains.renew(referrer);
  // Views combine without end, so those of a variant wait until its family has proved to lead somewhere.
  const isCombination = cue.isOnVariant && membership.kind === 'view' && shorter!.extra.length > 1;
  if (!isCombination) return families.join(member, membership);
  families.join(member, { ...membership, key: `${membership.key} of ${referrer}`, mode: undefined }, referrer);
}
