import { cpSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { PDFDocument } from 'pdf-lib';
import { printTable } from '../quality/table.js';
import { prose, repeated } from './generated-site.js';
import { inScratch, measureSitemill, SHARED } from './measure.js';

const sampleOf = (type: string): string => join(SHARED, 'documents', `test.${type}`);

/** A real document in which one part's `pattern` is replaced by `content`. */
function refilled(type: string, part: string, pattern: RegExp, content: string): Uint8Array {
  const parts = unzipSync(readFileSync(sampleOf(type)));
  return zipSync({ ...parts, [part]: strToU8(strFromU8(parts[part]!).replace(pattern, content)) });
}

async function pdfOf(pages: number): Promise<Uint8Array> {
  const document = await PDFDocument.create();
  for (let page = 0; page < pages; page++) {
    const lines = repeated(45, (line) => `${prose(page * 45 + line, 14)}\n`);
    document.addPage().drawText(lines, { x: 50, y: 780, size: 10, lineHeight: 14 });
  }
  return document.save();
}

const cellsOf = (row: number): string[] => [String(row), prose(row, 2), prose(row, 6), `${row % 997}.50`, '2026-05-01'];
const csvOf = (rows: number): string => repeated(rows, (row) => `${cellsOf(row).join()}\n`);
const textOf = (paragraphs: number): string => repeated(paragraphs, (at) => `${prose(at, 80)}.\n\n`);
const sheetRow = (row: number): string =>
  `<row>${cellsOf(row)
    .map((cell) => `<c t="inlineStr"><is><t>${cell}</t></is></c>`)
    .join('')}</row>`;

const LARGE: Record<string, () => string | Uint8Array | Promise<Uint8Array>> = {
  '50,000 rows.csv': () => csvOf(50_000),
  '500,000 rows.csv': () => csvOf(500_000),
  '2,000,000 rows.csv': () => csvOf(2_000_000),
  '50,000 paragraphs.txt': () => textOf(50_000),
  '10,000 paragraphs.md': () => textOf(10_000),
  '100,000 rows.xlsx': () =>
    refilled('xlsx', 'xl/worksheets/sheet1.xml', /(?<=<sheetData>).*(?=<\/sheetData>)/s, repeated(100_000, sheetRow)),
  '10,000 paragraphs.docx': () =>
    refilled(
      'docx',
      'word/document.xml',
      /(?<=<w:body>)/,
      repeated(10_000, (at) => `<w:p><w:r><w:t>${prose(at, 80)}.</w:t></w:r></w:p>`),
    ),
  '500 pages.pdf': () => pdfOf(500),
};

/** Converts a small real file of each type, and large generated ones up to the limit of cells, with default options. */
export async function fileTypes(): Promise<void> {
  const rows: string[][] = [];
  // What converting the smallest file takes: Node, the thread and their code.
  let leastMb: number | undefined;
  const add = (name: string, save: (path: string) => void | Promise<void>): Promise<void> =>
    inScratch(async (folder) => {
      const path = join(folder, name);
      await save(path);
      const { seconds, peakMb } = await measureSitemill('convert', path, '--out', join(folder, 'out'));
      const megabytes = statSync(path).size / 2 ** 20;
      const aboveMb = peakMb - (leastMb ??= peakMb);
      const times = (mb: number): string => (megabytes < 1 ? '' : (mb / megabytes).toFixed(0));
      const memory = [peakMb, aboveMb].flatMap((mb) => [mb.toFixed(0), times(mb)]);
      rows.push([name, megabytes.toFixed(2), seconds.toFixed(2), ...memory]);
    });
  await add('small.csv', (path) => writeFileSync(path, csvOf(20)));
  for (const type of ['docx', 'xlsx', 'pptx', 'pdf'])
    await add(`small.${type}`, (path) => cpSync(sampleOf(type), path));
  for (const [name, contentOf] of Object.entries(LARGE))
    await add(name, async (path) => writeFileSync(path, await contentOf()));
  printTable(['File', 'MB', 'Seconds', 'Peak MB', 'Times its size', 'MB above small.csv', 'Times its size'], rows);
}
