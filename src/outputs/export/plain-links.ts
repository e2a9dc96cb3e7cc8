import { rewriteOutsideCode } from './links.js';

// Escapes and code spans are matched only so that nothing inside them is taken for a bracket.
const PART = new RegExp(
  [
    String.raw`\\.`,
    String.raw`(?<!\x60)(\x60+)(?!\x60)[^]{1,20000}?(?<!\x60)\1(?!\x60)`,
    String.raw`!?\[`,
    String.raw`\](?:\((?:<[^<>\n]*>|(?:\\.|[^\s()\\]|\([^\s()]*\)){0,8000})(?: "(?:\\.|[^"\\]){0,2000}")?\))?`,
  ].join('|'),
  'g',
);
const HTML_LINK = /<a href="[^<>]*>|<\/a>/g;
const LINE_START = /(?:^|\n)(?:[ >]|[-+*] |\d+[.)] )*$/;
const BLOCK_MARK = /^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[#>+=~-])/;
const MAX_LINE_START = 64;

/** Each link outside code becomes its text. Images stay. */
export function withPlainLinks(markdown: string): string {
  return rewriteOutsideCode(markdown, (text) => unlinked(text).text, withoutHtmlLinks);
}

export function withoutHtmlLinks(html: string): string {
  return html.replace(HTML_LINK, '');
}

/** Inline Markdown without its links, and how many of the characters that stay were those of a link. */
export function unlinked(markdown: string): { text: string; linked: number } {
  if (!markdown.includes('](')) return { text: markdown, linked: 0 };
  const open: { at: number; isImage: boolean }[] = [];
  const cuts: { from: number; to: number }[] = [];
  let linked = 0;
  for (const { 0: part, index } of markdown.matchAll(PART)) {
    if (part === '[' || part === '![') open.push({ at: index, isImage: part === '![' });
    const start = part[0] === ']' ? open.pop() : undefined;
    if (!start || start.isImage || part === ']') continue;
    cuts.push({ from: start.at, to: start.at + 1 }, { from: index, to: index + part.length });
    linked += index - start.at - 1;
  }
  cuts.sort((first, second) => first.from - second.from);
  let [text, tail, at] = ['', '', 0];
  for (const { from, to } of [...cuts, { from: markdown.length, to: 0 }]) {
    const piece = at === 0 ? markdown.slice(0, from) : fitting(markdown.slice(at, from), tail);
    text += piece;
    tail = (tail + piece).slice(-MAX_LINE_START);
    at = to;
  }
  return { text, linked };
}

/** With the bracket between them gone, a text must neither open a block nor run into the code span before it. */
function fitting(piece: string, before: string): string {
  if (piece[0] === '`' && before.endsWith('`')) return ` ${piece}`;
  return BLOCK_MARK.test(piece) && LINE_START.test(before) ? piece.replace(BLOCK_MARK, '$1\\$2') : piece;
}
