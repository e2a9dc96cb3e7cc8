import { codeAt } from '../text/code-at.js';
import { VOCABULARY } from '../vocabulary.js';

/** Words are hashed into this many slots, each of which has a weight in the model. */
export const TOKEN_SLOTS = 1 << 16;

/** Seeds that keep one word apart as text, as part of a class name and as part of a link's address. */
export const Seed = { text: 1, name: 2, address: 3, tag: 4 } as const;

/** Only so many letters of a word are hashed, so that its other forms, and compounds that start with it, share a weight. */
export const STEM_LENGTH = 6;

export const mix = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193) >> 1;
export const slotOf = (hash: number): number => Math.imul(hash, 0x9e3779b1) >>> 16;

/** Marks the slots of the vocabulary's words. Many other words share them, so a slot only spares most words a look-up. */
const knownSlots = new Uint8Array(TOKEN_SLOTS);
for (const word of VOCABULARY.keys())
  for (const seed of [Seed.text, Seed.name]) knownSlots[tokenOf(word.slice(0, STEM_LENGTH), seed)] = 1;

/** Appends the token of the word that ends at `end`, and returns its terms. */
export function addWord(tokens: number[], hash: number, source: string, start: number, end: number): number {
  const slot = slotOf(hash);
  tokens.push(slot);
  return knownSlots[slot] ? (VOCABULARY.get(source.slice(start, end).toLowerCase()) ?? 0) : 0;
}

/** Utility-class frameworks give an element dozens of names, and the first few say enough. */
const MAX_TOKENS = 16;

/** Appends the words of a class name, id or address, and returns their terms. `mainNav` is read as `main-nav`. */
export function addTokens(tokens: number[], source: string | undefined, seed: number): number {
  if (!source) return 0;
  const limit = tokens.length + MAX_TOKENS;
  let hash = seed;
  let length = 0;
  let terms = 0;
  let afterLower = false;
  for (let at = 0, end = source.length; at <= end && tokens.length < limit; at++) {
    const code = at < end ? codeAt(source, at) : 0;
    const lower = code >= 97 && code <= 122;
    const upper = code >= 65 && code <= 90;
    if (!lower && (!upper || afterLower)) {
      if (length > 1) terms |= addWord(tokens, hash, source, at - length, at);
      hash = seed;
      length = 0;
    }
    if (lower || upper) {
      if (length < STEM_LENGTH) hash = mix(hash, code | 32);
      length++;
    }
    afterLower = lower;
  }
  return terms;
}

export function tokenOf(word: string, seed: number): number {
  let hash = seed;
  for (let at = 0; at < word.length; at++) hash = mix(hash, word.charCodeAt(at));
  return slotOf(hash);
}

/** A hash of an address's scheme and host, or 0 for a relative address. */
export const hostOf = (address: string): number =>
  address.startsWith('http') ? tokenOf(address.slice(0, address.indexOf('/', 'https://'.length)), Seed.address) : 0;
