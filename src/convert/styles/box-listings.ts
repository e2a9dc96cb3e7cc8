import { isTag, isText, type Element } from 'domhandler';
import { isCodeBlock, isSignature } from '../html/code.js';
import { BLOCK_TAGS, findNear, withClass } from '../html/markup.js';
import { adopt, createText, wrap } from '../html/node.js';
import { textOf, walk } from '../html/walk.js';
import { boxesIn } from './box-tables.js';
import type { Cascade } from './cascade.js';
import type { Style } from './rule.js';

const NEAR = 300;
const KEEPS_SPACES = /^(?:pre|pre-wrap|break-spaces)$/;
const INDENT = /(?:padding|margin)-(?:left|inline-start):\s*([\d.]+)/;
const hasDiffClass = withClass(String.raw`(?:\S*[_-])?(?:diff|patch)(?:[_-]\S*)?`);
const hasCodeClass = withClass(
  String.raw`(?:\S*[_-])?(?:code|json|diff|listing)(?:[_-]?(?:block|sample|lines|viewer))?`,
);

const isProseOrCode = ({ name }: Element): boolean => name === 'pre' || (BLOCK_TAGS.has(name) && name !== 'div');

/** Its lines, if the box is made of one `<div>` for each. */
function linesIn(box: Element): Element[] | undefined {
  if (box.children.length < 2 || box.children.some((node) => isTag(node) && node.name !== 'div')) return undefined;
  const lines = boxesIn(box);
  const isLine = (line: Element): boolean =>
    !findNear(line, NEAR, ({ name }) => BLOCK_TAGS.has(name) || name === 'img');
  return lines && lines.length > 1 && lines.every(isLine) ? lines : undefined;
}

function isJson(lines: readonly string[]): boolean {
  return /^\s*[[{]\s*$/.test(lines[0]!) && /^\s*[\]}]\s*$/.test(lines.at(-1)!);
}

function isDiff(lines: readonly string[], box: Element): boolean {
  if (lines.some((line) => /^@@ -\d.* @@/.test(line))) return true;
  const [added, removed] = ['+', '-'].map((sign) => lines.some((line) => line.startsWith(sign)));
  if (hasDiffClass(box)) return added! || removed!;
  return added! && removed! && lines.every((line) => /^(?:$|\s|[+-](?!\s*[\d\p{Sc}]))/u.test(line));
}

/** Plans a `<pre>` in a box that is laid out as a listing. */
export function planListing(box: Element, style: Style, cascade: Cascade): (() => void) | undefined {
  const isBox = box.name === 'div' || (style.display === 'block' && (box.name === 'code' || box.name === 'span'));
  if (!isBox && !(box.name === 'p' && style.whiteSpace)) return undefined;
  const lines = box.name === 'div' ? linesIn(box) : undefined;
  const language = lines
    ? languageOfLines(box, lines, style, cascade)
    : isPreformatted(box, style, cascade)
      ? ''
      : undefined;
  if (language === undefined || isCodeBlock(box) || isSignature(box)) return undefined;
  return () => {
    if (lines) indent(lines);
    // No-break spaces stand for the spaces that the box would collapse.
    walk(box, (node) => void (isText(node) && (node.data = node.data.replaceAll('\u00a0', ' '))));
    const listing = wrap('pre', lines ?? box.children);
    if (language) listing.attribs.class = `language-${language}`;
    adopt(Object.assign(box, { name: 'div' }), [listing]);
  };
}

function isPreformatted(box: Element, { whiteSpace = '', font }: Style, cascade: Cascade): boolean {
  if (!KEEPS_SPACES.test(whiteSpace) || findNear(box, NEAR, isProseOrCode)) return false;
  const isCode = box.name === 'code' || !!(font ?? cascade.styleOf(box.parent as Element).font);
  // Text that wraps is somebody's message, unless it is set as code.
  if (whiteSpace !== 'pre' && !isCode) return false;
  const hasLines = /\S[^\S\n]*\n\s*\S/.test(textOf(box));
  return hasLines || (isCode && box.name === 'div' && hasCodeBlockAround(box));
}

function hasCodeBlockAround(box: Element): boolean {
  for (let at: Element['parent'] = box, up = 0; at && isTag(at) && up < 6; at = at.parent, up++)
    if (/code[_-]?block/i.test(at.attribs.class ?? '')) return true;
  return false;
}

/** Empty for a listing in an unknown language, and undefined for lines that are no listing. */
function languageOfLines(box: Element, lines: readonly Element[], style: Style, cascade: Cascade): string | undefined {
  const texts = lines.map((line) => textOf(line).replace(/^\n\s*/, ''));
  if (isJson(texts)) return texts.some((text) => /^\s*"/.test(text)) ? 'json' : '';
  if (isDiff(texts, box)) return 'diff';
  const { whiteSpace = '', font } = { ...style, ...cascade.styleOf(lines[0]!) };
  const isIndented = texts.some((text) => /^[ \t\u00a0]{2,}\S/.test(text)) || lines.some((line) => indentOf(line) > 0);
  if (style.whiteSpace === 'pre') return '';
  const signs = [KEEPS_SPACES.test(whiteSpace), !!font, isIndented, hasCodeClass(box)];
  return signs.filter(Boolean).length >= 2 ? '' : undefined;
}

const indentOf = ({ attribs }: Element): number => Number(INDENT.exec(attribs.style ?? '')?.[1] ?? 0);

/** Spells out what the lines' margins show, and takes away the line ends that only lay out the HTML. */
function indent(lines: readonly Element[]): void {
  const levels = [...new Set(lines.map(indentOf))].sort((a, b) => a - b);
  for (const line of lines) {
    for (const node of line.children)
      if (isText(node)) node.data = node.data.replace(/\n\s*/g, node.prev && node.next ? ' ' : '');
    adopt(line, [createText('  '.repeat(levels.indexOf(indentOf(line)))), ...line.children]);
  }
}
