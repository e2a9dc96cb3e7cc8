import { gathered, type DocumentContent, type Piece, type SaveImage } from '../content.js';
import { layOut } from '../grid.js';
import { escapeHtml, flowHtml, linesHtml } from '../markup.js';
import { shapeHtml, shapesOf } from './drawing.js';
import { builtInFormat } from './number-format.js';
import { OfficePackage, type Part } from './package.js';
import { readSheet, stringOf, type Workbook } from './sheet.js';
import { child, descendants, isOn, prefixed } from './xml.js';

/** Excel's word to its older versions, before the text of a threaded comment. */
const THREAD_NOTICE = /^\[Threaded comment\].*?\nComment:\s*/s;

/** Each sheet becomes a section: its cells, then its charts and pictures, then its comments. */
export async function readXlsx(bytes: Uint8Array, saveImage?: SaveImage): Promise<DocumentContent> {
  const file = await OfficePackage.open(bytes, saveImage);
  const main = await file.part(await file.mainName('xl/workbook.xml'));
  const workbook: Workbook = {
    strings: await stringsOf(main, file),
    formats: formatsOf(await file.related(main, 'styles')),
    countsFrom1904: isOn(child(main.xml, 'workbook', 'workbookPr')?.attributes.date1904),
  };

  const parts: Iterable<Piece>[] = [];
  for (const entry of descendants(main.xml, 'sheet')) {
    const { name = '', state = 'visible' } = entry.attributes;
    const partName = main.relations.get(prefixed(entry, 'id'))?.target;
    if (!partName) continue;
    if (state === 'veryHidden') {
      file.warn('Sheets that only a macro can show are left out', false);
      continue;
    }
    const { part, grid, uncalculated, hasHiddenCells } = await readSheet(file, partName, workbook);
    if (hasHiddenCells) file.warn(`Sheet "${name}" has hidden rows or columns, which are included`, false);
    if (uncalculated > 0)
      file.warn(`Sheet "${name}" was saved without the results of ${uncalculated} of its formulas`, true);
    const extras = (await drawingsHtml(part, file)) + commentsHtml(await file.related(part, 'comments'));
    const heading = `<h2>${escapeHtml(name)}${state === 'visible' ? '' : ' (hidden)'}</h2>`;
    if (grid.length > 0 || extras) parts.push([{ html: heading }], layOut(grid), [{ html: extras }]);
  }
  return file.content(gathered(inTurn(parts)));
}

function* inTurn(parts: readonly Iterable<Piece>[]): Generator<Piece> {
  for (const part of parts) yield* part;
}

async function stringsOf(main: Part, file: OfficePackage): Promise<string[]> {
  const strings: string[] = [];
  await file.related(main, 'sharedStrings', (item) => item.name === 'si' && strings.push(stringOf(item)) > 0);
  return strings;
}

/** The number format of each cell style. */
function formatsOf(styles: Part | undefined): (string | undefined)[] {
  const sheet = child(styles?.xml, 'styleSheet');
  const custom = new Map(child(sheet, 'numFmts')?.children.map(({ attributes: a }) => [a.numFmtId, a.formatCode]));
  const ids = child(sheet, 'cellXfs')?.children.map(({ attributes }) => attributes.numFmtId ?? '0') ?? [];
  return ids.map((id) => custom.get(id) ?? builtInFormat(Number(id)));
}

async function drawingsHtml(sheet: Part, file: OfficePackage): Promise<string> {
  const drawing = await file.related(sheet, 'drawing');
  if (!drawing) return '';
  let html = '';
  for (const shape of shapesOf(drawing.xml, file)) {
    file.missEquations(shape);
    html += await shapeHtml(shape, drawing, file);
  }
  return html;
}

function commentsHtml(comments: Part | undefined): string {
  const items = descendants(comments?.xml, 'comment').map((comment) => ({
    html: linesHtml(`${comment.attributes.ref}: ${stringOf(child(comment, 'text')).replace(THREAD_NOTICE, '')}`),
    list: { ordered: false, depth: 0 },
  }));
  return items.length > 0 ? `<h3>Comments</h3>${flowHtml(items)}` : '';
}
