import type { PDFPageProxy } from 'pdfjs-dist';
import type { TextItem } from 'pdfjs-dist/types/src/display/api.js';
import { escapeHtml, linkHtml } from '../markup.js';
import { learnFonts, type Font } from './fonts.js';
import type { Span } from './span.js';
import { tagsOf, type CellTag } from './tags.js';

// Distances are in ems.
const WORD_GAP = 0.12;
const SPAN_GAP = 0.85;
/** Cells may stand closer than the words of a justified line. */
const CELL_GAP = 0.55;
const BULLET_GAP = 0.5;
const MAX_BACKSTEP = 0.8;
const MAX_SHIFT = 0.6;
const SCRIPT_SHIFT = 0.12;
/** Superscripts and subscripts are set at most this large, against their line. */
const SCRIPT_SIZE = 0.86;
const BULLET = '•';
/** TeX draws an accent and then steps back to draw its letter. */
const COMBINING: Record<string, string> = {
  '´': '\u0301',
  '¨': '\u0308',
  ˆ: '\u0302',
  '˜': '\u0303',
  ˇ: '\u030c',
  '`': '\u0300',
};

type Item = TextItem & { tag?: CellTag };

interface Link {
  readonly url?: string;
  readonly rect: readonly [number, number, number, number];
}

/** A page's text, with one list for each direction of writing: a table may lie on its side, or a stamp in the margin. */
export async function readText(page: PDFPageProxy, fonts: Map<string, Font>): Promise<Map<number, Span[]>> {
  const items = await itemsOf(page);
  await learnFonts(page, items, fonts);
  const links = ((await page.getAnnotations()) as Link[]).filter(({ url }) => url);

  const byAngle = new Map<number, Span[]>();
  for (const [order, item] of items.entries()) {
    const [a, b, c, d, x, y] = item.transform as [number, number, number, number, number, number];
    const angle = Math.atan2(b, a);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const left = x * cos + y * sin;
    const piece: Span = {
      text: item.str,
      html: linkedHtml(item, x, y, links),
      left,
      right: left + item.width,
      baseline: x * sin - y * cos,
      size: Math.round(Math.abs(d * cos - c * sin) * 10) / 10 || 1,
      order,
      tag: item.tag,
      ...fonts.get(item.fontName)!,
      ...(item.str === BULLET && { monospace: false }),
    };
    const degrees = Math.round((angle * 180) / Math.PI / 5) * 5 || 0;
    if (!byAngle.has(degrees)) byAngle.set(degrees, []);
    const spans = byAngle.get(degrees)!;
    if (!extend(spans.at(-1), piece)) spans.push(piece);
  }
  return byAngle;
}

async function itemsOf(page: PDFPageProxy): Promise<Item[]> {
  const { cells, labels } = await tagsOf(page);
  const marks: (CellTag | undefined)[] = [];
  const { items } = await page.getTextContent({ includeMarkedContent: cells.size + labels.size > 0 });
  // Chrome draws a bullet as a shape, which leaves the item's label without text.
  let label: 'open' | 'drawn' | undefined;
  return items.flatMap((item): Item[] => {
    if ('str' in item) {
      if (!/\S/.test(item.str)) return [];
      const bullet = label === 'drawn' ? [bulletBefore(item)] : [];
      label = undefined;
      return [...bullet, { ...item, tag: marks.at(-1) }];
    }
    if (item.type === 'endMarkedContent') {
      marks.pop();
      label &&= 'drawn';
    } else {
      marks.push(cells.get(item.id) ?? marks.at(-1));
      if (labels.has(item.id)) label = 'open';
    }
    return [];
  });
}

function bulletBefore(item: TextItem): Item {
  const [a, b, c, d, x, y] = item.transform as [number, number, number, number, number, number];
  return { ...item, str: BULLET, width: 0, transform: [a, b, c, d, x - a * BULLET_GAP, y - b * BULLET_GAP] };
}

/** Adds `piece` to the span if it goes on from there. */
function extend(span: Span | undefined, piece: Span): boolean {
  if (!span || span.tag?.cell !== piece.tag?.cell) return false;
  const em = Math.max(span.size, piece.size);
  const gap = (piece.left - span.right) / em;
  const rise = (span.baseline - piece.baseline) / em;
  const mayStartCell = /^[\p{Lu}\d]/u.test(piece.text) && /[\p{L}\d%)]/u.test(span.text.at(-1)!);
  if (gap > (mayStartCell ? CELL_GAP : SPAN_GAP) || gap < -MAX_BACKSTEP || Math.abs(rise) > MAX_SHIFT) return false;

  const accent = gap < -WORD_GAP && /^\p{L}/u.test(piece.html) ? COMBINING[span.html.at(-1)!] : undefined;
  const accented = (before: string, after: string): string =>
    before.slice(0, -1) + (after[0]! + accent).normalize() + after.slice(1);
  const isScript = Math.abs(rise) > SCRIPT_SHIFT && Math.min(span.size, piece.size) < SCRIPT_SIZE * em;
  let { html } = piece;
  if (isScript && piece.size < span.size) html = rise > 0 ? `<sup>${html}</sup>` : `<sub>${html}</sub>`;
  else if (isScript && rise < 0) span.html = `<sup>${span.html}</sup>`;
  if (piece.size > span.size && (isScript || piece.text.length > span.text.length))
    Object.assign(span, { size: piece.size, baseline: piece.baseline });

  const space = gap > WORD_GAP ? ' ' : '';
  span.text = accent ? accented(span.text, piece.text) : span.text + space + piece.text;
  span.html = accent ? accented(span.html, html) : span.html + space + html;
  span.isFormula ||= piece.isFormula;
  span.right = Math.max(span.right, piece.right);
  if (/[\p{L}\p{N}]/u.test(piece.text) && !isScript) {
    span.bold &&= piece.bold;
    span.monospace &&= piece.monospace;
  }
  return true;
}

/** A link is a rectangle on the page. It takes the words whose middles lie in it, judged by their place in the text. */
function linkedHtml({ str, width }: TextItem, x: number, y: number, links: readonly Link[]): string {
  const near = links.filter(({ rect }) => y + 1 >= rect[1] && y + 1 <= rect[3] && rect[0] < x + width && rect[2] > x);
  if (near.length === 0) return escapeHtml(str);
  const parts: { url?: string; text: string }[] = [];
  for (const { 0: word, index } of str.matchAll(/\S+/g)) {
    const middle = x + (width * (index + word.length / 2)) / str.length;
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
