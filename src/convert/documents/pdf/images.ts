import { encode } from 'fast-png';
import type { PDFPageProxy } from 'pdfjs-dist';
import type { SaveImage } from '../content.js';
import { imageHtml } from '../markup.js';
import type { Matrix } from './items.js';
import { ImageKind, OPS, Util } from './library.js';
import type { Span } from './span.js';

/** Smaller images, in points on the page, are bullets and rules. */
const MIN_SIDE = 16;
/** Decoding and packing pixels is slow, and a scanned book has billions. */
export const MAX_PIXELS = 60_000_000;
const operators = (name: RegExp): Set<number> =>
  new Set(Object.entries(OPS).flatMap(([key, code]) => (name.test(key) ? code : [])));
const PICTURES = operators(/^paint.*Image/);
const MARKS = operators(/^(paint.*Image|constructPath|shading|show)/);

interface Bitmap {
  readonly width: number;
  readonly height: number;
  readonly kind: number;
  readonly data?: Uint8Array;
}

/** Whether a page without words shows something all the same. On a numbered one, only a picture counts. */
export async function isPainted(page: PDFPageProxy, isNumbered: boolean): Promise<boolean> {
  return (await page.getOperatorList()).fnArray.some((operator) => (isNumbered ? PICTURES : MARKS).has(operator));
}

/** Saves the bitmaps of one PDF as PNG files, each where it first appears. */
export class ImageReader {
  readonly #seen = new Set<string>();
  #pixels = 0;

  constructor(private readonly saveImage: SaveImage) {}

  get isExhausted(): boolean {
    return this.#pixels > MAX_PIXELS;
  }

  async read(page: PDFPageProxy): Promise<Span[]> {
    const spans: Span[] = [];
    for (const { id, matrix } of await placementsOf(page)) {
      const [a, b, c, d, left, bottom] = matrix;
      if (this.isExhausted || this.#seen.has(id) || Math.min(Math.hypot(a, b), Math.hypot(c, d)) < MIN_SIDE) continue;
      this.#seen.add(id);
      const store = id.startsWith('g_') ? page.commonObjs : page.objs;
      const bitmap = await new Promise<Bitmap | null>((resolve) => void store.get(id, resolve));
      if (!bitmap?.data) continue;
      this.#pixels += bitmap.width * bitmap.height;
      const src = this.saveImage(pngOf(bitmap, bitmap.data), 'png');
      if (this.#seen.has(src)) continue;
      this.#seen.add(src);
      const place = { left, right: left + Math.abs(a), baseline: -Math.max(bottom, bottom + d), size: 1, order: 0 };
      spans.push({ ...place, text: '', html: imageHtml(src, ''), bold: false, monospace: false, isImage: true });
    }
    return spans;
  }
}

async function placementsOf(page: PDFPageProxy): Promise<{ id: string; matrix: Matrix }[]> {
  const { fnArray, argsArray } = await page.getOperatorList();
  const placements: { id: string; matrix: Matrix }[] = [];
  const saved: Matrix[] = [];
  let matrix: Matrix = [1, 0, 0, 1, 0, 0];
  for (const [at, operator] of fnArray.entries()) {
    const operands = argsArray[at] as unknown[];
    if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) saved.push(matrix);
    if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) matrix = saved.pop() ?? matrix;
    const change = operator === OPS.transform ? operands : operator === OPS.paintFormXObjectBegin && operands[0];
    if (change) matrix = Util.transform(matrix, change) as Matrix;
    if (operator === OPS.paintImageXObject) placements.push({ id: operands[0] as string, matrix });
  }
  return placements;
}

function pngOf({ width, height, kind }: Bitmap, data: Uint8Array): Uint8Array {
  if (kind === ImageKind.GRAYSCALE_1BPP) return encode({ width, height, data, channels: 1, depth: 1 });
  return encode({ width, height, data, channels: kind === ImageKind.RGB_24BPP ? 3 : 4 });
}
