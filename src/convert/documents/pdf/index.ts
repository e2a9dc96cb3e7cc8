import type { PDFDocumentProxy } from 'pdfjs-dist';
import type { Metadata, Warning } from '../../../model.js';
import { bufferOf, piecesIn, statedMetadata, type DocumentContent, type SaveImage } from '../content.js';
import { blocksOf, type Style } from './blocks.js';
import { regionsOf } from './columns.js';
import type { Font } from './fonts.js';
import { findRunningHeads } from './running-heads.js';
import { ImageReader, isPainted, MAX_PIXELS } from './images.js';
import { lineJoiner } from './join-lines.js';
import { openPdf } from './open.js';
import { commonest, runsOf, type Line, type Span } from './span.js';
import { readText } from './text.js';
import { blocksHtml } from './write.js';

/** A file name or a stock phrase, which the producing program put in for want of a title. */
const PLACEHOLDER_TITLE =
  /^(Microsoft \w+ - .*|untitled.*|\(?anonymous\)?|about:blank|.*\.(docx?|dvi|tex|pdf|indd|odt|html?))$/i;
/** Letters of a font that does not say which characters its shapes stand for. */
// eslint-disable-next-line no-control-regex
const UNREADABLE = /[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]/g;
const MAX_UNREADABLE_SHARE = 0.2;
const MAX_CODE_SHARE = 0.9;
/** pdf.js keeps each font that it has read, and a file that was merged from many has new ones on every page. */
const MAX_HELD_FONTS = 100;
const MAX_PITCH = 2.5;

export async function readPdf(bytes: Uint8Array, saveImage?: SaveImage): Promise<DocumentContent> {
  const pdf = await openPdf(bytes);
  try {
    // Reading every page's drawing is slow, and an image's dictionary is never compressed.
    const images = saveImage && bufferOf(bytes).includes('/Image') ? new ImageReader(saveImage) : undefined;
    const { pages, warnings } = await readPages(pdf, images);
    const html = pagesHtml(pages, await bookmarksOf(pdf));
    return { pieces: piecesIn(html), metadata: await metadataOf(pdf), warnings };
  } finally {
    await pdf.destroy();
  }
}

/** Each page is a list of spans for each direction of writing, the main one first. */
async function readPages(
  pdf: PDFDocumentProxy,
  images?: ImageReader,
): Promise<{ pages: Span[][][]; warnings: Warning[] }> {
  const fonts = new Map<string, Font>();
  const pages: Span[][][] = [];
  const textless: number[] = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number);
    const byAngle = await readText(page, fonts);
    const text = [...byAngle.values()].flatMap((spans) => spans.map((span) => span.text)).join('');
    const isUnreadable = (text.match(UNREADABLE)?.length ?? 0) > MAX_UNREADABLE_SHARE * text.length;
    // A scan may carry its page number as text.
    const isTextless = /\p{L}/u.test(text) || text.length > 4 ? isUnreadable : await isPainted(page, text !== '');
    if (isTextless) textless.push(number);
    if (images && !images.isExhausted) byAngle.set(0, [...(byAngle.get(0) ?? []), ...(await images.read(page))]);
    pages.push([...byAngle.values()].sort((a, b) => b.length - a.length));
    page.cleanup();
    if (fonts.size > MAX_HELD_FONTS) {
      await pdf.cleanup();
      fonts.clear();
    }
  }

  if (textless.length > 0 && pages.flat(2).every(({ isImage }) => isImage))
    throw new Error('The PDF has no text layer; run it through OCR first');
  const warnings: Warning[] = [];
  if (textless.length > 0) {
    const message = `No text layer on ${textless.length > 1 ? 'pages' : 'page'} ${rangesOf(textless)}`;
    warnings.push({ message, partial: true });
  }
  if (images?.isExhausted)
    warnings.push({ message: `Images after the first ${MAX_PIXELS / 1e6} megapixels are not saved`, partial: false });
  return { pages, warnings };
}

function rangesOf(numbers: readonly number[]): string {
  const runs = runsOf(numbers, (number, before) => number !== before + 1);
  return runs.map((run) => (run.length > 2 ? `${run[0]}-${run.at(-1)}` : run.join(', '))).join(', ');
}

function pagesHtml(pages: readonly Span[][][], bookmarks: readonly string[]): string {
  const spans = pages.flat(2);
  const lengthOf = (some: readonly Span[]): number => some.reduce((sum, { text }) => sum + text.length, 0);
  const monospaceIsCode = lengthOf(spans.filter(({ monospace }) => monospace)) < MAX_CODE_SHARE * lengthOf(spans);
  const prose = spans.filter(({ monospace }) => !monospace || !monospaceIsCode);
  const [bodySize = 1] = commonest(prose.map(({ size, text }) => [size, text.length]));

  const heads = findRunningHeads(
    pages.map(([main = []]) => main),
    bodySize,
  );
  const regions = pages.flat().flatMap((direction) => regionsOf(direction.filter((span) => !heads.has(span))));
  const join = lineJoiner(spans.map(({ text }) => text));
  const style: Style = { bodySize, pitch: usualPitch(regions, bodySize), monospaceIsCode, join };
  return blocksHtml(blocksOf(regions, style), style, bookmarks);
}

/** The commonest distance from a line of body text that ends mid-sentence to the next, in ems. */
function usualPitch(regions: readonly Line[][], bodySize: number): number {
  const pitches = regions.flatMap((lines) =>
    lines.slice(1).flatMap((line, at): [number, number][] => {
      const before = lines[at]!;
      const pitch = (line.baseline - before.baseline) / bodySize;
      const isProse = before.size === bodySize && before.spans.length === 1 && !before.text.endsWith('.');
      return isProse && pitch < MAX_PITCH ? [[Math.round(pitch * 20) / 20, before.text.length]] : [];
    }),
  );
  return commonest(pitches)[0] ?? 0;
}

async function bookmarksOf(pdf: PDFDocumentProxy): Promise<string[]> {
  const entries = [...((await pdf.getOutline()) ?? [])];
  for (const entry of entries) for (const inner of entry.items as typeof entries) entries.push(inner);
  return entries.map(({ title }) => title);
}

async function metadataOf(pdf: PDFDocumentProxy): Promise<Metadata> {
  const info = (await pdf.getMetadata()).info as Record<string, unknown>;
  const stated = (key: string): unknown => (PLACEHOLDER_TITLE.test(String(info[key])) ? undefined : info[key]);
  return statedMetadata({ title: stated('Title'), author: stated('Author'), language: info.Language });
}
