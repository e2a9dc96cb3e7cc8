import { codeAt } from '../text/code-at.js';

/** Words are hashed into this many slots, each of which has a weight in the model. */
export const TOKEN_SLOTS = 1 << 15;

/** Seeds that keep one word apart as text, as part of a class name and as part of a link's address. */
export const Seed = { text: 1, name: 2, address: 3, tag: 4 } as const;

export const mix = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193) >> 1;
export const slotOf = (hash: number): number => Math.imul(hash, 0x9e3779b1) >>> 17;

/** Utility-class frameworks give an element dozens of names, and the first few say enough. */
const MAX_TOKENS = 16;

/** Appends the words of a class name, id or address. `mainNav` and `main-nav` give the same two. */
export function addTokens(tokens: number[], source: string | undefined, seed: number): void {
  if (!source) return;
  const limit = tokens.length + MAX_TOKENS;
  let hash = seed;
  let length = 0;
  let afterLower = false;
  for (let at = 0, end = source.length; at <= end && tokens.length < limit; at++) {
    const code = at < end ? codeAt(source, at) : 0;
    const lower = code >= 97 && code <= 122;
    const upper = code >= 65 && code <= 90;
    if (!lower && (!upper || afterLower)) {
      if (length > 1) tokens.push(slotOf(hash));
      hash = seed;
      length = 0;
    }
    if (lower || upper) {
      hash = mix(hash, code | 32);
      length++;
    }
    afterLower = lower;
  }
}

export function tokenOf(word: string, seed: number): number {
  let hash = seed;
  for (let at = 0; at < word.length; at++) hash = mix(hash, word.charCodeAt(at));
  return slotOf(hash);
}

/** Makes a test of whether any of the words is among some tokens. */
export function anyOf(words: string, seed: number): (tokens: readonly number[]) => boolean {
  const wanted = new Set(words.split(/\s+/).map((word) => tokenOf(word, seed)));
  return (tokens) => tokens.some((token) => wanted.has(token));
}
