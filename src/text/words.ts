const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const WORD = new RegExp(`[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}_])+`, 'gu');
const ASCII_WORD = /\w+/g;
const BEYOND_ASCII = /[\u0080-\uffff]/;

/** Runs of letters and digits. In scripts written without spaces, each character counts as a word. */
export function wordsOf(text: string): string[] {
  return text.match(BEYOND_ASCII.test(text) ? WORD : ASCII_WORD) ?? [];
}
