import { parseHtml } from '../../src/convert/html/parse.js';
import { wordsOf } from '../../src/convert/text/words.js';
import { nodesUnder, type Container, type Page } from './corpus.js';
import { readingOf, type Reading } from './reading.js';

export interface Score {
  readonly precision: number;
  readonly recall: number;
  readonly codeBlocks: number;
  readonly exactCodeBlocks: number;
}

type Scorer = (found: Reading) => Score;

const SHINGLE = 4;
const GUTTED_RECALL = 0.5;

/** The benchmarks' own definition of a word. */
const plainWords = (text: string): string[] => text.match(/[\p{L}\p{N}_]+/gu) ?? [];

function shinglesOf(text: string): string[] {
  const words = plainWords(text);
  const count = Math.max(words.length - SHINGLE + 1, Math.sign(words.length));
  return Array.from({ length: count }, (_, at) => words.slice(at, at + SHINGLE).join(' '));
}

/** How many of `found` are in `wanted`, each of which counts once. */
function countShared(found: readonly string[], wanted: readonly string[]): number {
  const left = new Map<string, number>();
  for (const item of wanted) left.set(item, (left.get(item) ?? 0) + 1);
  return found.filter((item) => left.get(item) && left.set(item, left.get(item)! - 1)).length;
}

function compare(found: readonly string[], wanted: readonly string[], allowed = wanted): Score {
  return {
    precision: found.length > 0 ? countShared(found, allowed) / found.length : Number(wanted.length === 0),
    recall: wanted.length > 0 ? countShared(found, wanted) / wanted.length : 1,
    codeBlocks: 0,
    exactCodeBlocks: 0,
  };
}

/** Navigation inside the container is neither asked for nor held against an extractor. */
function containerScorerOf(page: Page, container: Container): Scorer | undefined {
  const document = parseHtml(page.html());
  const content = nodesUnder(document, [container.content]);
  const navigation = nodesUnder(document, container.navigation);
  const wanted = readingOf(document, (node) => content.has(node) && !navigation.has(node));
  const allowed = readingOf(document, (node) => content.has(node));
  const words = ({ text }: Reading): string[] => wordsOf(text.toLowerCase());
  const [wantedWords, allowedWords] = [words(wanted), words(allowed)];
  if (wantedWords.length === 0) return undefined;
  return (found) => ({
    ...compare(words(found), wantedWords, allowedWords),
    codeBlocks: wanted.codeBlocks.length,
    exactCodeBlocks: countShared(found.codeBlocks, wanted.codeBlocks),
  });
}

/** Undefined for a site's page that has no text in its container. */
export function scorerOf(page: Page): Scorer | undefined {
  if (typeof page.truth !== 'string') return containerScorerOf(page, page.truth);
  const itemsOf = page.set === 'articles' ? shinglesOf : (text: string): string[] => plainWords(text.toLowerCase());
  const wanted = itemsOf(page.truth);
  return (found) => compare(itemsOf(found.text), wanted);
}

export const isGutted = ({ recall }: Score): boolean => recall < GUTTED_RECALL;
const f1Of = (precision: number, recall: number): number => (2 * precision * recall) / (precision + recall) || 0;

export interface Summary {
  readonly precision: number;
  readonly recall: number;
  readonly meanF1: number;
  readonly f1OfMeans: number;
  readonly gutted: number;
  /** NaN where there are no code blocks. */
  readonly exactCode: number;
}

export function summarize(scores: readonly Score[]): Summary {
  const mean = (measure: (score: Score) => number): number =>
    scores.reduce((sum, score) => sum + measure(score), 0) / scores.length;
  const precision = mean((score) => score.precision);
  const recall = mean((score) => score.recall);
  return {
    precision,
    recall,
    meanF1: mean((score) => f1Of(score.precision, score.recall)),
    f1OfMeans: f1Of(precision, recall),
    gutted: mean((score) => Number(isGutted(score))),
    exactCode: mean((score) => score.exactCodeBlocks) / mean((score) => score.codeBlocks),
  };
}
