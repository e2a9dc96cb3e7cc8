import type { Element } from 'domhandler';
import { findNear, labelOf, withClass } from './markup.js';
import { textOf } from './walk.js';

/** A paragraph that Word exported in place of a list item. */
export interface WordItem {
  /** Its indent, in points. */
  readonly depth: number;
  /** The bullet or number that is typed out at the start of its text, with the padding around it. */
  readonly marker: string;
  readonly isNumbered: boolean;
}

const hasListClass = withClass(String.raw`MsoList(?:Paragraph|Bullet|Number)\w*`);
/** A filtered export sets the marker off by no-break spaces alone. The letters are bullets in symbol fonts. */
const PADDED_MARKER = /^\s*(?:\(?(?:[\d.]{1,12}|[a-z]{1,4})[.)]|[\d.]{3,12}|[^\s\w]|[ovnlq])[ \n]?\u00a0/i;
const MARKER_MAX_LENGTH = 200;
const POINTS: Readonly<Record<string, number>> = { in: 72, cm: 28.35, pt: 1 };
const LEVEL_POINTS = 36;

function markerOf(paragraph: Element): string {
  const start = textOf(paragraph).slice(0, MARKER_MAX_LENGTH);
  const span = findNear(paragraph, 8, ({ attribs }) => /mso-list:\s*ignore/i.test(attribs.style ?? ''));
  const marked = span && labelOf(span);
  if (marked && start.trimStart().startsWith(marked)) return start.slice(0, start.indexOf(marked) + marked.length);
  return PADDED_MARKER.exec(start)?.[0] ?? '';
}

export function wordItemOf(paragraph: Element): WordItem | undefined {
  if (paragraph.name !== 'p') return undefined;
  const style = paragraph.attribs.style ?? '';
  const level = style && /mso-list:\s*l\d+\s+level(\d)/.exec(style)?.[1];
  if (!level && !hasListClass(paragraph)) return undefined;
  const marker = markerOf(paragraph);
  if (!level && !marker) return undefined;
  // A filtered export keeps only the indent.
  const [, size, unit = 'pt'] = /margin-left:\s*([\d.]+)(in|cm|pt)/.exec(style) ?? [];
  const indent = size ? Math.round(Number(size) * (POINTS[unit] ?? 1)) : LEVEL_POINTS;
  return { depth: level ? Number(level) * LEVEL_POINTS : indent, marker, isNumbered: /\d|\w[.)]/.test(marker) };
}
