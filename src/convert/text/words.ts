const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const WORD = new RegExp(`[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}_])+`, 'gu');
const ASCII_WORD = /\w+/g;
// The simple pattern is three times as fast, and curly quotes, dashes and arrows do not change its result.
const MAY_BE_A_LETTER = /[\xaa-\u1fff\u2070-\u218f\u2460-\uffff]/;

/** Runs of letters and digits. In scripts written without spaces, each character counts as a word. */
export function wordsOf(text: string): string[] {
  return text.match(MAY_BE_A_LETTER.test(text) ? WORD : ASCII_WORD) ?? [];
}

export const hasWords = (text: string): boolean =>
  /\w/.test(text) || (MAY_BE_A_LETTER.test(text) && text.search(WORD) >= 0);
