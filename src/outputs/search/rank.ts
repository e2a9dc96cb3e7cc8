import { nameOf } from '../export/pages.js';
import type { Candidate, Evidence, Presence } from './candidates.js';
import { expressionsOf, type Query, type Term } from './query.js';
import { indexWordsOf } from './spelling.js';

/** What each piece of evidence adds to a passage's score. */
const WEIGHTS = {
  text: 1.5,
  heading: 0.5,
  title: 0.6,
  above: 0.3,
  /** Another form of the word, or another word that begins alike. */
  root: 0.5,
  /** Having all the terms, wherever. */
  coverage: 0.5,
  /** A heading that says what the query says, and little else. */
  fit: 0.5,
  pairs: 0.15,
  /** The page's other passages that match. */
  page: 0.25,
  /** More than all the rest together. */
  named: 12,
  /** The share of its score that a release note keeps, unless the query names its version. */
  dated: 0.6,
  /** The share that a passage keeps for each better one of its page. */
  repeat: 0.85,
};
const SUPPORTING_PASSAGES = 3;

export interface Ranked<Source> {
  readonly source: Source;
  readonly candidate: Candidate;
  score: number;
}

/** The candidates of all the exports, best first. A word's rarity is taken over all of them, so that scores compare. */
export function rank<Source extends { evidence: Evidence }>(
  sources: readonly Source[],
  query: Query,
): Ranked<Source>[] {
  const shares = sharesOf(
    query,
    sources.map(({ evidence }) => evidence),
  );
  const pages = new Map<string, Ranked<Source>[]>();
  sources.forEach((source, index) => {
    for (const candidate of source.evidence.candidates) {
      const key = `${index} ${candidate.page.file}`;
      const ranked = { source, candidate, score: scoreOf(candidate, query, shares) };
      if (!pages.get(key)?.push(ranked)) pages.set(key, [ranked]);
    }
  });
  for (const passages of pages.values()) {
    passages.sort(bestFirst);
    const others = passages.slice(1, 1 + SUPPORTING_PASSAGES).map(({ score }) => score);
    const support = (WEIGHTS.page * sum(others)) / SUPPORTING_PASSAGES;
    passages.forEach((passage, place) => {
      passage.score = (passage.score + support) * WEIGHTS.repeat ** place;
      passage.score += WEIGHTS.named * passage.candidate.named * standingOf(passage.candidate, query, 1);
    });
  }
  return [...pages.values()].flat().sort(bestFirst);
}

function bestFirst(first: Ranked<unknown>, second: Ranked<unknown>): number {
  const keyOf = ({ candidate: { page, fragment, part } }: Ranked<unknown>): string =>
    `${nameOf(page)}${fragment} ${part}`;
  return second.score - first.score || (keyOf(first) < keyOf(second) ? -1 : 1);
}

/** Each term's share of the query: more for a rare one, and none for one that no page has. */
function sharesOf(query: Query, evidence: readonly Evidence[]): Map<Term, number> {
  const passages = sum(evidence.map((one) => one.passages));
  const countOf = (match: string): number => sum(evidence.map(({ counts }) => counts.get(match) ?? 0));
  const values = query.terms.map((term) => {
    const count = expressionsOf(term).map(countOf).find(Boolean) ?? 0;
    return count > 0 ? term.weight * Math.log(1 + (passages - count + 0.5) / (count + 0.5)) : 0;
  });
  return new Map(query.terms.map((term, index) => [term, values[index]! / (sum(values) || 1)]));
}

function scoreOf(candidate: Candidate, query: Query, shares: ReadonlyMap<Term, number>): number {
  const { found, headings, page } = candidate;
  const total = { text: 0, heading: 0, outer: 0, anywhere: 0 };
  let headingWords = 0;
  for (const [{ match, joined, root, words }, share] of shares) {
    const whole = [match, ...joined].flatMap((form) => found.get(form) ?? []);
    const within = (place: keyof Presence): number =>
      Math.max(
        ...whole.map((presence) => presence[place]),
        WEIGHTS.root * (found.get(root?.match ?? '')?.[place] ?? 0),
      );
    total.text += share * within('text');
    total.heading += share * within('heading');
    total.outer += share * Math.max(WEIGHTS.title * within('title'), WEIGHTS.above * within('above'));
    total.anywhere += share * (whole.length > 0 ? 1 : found.has(root?.match ?? '') ? WEIGHTS.root : 0);
    headingWords += within('heading') * words.length;
  }
  const heading = indexWordsOf(headings.at(-1) ?? page.title ?? '').filter((word) => !/^\d+$/.test(word));
  const fit = total.heading * Math.min(1, headingWords / Math.max(1, heading.length));
  const pairs = query.pairs.filter((pair) => found.has(pair)).length / Math.max(1, query.pairs.length);
  const score =
    WEIGHTS.text * total.text +
    WEIGHTS.heading * total.heading +
    total.outer +
    WEIGHTS.coverage * total.anywhere ** 2 +
    WEIGHTS.fit * fit +
    WEIGHTS.pairs * pairs;
  return score * standingOf(candidate, query, candidate.weight);
}

/** Listings and release notes point to the pages that answer, so they come after them. */
function standingOf({ isDated, headings }: Candidate, query: Query, weight: number): number {
  const versions: string[] = query.text.match(/\d+(?:[.-]\d+)+/g) ?? [];
  const isAskedFor = versions.some((version) => headings.some((heading) => heading.includes(version)));
  return weight * (isDated && !isAskedFor ? WEIGHTS.dated : 1);
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
