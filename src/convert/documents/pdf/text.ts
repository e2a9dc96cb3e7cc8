import type { PDFPageProxy } from 'pdfjs-dist';
import { escapeHtml, linkHtml } from '../markup.js';
import { learnFonts, type Font } from './fonts.js';
import { BULLET, fieldItems, itemsOf, type Annotation, type Item, type Matrix } from './items.js';
import { runsOf, type Span } from './span.js';

// Distances are in ems.
const WORD_GAP = 0.12;
const SPAN_GAP = 0.85;
/** Cells may stand closer than the words of a justified line. */
const CELL_GAP = 0.55;
const MAX_BACKSTEP = 0.8;
const MAX_SHIFT = 0.6;
const SCRIPT_SHIFT = 0.12;
/** Superscripts and subscripts are set at most this large, against their line. */
const SCRIPT_SIZE = 0.86;
/** TeX draws an accent and then steps back to draw its letter. */
const COMBINING: Record<string, string> = {
  '´': '\u0301',
  '¨': '\u0308',
  ˆ: '\u0302',
  '˜': '\u0303',
  ˇ: '\u030c',
  '`': '\u0300',
};

/**
 * A page's text, with one list for each direction of writing: a table may lie on its side, or a stamp in the margin.
 * A page that reads from right to left is mirrored, and vertical writing is turned, so that all lines run to the right.
 */
export async function readText(page: PDFPageProxy, fonts: Map<string, Font>): Promise<Map<number, Span[]>> {
  const drawn = await itemsOf(page);
  await learnFonts(page, drawn, fonts);
  const annotations = (await page.getAnnotations()) as Annotation[];
  const links = annotations.filter(({ url }) => url);
  const isMirrored = readsRightToLeft(drawn);
  const items = (isMirrored ? fromTheRight(drawn) : drawn).concat(annotations.flatMap((it) => fieldItems(it, drawn)));

  const byAngle = new Map<number, Span[]>();
  for (const [order, item] of items.entries()) {
    const [a, b, c, d, x, y] = item.transform as Matrix;
    const isVertical = item.dir === 'ttb';
    const angle = isVertical ? Math.atan2(-d, -c) : Math.atan2(b, a);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const length = isVertical ? item.height : item.width;
    const start = x * cos + y * sin;
    const left = isMirrored ? page.view[2]! - start - length : start;
    const size = Math.abs(isVertical ? b * cos - a * sin : d * cos - c * sin);
    const font = fonts.get(item.fontName);
    const next: Span = {
      text: item.str,
      html: linkedHtml(item, x, y, links),
      left,
      right: left + length,
      baseline: x * sin - y * cos,
      size: Math.round(size * 10) / 10 || 1,
      order,
      tag: item.tag,
      bold: font?.bold ?? false,
      monospace: !!font?.monospace && item.str !== BULLET,
      isFormula: font?.isFormula,
    };
    const degrees = Math.round((angle * 180) / Math.PI / 5) * 5 || 0;
    if (!byAngle.has(degrees)) byAngle.set(degrees, []);
    const spans = byAngle.get(degrees)!;
    if (!extend(spans.at(-1), next)) spans.push(next);
  }
  return byAngle;
}

function readsRightToLeft(items: readonly Item[]): boolean {
  const lettersIn = (direction: string): number =>
    items.reduce((sum, { dir, str }) => sum + (dir === direction ? str.replace(/\P{L}/gu, '').length : 0), 0);
  return items.some(({ dir }) => dir === 'rtl') && lettersIn('rtl') > lettersIn('ltr');
}

/** Programs draw a line's parts from either side. */
function fromTheRight(items: readonly Item[]): Item[] {
  const xOf = ({ transform }: Item): number => transform[4] as number;
  const yOf = ({ transform }: Item): number => transform[5] as number;
  return runsOf(items, (item, before) => Math.abs(yOf(item) - yOf(before)) > MAX_SHIFT * item.height).flatMap((line) =>
    line.sort((a, b) => xOf(b) - xOf(a)),
  );
}

/** Adds `next` to the span if it goes on from there. */
function extend(span: Span | undefined, next: Span): boolean {
  if (!span || span.tag?.cell !== next.tag?.cell) return false;
  const em = Math.max(span.size, next.size);
  const gap = (next.left - span.right) / em;
  const rise = (span.baseline - next.baseline) / em;
  const mayStartCell = /^[\p{Lu}\d]/u.test(next.text) && /[\p{L}\d%)]/u.test(span.text.at(-1)!);
  if (gap > (mayStartCell ? CELL_GAP : SPAN_GAP) || gap < -MAX_BACKSTEP || Math.abs(rise) > MAX_SHIFT) return false;

  const accent = gap < -WORD_GAP && /^\p{L}/u.test(next.html) ? COMBINING[span.html.at(-1)!] : undefined;
  const accented = (before: string, after: string): string =>
    before.slice(0, -1) + (after[0]! + accent).normalize() + after.slice(1);
  const isScript = Math.abs(rise) > SCRIPT_SHIFT && Math.min(span.size, next.size) < SCRIPT_SIZE * em;
  let { html } = next;
  if (isScript && next.size < span.size) html = rise > 0 ? `<sup>${html}</sup>` : `<sub>${html}</sub>`;
  else if (isScript && rise < 0) span.html = `<sup>${span.html}</sup>`;
  if (next.size > span.size && (isScript || next.text.length > span.text.length))
    Object.assign(span, { size: next.size, baseline: next.baseline });

  const space = gap > WORD_GAP ? ' ' : '';
  span.text = accent ? accented(span.text, next.text) : span.text + space + next.text;
  span.html = accent ? accented(span.html, html) : span.html + space + html;
  span.isFormula ||= next.isFormula;
  span.right = Math.max(span.right, next.right);
  if (/[\p{L}\p{N}]/u.test(next.text) && !isScript) {
    span.bold &&= next.bold;
    span.monospace &&= next.monospace;
  }
  return true;
}

/** A link is a rectangle on the page. It takes the words whose middles lie in it, judged by their place in the text. */
function linkedHtml({ str, width, dir }: Item, x: number, y: number, links: readonly Annotation[]): string {
  const near = links.filter(({ rect }) => y + 1 >= rect[1] && y + 1 <= rect[3] && rect[0] < x + width && rect[2] > x);
  if (near.length === 0) return escapeHtml(str);
  const parts: { url?: string; text: string }[] = [];
  for (const { 0: word, index } of str.matchAll(/\S+/g)) {
    const share = (index + word.length / 2) / str.length;
    const middle = x + width * (dir === 'rtl' ? 1 - share : share);
    const url = near.find(({ rect }) => rect[0] <= middle && middle <= rect[2])?.url;
    const last = parts.at(-1);
    if (last && last.url === url) last.text += ` ${word}`;
    else parts.push({ url, text: word });
  }
  return parts
    .map(({ url, text }) => {
      const [, label = '', punctuation = ''] = /^(.*?)([.,;:]?)$/s.exec(text)!;
      return linkHtml(url, escapeHtml(label)) + punctuation;
    })
    .join(' ');
}
