import type { PDFPageProxy } from 'pdfjs-dist';
import type { TextItem } from 'pdfjs-dist/types/src/display/api.js';
import { tagsOf, type CellTag } from './tags.js';

export const BULLET = '•';
/** In ems. */
const BULLET_GAP = 0.5;
const FIELD_SIZE = 10;
/** The shapes that punctuation takes in vertical writing. */
const VERTICAL_FORM = /[\ufe10-\ufe19\ufe30-\ufe48]/g;

/** Text that is drawn in one go. */
export type Item = TextItem & { tag?: CellTag };
export type Matrix = [number, number, number, number, number, number];

/** A link, or a field of a form. */
export interface Annotation {
  readonly rect: readonly [left: number, bottom: number, right: number, top: number];
  readonly url?: string;
  readonly fieldType?: string;
  readonly fieldValue?: string | string[] | null;
  readonly options?: readonly { exportValue: string; displayValue: string }[];
  readonly checkBox?: boolean;
  readonly radioButton?: boolean;
  /** The field's value when this box, or this button, is the one chosen. */
  readonly exportValue?: string;
  readonly buttonValue?: string;
  readonly hidden?: boolean;
  readonly password?: boolean;
}

export async function itemsOf(page: PDFPageProxy): Promise<Item[]> {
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
      return [
        ...bullet,
        { ...item, str: item.str.replace(VERTICAL_FORM, (sign) => sign.normalize('NFKC')), tag: marks.at(-1) },
      ];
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
  const [a, b, c, d, x, y] = item.transform as Matrix;
  return { ...item, str: BULLET, width: 0, transform: [a, b, c, d, x - a * BULLET_GAP, y - b * BULLET_GAP] };
}

/** What a form's field shows. It is no part of the page's own text, and takes the size of the text beside it. */
export function fieldItems(field: Annotation, items: readonly Item[]): Item[] {
  const str = field.hidden || field.password ? '' : shownValueOf(field).trim();
  if (!str) return [];
  const [left, bottom, right, top] = field.rect;
  const beside = items.find(({ transform }) => (transform[5] as number) >= bottom && (transform[5] as number) <= top);
  const size = beside?.height || FIELD_SIZE;
  const transform = [size, 0, 0, size, left, (beside?.transform[5] as number | undefined) ?? top - size];
  const width = Math.min(right - left, (str.length * size) / 2);
  return [{ str, transform, width, height: size, dir: 'ltr', fontName: '', hasEOL: false }];
}

function shownValueOf({ fieldType, fieldValue, options, ...field }: Annotation): string {
  if (field.checkBox || field.radioButton) return fieldValue === (field.exportValue ?? field.buttonValue) ? '☑' : '☐';
  if (fieldType !== 'Tx' && fieldType !== 'Ch') return '';
  const labelOf = (value: string): string => options?.find((it) => it.exportValue === value)?.displayValue ?? value;
  return [fieldValue ?? []].flat().map(labelOf).join(', ');
}
