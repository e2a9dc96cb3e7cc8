import { parseFragment, serialize } from 'parse5';
import { parseJson } from '../../json.js';
import { readMarkdown } from '../documents/markdown.js';
import { escapeHtml, linkHtml } from '../documents/markup.js';
import { nodeOf, stringOf } from './document.js';

const PLAIN_LINE = /^\p{L}[\p{L}\p{N} ,.;'"()/?!-]*$/u;
const MAX_EXAMPLE_VALUES = 100_000;

export const code = (text: string): string => `<code>${escapeHtml(text)}</code>`;
export const heading = (level: number, html: string): string =>
  `<h${Math.min(level, 6)}>${html}</h${Math.min(level, 6)}>`;
export const list = (items: readonly string[]): string =>
  items.length > 0 ? `<ul><li>${items.join('</li><li>')}</li></ul>` : '';
export const paragraph = (html: string): string => html && `<p>${html}</p>`;
/** A labelled part of an operation, or nothing when it is empty. */
export const part = (label: string, html: string): string => html && `<p><strong>${label}</strong></p>${html}`;

/** A description, which is CommonMark with HTML. Its headings go below `level`. */
export function prose(value: unknown, level = 5): string {
  const text = stringOf(value);
  if (!text || PLAIN_LINE.test(text)) return paragraph(escapeHtml(text));
  // The empty line keeps a leading rule from being read as front matter.
  let html = Array.from(readMarkdown(`\n${text}`, 'markdown').pieces, (piece) => piece.html).join('');
  // A stray tag must not close or swallow what follows.
  if (text.includes('<')) html = serialize(parseFragment(html));
  const top = Math.min(...(html.match(/(?<=<h)[1-6]/g) ?? []).map(Number));
  return html.replace(/(?<=<\/?h)[1-6]/g, (own) => String(Math.min(Number(own) - top + level + 1, 6)));
}

/** `lead`, with the description's first paragraph on the same line. */
export function described(lead: string, description: unknown): string {
  const html = prose(description).trim();
  if (!html.startsWith('<p>')) return lead + html;
  const end = html.indexOf('</p>');
  return `${lead}: ${html.slice('<p>'.length, end)}${html.slice(end + '</p>'.length)}`;
}

export function externalLink(value: unknown): string {
  const { url, description } = nodeOf(value);
  return paragraph(linkHtml(stringOf(url), escapeHtml(stringOf(description) || stringOf(url))));
}

export function fence(text: string, language = ''): string {
  return `<pre><code class="language-${escapeHtml(language.toLowerCase())}">${escapeHtml(text)}</code></pre>`;
}

export function exampleHtml(value: unknown, mediaType: string): string {
  if (typeof value !== 'string') return fence(jsonOf(value, 2), 'json');
  // Parsing would round long numbers, so JSON in a string is laid out again only if it has none.
  const parsed = /\d{16}|\n\s/.test(value) ? undefined : parseJson(value);
  return typeof parsed === 'object'
    ? exampleHtml(parsed, mediaType)
    : fence(value, /json|xml|ya?ml/.exec(mediaType)?.[0]);
}

/** YAML's aliases can make a value endless, or vast. */
export function jsonOf(value: unknown, indent?: number): string {
  let count = 0;
  try {
    return JSON.stringify(value, (_, inner: unknown) => (count++ < MAX_EXAMPLE_VALUES ? inner : undefined), indent);
  } catch {
    return '…';
  }
}
