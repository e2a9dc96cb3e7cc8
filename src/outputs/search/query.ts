import { functionWordsAmong } from './function-words.js';
import { looksLikeCode, nameFrom } from './names.js';
import { indexWordsOf } from './spelling.js';

const MAX_TERMS = 32;
/** No word is a filter. One that only makes the query a sentence still tells two answers apart. */
const FUNCTION_WORD_WEIGHT = 0.1;
const NAME_PART_WEIGHT = 0.5;
const ROOT_SHARE = 0.7;
const QUOTED = /["“”„«»「」]([^"“”„«»「」]+)["“”«»「」]|[^\s"“”„«»「」]+/g;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** As in "l'archive" and "user's". */
const CLITIC = /^\p{L}{1,2}'(?=\p{L}{3})|(?<=\p{L})'s\b/gu;
const SEGMENT_OR_NAME = /[!-~]+|[^!-~]+/g;

/** A word, a name or a quoted phrase. */
export interface Term {
  readonly words: readonly string[];
  readonly weight: number;
  /** As FTS5 reads it. */
  readonly match: string;
  /** It and a neighbour as one word, as in "data type" and "datatype". */
  readonly joined: string[];
  /** Its beginning, which its other forms share in most languages. */
  readonly root?: { readonly words: readonly string[]; readonly match: string };
}

export interface Query {
  readonly terms: readonly Term[];
  /** The terms that say what it is about. A result has at least one. */
  readonly topics: readonly Term[];
  /** Matches for each two topics that were typed in a row, standing close together. */
  readonly pairs: readonly string[];
  /** What may be the name of an API entry, and how much of the query that is. */
  readonly names: readonly { readonly name: string; readonly share: number }[];
  readonly text: string;
}

/** Reads a query as people type it. Quotes keep a phrase together; nothing else is syntax. */
export function parseQuery(typed: string): Query {
  const text = typed.normalize('NFKC').replaceAll('’', "'").trim();
  const pieces = [...text.matchAll(QUOTED)]
    .flatMap(([piece, quoted]) => (quoted ? { text: quoted, isQuoted: true } : segmentsOf(piece.replace(CLITIC, ''))))
    .filter((piece) => indexWordsOf(piece.text).length > 0);
  const bareOf = (piece: string): string[] =>
    piece
      .replace(/^[¿¡(]+|[?!.,;:)؟]+$/g, '')
      .toLowerCase()
      .split('-');
  const functionWords = functionWordsAmong(
    pieces.flatMap((piece) => bareOf(piece.text)),
    /[?؟]$/.test(text),
  );
  // Capitals in a sentence mark a keyword: WHERE, IN, WITH.
  const isKeyword = (piece: string): boolean => /\p{Lu}{2}/u.test(piece) && /\p{Ll}/u.test(text);
  const typedTerms = pieces.map(({ text, isQuoted }) => {
    const isFunctionWord = !isQuoted && bareOf(text).every((word) => functionWords.has(word)) && !isKeyword(text);
    return termOf(indexWordsOf(text), isFunctionWord ? FUNCTION_WORD_WEIGHT : 1, !isQuoted && !isFunctionWord);
  });
  noteJoined(typedTerms);
  const stressed = typedTerms.filter(({ weight }) => weight === 1).slice(0, MAX_TERMS);
  const parts = pieces.flatMap(({ text, isQuoted }) => (isQuoted ? [] : partsOf(text)));
  const terms = distinct([...stressed, ...parts, ...uncutWords(typedTerms), ...typedTerms]).slice(0, MAX_TERMS);
  const topics = stressed.length > 0 ? terms.filter(({ weight }) => weight > FUNCTION_WORD_WEIGHT) : terms;
  const pairs = stressed.slice(1).map(({ match }, index) => `NEAR(${stressed[index]!.match} ${match}, 2)`);
  const inside = pieces.length > 1 ? pieces.filter((piece) => looksLikeCode(piece.text)) : [];
  const names = [
    { name: nameFrom(text), share: 1 },
    ...inside.slice(0, MAX_TERMS).map((piece) => ({ name: nameFrom(piece.text), share: 0.5 / (stressed.length + 1) })),
  ];
  return { terms, topics, pairs, names, text };
}

/** Text without spaces is cut into words by the dictionaries that come with Node. */
function segmentsOf(piece: string): { text: string; isQuoted: boolean }[] {
  const segmenter = UNSPACED.test(piece) && new Intl.Segmenter(undefined, { granularity: 'word' });
  const cut = (run: string): string[] =>
    segmenter && UNSPACED.test(run) ? [...segmenter.segment(run)].map(({ segment }) => segment) : [run];
  // Korean joins its particles to names in Latin letters too.
  const runs = segmenter || /\p{sc=Hangul}/u.test(piece) ? piece.match(SEGMENT_OR_NAME)! : [piece];
  return runs.flatMap(cut).map((text) => ({ text, isQuoted: false }));
}

/** The words of `os.path.join` or `read_csv`, which may stand apart in the text. */
function partsOf(piece: string): Term[] {
  const words = /[\p{sc=Hangul}]/u.test(piece) || UNSPACED.test(piece) ? [] : indexWordsOf(piece.replaceAll('_', ' '));
  const parts = words.length > 1 ? words.filter(({ length }) => length > 1) : [];
  return parts.map((word) => termOf([word], NAME_PART_WEIGHT, false));
}

function noteJoined(terms: readonly Term[]): void {
  const runs = terms.slice(0, MAX_TERMS).flatMap((term, index) => [[term], terms.slice(index, index + 2)]);
  for (const run of runs) {
    const words = run.flatMap((term) => term.words);
    const isSpaced = words.every((word) => /^\p{L}{2,}$/u.test(word));
    if (words.length === 2 && isSpaced && run[0]!.weight === 1)
      for (const { joined } of run) joined.push(phraseOf([words.join('')]));
  }
}

/** The dictionary cuts a word that it lacks into single characters. */
function uncutWords(terms: readonly Term[]): Term[] {
  return terms.slice(1).flatMap((second, index) => {
    const first = terms[index]!;
    const words = [...first.words, ...second.words];
    const isCut = words.length === 2 && words.every((word) => /\p{sc=Han}/u.test(word));
    return isCut && Math.max(first.weight, second.weight) === 1 ? termOf(words, 1, false) : [];
  });
}

/** Every expression by which a term may be found. */
export function expressionsOf({ match, joined, root }: Term): string[] {
  return [match, ...joined, ...(root ? [root.match] : [])];
}

function termOf(words: readonly string[], weight: number, isInflected: boolean): Term {
  return { words, weight, match: phraseOf(words), joined: [], root: isInflected ? rootOf(words) : undefined };
}

function rootOf(words: readonly string[]): Term['root'] {
  const [word = ''] = words;
  if (/^\p{sc=Hangul}$/u.test(word) && words.length > 1) {
    const syllables = words.slice(0, Math.max(Math.min(2, words.length - 1), words.length - 3));
    return { words: syllables, match: phraseOf(syllables) };
  }
  const length = Math.max(/^[a-z]/i.test(word) ? 4 : 3, Math.floor(word.length * ROOT_SHARE));
  if (words.length > 1 || word.length < length || !/^[\p{L}\p{M}]+$/u.test(word)) return undefined;
  const beginning = [word.slice(0, length)];
  return { words: beginning, match: `${phraseOf(beginning)}*` };
}

function phraseOf(words: readonly string[]): string {
  return `"${words.join(' ').toLowerCase()}"`;
}

function distinct(terms: readonly Term[]): Term[] {
  return terms.filter((term, index) => terms.findIndex(({ match }) => match === term.match) === index);
}
