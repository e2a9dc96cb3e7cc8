import { splitWrapped, pack, type Fits, type Split } from './pack.js';

const CODE_SPAN = String.raw`(?<!\x60)(?<ticks>\x60+)(?!\x60)(?<code>.{1,20000}?)(?<!\x60)\k<ticks>(?!\x60)`;
/** Cut in two, these would show their syntax, or turn quoted text into markup. */
const UNCUT = String.raw`\\.|${CODE_SPAN}|\[[^[\]]{0,500}\]\((?:\\.|[^\\)]){0,2000}\)`;
const FIRST_CODE_SPAN = new RegExp(String.raw`(?<!\\)${CODE_SPAN}`, 'u');

/** Cuts after each match of `boundary` that is outside a match of `uncut`. */
function cutting(boundary: string, uncut: string | undefined, finer: Split): Split {
  const pattern = new RegExp(`${uncut ? `${uncut}|` : ''}(?<cut>${boundary})`, 'gu');
  return (text, fits) => {
    const ends = [0];
    for (const { groups, index } of text.matchAll(pattern)) if (groups!.cut) ends.push(index + groups!.cut.length);
    const parts = ends.map((start, index) => text.slice(start, ends[index + 1])).filter(Boolean);
    return pack(parts, '', fits, finer);
  };
}

const byCharacter: Split = (text, fits) => pack([...text], '', fits, (character) => [character]);
const byPunctuation = cutting(String.raw`[^\p{L}\p{M}\p{N}_\\]`, undefined, byCharacter);
const byLiteralWord = cutting(String.raw`\s+`, undefined, byPunctuation);

function aroundCodeSpan(word: string, fits: Fits): string[] {
  const span = FIRST_CODE_SPAN.exec(word);
  const { ticks, code } = span?.groups ?? {};
  const pieces = code && splitWrapped(code, (piece) => `${ticks} ${piece} ${ticks}`, fits, byLiteralWord);
  if (!span || !pieces) return byPunctuation(word, fits);
  const [before, after] = [word.slice(0, span.index), word.slice(span.index + span[0].length)];
  return [...byPunctuation(before, fits), ...pieces, ...byWord(after, fits)];
}

const byWord = cutting(String.raw`\s+|[，、,](?!\d)`, UNCUT, aroundCodeSpan);
const bySentence = cutting(String.raw`[.!?]\s+|[。！？；]`, UNCUT, byWord);

/** Splits Markdown prose at the widest gap that will do: a line, a sentence, a word. */
export const splitProse: Split = (text, fits) => pack(text.split('\n'), '\n', fits, bySentence);

/** Splits code or HTML between lines, and within a line only when that is too long. */
export const splitLiteral: Split = (text, fits) => pack(text.split('\n'), '\n', fits, byLiteralWord);
