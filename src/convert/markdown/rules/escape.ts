/** An ampersand that a parser would read as the start of a character reference. */
export const REFERENCE_START = String.raw`&(?=#?\w{1,32};)`;

/** A plain pair of parentheses may stand; it is matched first so as to be passed over. */
const IN_DESTINATION = new RegExp(String.raw`\([^\\()&]*\)|[\\()]|${REFERENCE_START}`, 'g');
const IN_TITLE = new RegExp(String.raw`[\\"<]|${REFERENCE_START}`, 'g');
const IN_ALT = new RegExp(String.raw`[\\*[\]<~\x60]|(?<![a-z\d])_|_(?![a-z\d])|${REFERENCE_START}`, 'gi');
const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

const escapeDestination = (url: string): string =>
  url
    .replace(/[\s<>`]/g, encodeURIComponent)
    .replace(IN_DESTINATION, (found) => (found.length > 1 ? found : `\\${found}`));

/** The part of a link or an image in parentheses. */
export function target(url = '', title = ''): string {
  const destination = /[\s<>`\\()&]/.test(url) ? escapeDestination(url) : url;
  if (!title) return `(${destination})`;
  return `(${destination || '<>'} "${title.replace(IN_TITLE, '\\$&').replaceAll('`', '&#96;')}")`;
}

export const escapeAlt = (text: string): string => text.replace(IN_ALT, '\\$&').replace(/^\^/, '\\^');

/** A run of backticks longer than any in `code`, and at least `shortest` long. */
export function backticksAround(code: string, shortest: number): string {
  let length = shortest;
  for (const run of code.match(/`+/g) ?? []) length = Math.max(length, run.length + 1);
  return '`'.repeat(length);
}

export function escapeHtml(text: string): string {
  return text.replace(/[&<>]/g, (sign) => ENTITIES[sign] ?? sign);
}
