import { posix } from 'node:path';
import { escapeHtml, flowHtml, imageHtml, tableHtml } from '../markup.js';
import { chartHtml } from './chart.js';
import { textBodyHtml } from './drawing-text.js';
import type { OfficePackage, Part } from './package.js';
import { child, children, descendants, isOn, prefixed, runText, type Xml } from './xml.js';

/** Whether a shape, a group or the frame of a drawing in a text is switched off. */
export function isHiddenShape(shape: Xml): boolean {
  const properties = child(shape, 'docPr') ?? child(shape.children[0], 'cNvPr');
  // A sheet's check boxes and buttons are marked so too, and are drawn from another part.
  return isOn(properties?.attributes.hidden) && descendants(properties, 'compatExt').length === 0;
}

/**
 * The text shapes, pictures and frames under `root` in reading order, out of their groups.
 * @param file Is warned of the hidden ones, which are left out.
 */
export function shapesOf(root: Xml | undefined, file?: OfficePackage): Xml[] {
  const partsOf = (parent: Xml | undefined): Xml[] =>
    descendants(parent, 'sp', 'pic', 'graphicFrame', 'grpSp', 'AlternateContent').reverse();
  const shapes: Xml[] = [];
  const pending = partsOf(root);
  for (let shape = pending.pop(); shape; shape = pending.pop()) {
    if (isHiddenShape(shape)) file?.warn('Hidden shapes are left out', false);
    else if (shape.name === 'grpSp') for (const part of partsOf(shape)) pending.push(part);
    else if (shape.name === 'AlternateContent') for (const part of partsOf(shape.children[0])) pending.push(part);
    else shapes.push(shape);
  }
  return shapes;
}

export async function shapeHtml(shape: Xml, part: Part, file: OfficePackage, isBulleted = false): Promise<string> {
  if (shape.name === 'sp') return textBodyHtml(child(shape, 'txBody'), part, isBulleted);
  return shape.name === 'pic' ? pictureHtml(shape, part, file) : graphicHtml(shape, part, file);
}

async function pictureHtml(picture: Xml, part: Part, file: OfficePackage): Promise<string> {
  const { descr, title } = descendants(picture, 'cNvPr')[0]?.attributes ?? {};
  const name = part.relations.get(prefixed(descendants(picture, 'blip')[0], 'embed'))?.target;
  const src =
    name && file.archive.has(name) ? file.saveImage?.(await file.archive.read(name), posix.extname(name).slice(1)) : '';
  return `<p>${imageHtml(src, descr || title || '')}</p>`;
}

/** A table, a chart or a SmartArt diagram. */
export async function graphicHtml(frame: Xml, part: Part, file: OfficePackage): Promise<string> {
  const [graphic] = descendants(frame, 'tbl', 'chart', 'relIds', 'slicer', 'timeslicer');
  // A filter's buttons are controls, not content.
  if (graphic?.name.endsWith('slicer')) return '';
  if (graphic?.name === 'tbl') return drawnTableHtml(graphic, part);
  const relation = part.relations.get(prefixed(graphic, 'id') ?? prefixed(graphic, 'dm'));
  if (!relation || !file.archive.has(relation.target) || relation.kind === 'chartEx') {
    const name = descendants(frame, 'cNvPr', 'docPr')[0]?.attributes.name;
    file.warn(`The embedded object ${name ? `"${name}" ` : ''}is missing`, true);
    return '';
  }
  const { xml } = await file.part(relation.target);
  return graphic?.name === 'chart' ? chartHtml(xml) : diagramHtml(xml);
}

function drawnTableHtml(table: Xml, part: Part): string {
  const rows = children(table, 'tr').map((row) =>
    children(row, 'tc')
      .filter(({ attributes }) => !isOn(attributes.hMerge) && !isOn(attributes.vMerge))
      .map((cell) => ({
        html: textBodyHtml(child(cell, 'txBody'), part),
        columns: Number(cell.attributes.gridSpan ?? 1),
        rows: Number(cell.attributes.rowSpan ?? 1),
      })),
  );
  return tableHtml(rows);
}

function diagramHtml(data: Xml): string {
  const labels = descendants(data, 'pt').map((point) => descendants(point, 'p').map(runText).join(' ').trim());
  return flowHtml(
    labels.filter(Boolean).map((text) => ({ html: escapeHtml(text), list: { ordered: false, depth: 0 } })),
  );
}
