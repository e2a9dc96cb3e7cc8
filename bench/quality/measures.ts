import { parseHtml } from '../../src/convert/html/parse.js';
import { wordsOf } from '../../src/convert/text/words.js';
import { htmlOf, nodesUnder, type Container, type Page, type Truth } from './corpus.js';
import { readingOf, type Reading } from './reading.js';

/** The measures of one page. Each is there only where the page's truth allows it; a yes or no is 1 or 0. */
export type Score = Partial<
  Record<
    | 'precision'
    | 'recall'
    | 'f1'
    | 'gutted'
    | 'codeBlocks'
    | 'exactCodeBlocks'
    | 'rightPassages'
    | 'wrongPassages'
    | 'missedPassages'
    | 'postsKept'
    | 'priceShown'
    | 'priceStated'
    | 'priceRight'
    | 'titleRight'
    | 'authorsRight',
    number
  >
>;

type Scorer = (found: Reading) => Score;

const SHINGLE = 4;
const GUTTED_RECALL = 0.5;
const KEPT_POST_RECALL = 0.8;

/** The benchmarks' own definitions of a word. */
const plainWords = (text: string): string[] => text.match(/[\p{L}\p{N}_]+/gu) ?? [];
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
const worldWords = (text: string): string[] => plainWords(text.toLowerCase().replace(UNSPACED, ' $& '));
export const collapsed = (text: string): string => text.replace(/\s+/g, ' ').trim();

function shinglesOf(words: readonly string[]): string[] {
  const count = Math.max(words.length - SHINGLE + 1, Math.sign(words.length));
  return Array.from({ length: count }, (_, at) => words.slice(at, at + SHINGLE).join(' '));
}

/** How many of `found` are in `wanted`, each of which counts once. */
function countShared(found: readonly string[], wanted: readonly string[]): number {
  const left = new Map<string, number>();
  for (const item of wanted) left.set(item, (left.get(item) ?? 0) + 1);
  return found.filter((item) => left.get(item) && left.set(item, left.get(item)! - 1)).length;
}

export const f1Of = (precision: number, recall: number): number => (2 * precision * recall) / (precision + recall) || 0;

function compare(found: readonly string[], wanted: readonly string[], allowed = wanted): Score {
  const precision = found.length > 0 ? countShared(found, allowed) / found.length : Number(wanted.length === 0);
  const recall = wanted.length > 0 ? countShared(found, wanted) / wanted.length : 1;
  return { precision, recall, f1: f1Of(precision, recall), gutted: Number(recall < GUTTED_RECALL) };
}

/** Navigation inside the container is neither asked for nor held against an extractor. */
function containerScorerOf(page: Page, container: Container): Scorer | undefined {
  const document = parseHtml(htmlOf(page));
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

function scorePassages(truth: Truth, { text }: Reading): Score {
  const flat = collapsed(text);
  const countIn = (passages: readonly string[] = []): number =>
    passages.filter((passage) => flat.includes(collapsed(passage))).length;
  const rightPassages = countIn(truth.with);
  return { rightPassages, wrongPassages: countIn(truth.without), missedPassages: truth.with!.length - rightPassages };
}

function scorePosts({ posts = [] }: Truth, { text }: Reading): Score {
  const found = new Set(shinglesOf(worldWords(text)));
  const long = posts.map((post) => worldWords(post.text)).filter(({ length }) => length >= SHINGLE);
  const kept = long
    .map(shinglesOf)
    .filter((shingles) => shingles.filter((one) => found.has(one)).length >= shingles.length * KEPT_POST_RECALL);
  return long.length > 0 ? { postsKept: kept.length / long.length } : {};
}

const AMOUNT = /\d{1,3}(?:[^\S\n]\d{3}|[.,'’]\d{3})+(?:[.,]\d{1,2})?(?!\d)|\d+(?:[.,]\d+)?/g;

/** `1.299` is read both ways, since only the shop's country tells what its point means. */
export function amountsIn(text: string): number[] {
  return (text.match(AMOUNT) ?? []).flatMap((amount) => {
    const asDecimal = Number(amount.replace(/[.,](?=\d+$)|(\D)/g, (_, grouping?: string) => (grouping ? '' : '.')));
    return /\D\d{3}$/.test(amount) ? [asDecimal, Number(amount.replace(/\D/g, ''))] : asDecimal;
  });
}

function scorePrice(truth: Truth, { text, price }: Reading): Score {
  const right = truth.price!.map(Number);
  const priceStated = Number(price !== undefined);
  if (right.length === 0) return { priceStated };
  const priceShown = Number(amountsIn(text).some((amount) => right.includes(amount)));
  return { priceStated, priceShown, priceRight: Number(right.includes(Number(price))) };
}

function scoreByline({ title, authors = [] }: Truth, found: Reading): Score {
  const isNamed = (name: string): boolean =>
    worldWords(found.author ?? '')
      .join(' ')
      .includes(worldWords(name).join(' '));
  return {
    titleRight: title ? Number(collapsed(found.title ?? '') === collapsed(title)) : undefined,
    authorsRight: authors.length > 0 ? Number(authors.every(isNamed)) : undefined,
  };
}

/** Undefined for a site's page that has no text in its container. */
export function scorerOf(page: Page): Scorer | undefined {
  const { set, truth } = page;
  if (truth.container) return containerScorerOf(page, truth.container);
  const by = (itemsOf: (text: string) => string[], text: string): Score =>
    compare(itemsOf(text), itemsOf(truth.text ?? ''));
  return (found) => {
    if (set === 'products') return scorePrice(truth, found);
    if (set === 'segments') return scorePassages(truth, found);
    if (set === 'forums') return { ...by(worldWords, found.text), ...scorePosts(truth, found) };
    if (set === 'news')
      return { ...by(worldWords, found.text.replace(found.h1 ?? '', '')), ...scoreByline(truth, found) };
    return by(
      (text) => (set === 'articles' ? shinglesOf(plainWords(text)) : plainWords(text.toLowerCase())),
      found.text,
    );
  };
}
