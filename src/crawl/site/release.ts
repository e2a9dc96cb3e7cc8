import { readCue, writeCue } from '../../link.js';
import type { CrawlState } from '../state.js';
import { allowanceOf, isTrusted } from './allowance.js';
import { isCalendar } from './chains.js';
import type { Member } from './families.js';
import { Turn, WANTED } from './family.js';

const BATCH = 500;
/** The probes are chosen among this many, so that they differ in their base and their mode. */
const CANDIDATES = 200;

/** Lets into the queue what the families of a turn may fetch now. Says whether any family was looked at. */
export function releaseFamilies(turn: number, state: CrawlState, host: string): boolean {
  const { families, probes } = state.profile;
  const ready = families.takeReady(turn, host);
  for (const family of ready) {
    const { key, kind, parent } = family;
    if (isTrusted(family)) releaseAll(key, kind === 'page' && key !== WANTED ? undefined : 'trusted', state);
    else if (!probes.hasWaiting(key) && (parent === null || (families.get(parent)?.leads ?? 0) > 0))
      for (const member of diverse(
        families.membersOf(key, Math.max(CANDIDATES, allowanceOf(family))),
        allowanceOf(family),
      ))
        release(member, 'sent', turn, state);
  }
  return ready.length > 0;
}

export function releaseChains(state: CrawlState, host: string): boolean {
  const { families, chains } = state.profile;
  const ready = chains.takeReady(host);
  for (const { key, allowance } of ready) {
    const count =
      allowance === Infinity
        ? releaseAll(key, 'trusted', state)
        : families
            .membersOf(key, allowance)
            .map((member) => release(member, isCalendar(key) ? 'sent' : 'trusted', Turn.pages, state)).length;
    if (count > 0) chains.charge(key, count);
  }
  return ready.length > 0;
}

function releaseAll(family: string, as: 'trusted' | undefined, state: CrawlState): number {
  for (let count = 0; ;) {
    const members = state.profile.families.membersOf(family, BATCH);
    for (const member of members) release(member, as, Turn.pages, state);
    count += members.length;
    if (members.length < BATCH) return count;
  }
}

function release(
  member: Member,
  as: 'sent' | 'trusted' | undefined,
  turn: number,
  { queue, profile }: CrawlState,
): void {
  const { url, family, base, foundOn } = member;
  const entry = queue.get(url)!;
  const isWatched = as !== undefined || readCue(member.cue).isOnVariant;
  const cues = isWatched ? profile.families.cuesOf(url).map(readCue) : [];
  profile.families.forget(url);
  // A redirect may have led there meanwhile, or a link may have shown that it acts.
  if (entry.state !== 'parked') return void profile.families.update(family!, {});
  queue.put(url, 'waiting', entry, entry);
  if (!isWatched) return;
  const ledBy = cues.every(({ isOnVariant }) => isOnVariant) ? (profile.probes.get(foundOn!)?.family ?? null) : null;
  const cue = writeCue({
    slot: '',
    isOnVariant: ledBy !== null,
    isNofollow: cues.every((one) => one.isNofollow),
    isTitled: cues.some((one) => one.isTitled),
  });
  profile.probes.add({ url, state: as ?? 'trusted', family: family!, base, cue, ledBy, turn });
}

/** Takes first those whose mode and base the ones before them lack. */
function diverse(members: readonly Member[], count: number): Member[] {
  const seen = new Map<string | null, number>();
  const repeatsOf = (trait: string | null): number =>
    trait === null ? 0 : seen.set(trait, (seen.get(trait) ?? -1) + 1).get(trait)!;
  const scored = [...new Map(members.map((member) => [member.url, member])).values()].map((member) => ({
    member,
    repeats: repeatsOf(member.mode) + repeatsOf(member.base),
  }));
  return scored
    .sort((first, second) => first.repeats - second.repeats)
    .slice(0, count)
    .map(({ member }) => member);
}
