import { wordsOf } from '../../convert/text/words.js';

/** Accents, and the vowel signs of Hebrew and Arabic, which people leave out when they type. */
const OPTIONAL_MARKS = /[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u0670]|\u0640/g;
const ARABIC_ARTICLE = /(?<!\p{L})(?:[وبفك]?ال|لل)(?=\p{L}{3})/gu;
const NOT_ASCII = /[\x80-\uffff]/;
/** Curly quotes, dashes and arrows need no folding. */
const FOLDABLE = /[\xaa-\u1fff\u2070-\u218f\u2460-\uffff]/;

/** A text's words as the index and the query both spell them. Scripts without spaces have one for each character. */
export function indexWordsOf(text: string): string[] {
  if (!FOLDABLE.test(text)) return wordsOf(text);
  const folded = text.normalize('NFKD').replace(OPTIONAL_MARKS, '').normalize('NFC');
  const plain = folded.replaceAll('ß', 'ss').replaceAll('ı', 'i').replace(ARABIC_ARTICLE, '');
  // Korean has spaces, but joins its particles to the word, so its syllables stand apart too.
  return wordsOf(plain.replace(/\p{sc=Hangul}/gu, ' $& '));
}

/** The same as one text. SQLite splits ASCII as we do, and faster. */
export function indexTextOf(text: string): string {
  return NOT_ASCII.test(text) ? indexWordsOf(text).join(' ') : text;
}

/** The words inside names such as `readFile` and `HTTPServer`. */
export function humpsOf(text: string): string {
  const names = text.match(/\b\w*(?:[a-z][A-Z]|[A-Z]{2}[a-z])\w*/g) ?? [];
  return names.join(' ').replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ');
}
