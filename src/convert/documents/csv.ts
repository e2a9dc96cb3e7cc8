import Papa from 'papaparse';
import type { DocumentContent } from './content.js';
import { gridHtml, type GridRow } from './grid.js';
import { linesHtml } from './markup.js';

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE_ROWS = 50;
/** Excel's way of naming the delimiter, on a line before the data. */
const DELIMITER_HINT = /^"?sep=(.)"?\n/i;

/** Every value stays as it is written: nothing is read as a number or a date. */
export function readCsv(text: string, usualDelimiter: ',' | '\t'): DocumentContent {
  const lines = text.replace(/\r\n?/g, '\n');
  const hint = DELIMITER_HINT.exec(lines);
  const body = lines.slice(hint?.[0].length);
  const rows = valuesOf(body, hint?.[1] ?? delimiterOf(body, usualDelimiter)).flatMap((values, index): GridRow[] => {
    const cells = values.flatMap((value, column) => (/\S/.test(value) ? { html: linesHtml(value), column } : []));
    return cells.length > 0 ? [{ index, cells }] : [];
  });
  return { html: gridHtml(rows), metadata: {}, warnings: [] };
}

/** A value such as `"Big" box` swallows the rows after it. Where the lines are even without quoting, its marks are text. */
function valuesOf(text: string, delimiter: string): string[][] {
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: '\n' });
  const unclosed = errors.find(({ code }) => code === 'MissingQuotes');
  if (errors.some(({ code }) => code === 'InvalidQuotes')) {
    const rows = text.split('\n').map((line) => line.split(delimiter));
    const isEven = rows.every((row) => row.length === rows[0]!.length || row.join('').trim() === '');
    if (isEven && (unclosed || rows.length > data.length)) return rows;
  }
  if (unclosed) throw new Error(`A quotation mark in row ${(unclosed.row ?? 0) + 1} is never closed`);
  return data;
}

/** The delimiter that gives the most rows one width. The parser's own guess is misled by titles and decimal commas. */
function delimiterOf(text: string, usual: string): string {
  const score = (delimiter: string): number => {
    const rowsByWidth = new Map<number, number>();
    const { data } = Papa.parse<string[]>(text, { delimiter, newline: '\n', preview: SAMPLE_ROWS });
    for (const { length } of data) if (length > 1) rowsByWidth.set(length, (rowsByWidth.get(length) ?? 0) + 1);
    const rows = Math.max(0, ...rowsByWidth.values());
    // In a list of one column, a few values may hold a delimiter by chance.
    return delimiter === usual || rows * 2 > data.filter((row) => row.join('')).length ? rows : 0;
  };
  return DELIMITERS.reduce((best, delimiter) => (score(delimiter) > score(best) ? delimiter : best), usual);
}
