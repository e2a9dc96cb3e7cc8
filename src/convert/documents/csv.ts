import Papa from 'papaparse';
import { gathered, type DocumentContent } from './content.js';
import { layOut } from './grid.js';
import { Grid } from './packed-grid.js';

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE_ROWS = 50;
/** The fast mode splits the whole text into lines first. */
const PARSING = { newline: '\n', fastMode: false } as const;
/** Excel's way of naming the delimiter, on a line before the data. */
const DELIMITER_HINT = /^"?sep=(.)"?\n/i;

/** Every value stays as it is written: nothing is read as a number or a date. */
export function readCsv(text: string, usualDelimiter: ',' | '\t'): DocumentContent {
  const lines = unfenced(text.replace(/\r\n?/g, '\n'));
  const hint = DELIMITER_HINT.exec(lines);
  const body = lines.slice(hint?.[0].length);
  const grid = gridOf(body, hint?.[1] ?? delimiterOf(body, usualDelimiter));
  return { pieces: gathered(layOut(grid)), metadata: {}, warnings: [] };
}

/** A table that was copied from a chat or a README may still stand in its code fence. */
function unfenced(text: string): string {
  const opening = /^\s*```\w* *\n/.exec(text)?.[0];
  return opening && text.trimEnd().endsWith('\n```') ? text.trimEnd().slice(opening.length, -'```'.length) : text;
}

/** A value such as `"Big" box` swallows the rows after it. Where the lines are even without quoting, its marks are text. */
function gridOf(text: string, delimiter: string): Grid {
  const quoted = parse(text, { delimiter });
  const unclosed = quoted.faults.get('MissingQuotes');
  if (quoted.faults.has('InvalidQuotes')) {
    const plain = parse(text, { delimiter, fastMode: true });
    if (plain.isEven && (unclosed !== undefined || plain.rows > quoted.rows)) return plain.grid;
  }
  if (unclosed !== undefined) throw new Error(`A quotation mark in row ${unclosed + 1} is never closed`);
  return quoted.grid;
}

interface Parsed {
  readonly grid: Grid;
  /** The first row with each kind of fault. */
  readonly faults: Map<string, number>;
  rows: number;
  isEven: boolean;
}

function parse(text: string, config: { delimiter: string; fastMode?: true }): Parsed {
  const parsed: Parsed = { grid: new Grid(), faults: new Map(), rows: 0, isEven: true };
  let width: number | undefined;
  const step = ({ data: values, errors }: Papa.ParseStepResult<string[]>): void => {
    const index = parsed.rows++;
    const isFilled = parsed.grid.add(index, values);
    width ??= values.length;
    parsed.isEven &&= values.length === width || !isFilled;
    for (const { code } of errors) if (!parsed.faults.has(code)) parsed.faults.set(code, index);
  };
  Papa.parse<string[]>(text, { ...PARSING, ...config, step });
  return parsed;
}

/** The delimiter that gives the most rows one width. The parser's own guess is misled by titles and decimal commas. */
function delimiterOf(text: string, usual: string): string {
  const score = (delimiter: string): number => {
    const rowsByWidth = new Map<number, number>();
    const { data } = Papa.parse<string[]>(text, { ...PARSING, delimiter, preview: SAMPLE_ROWS });
    for (const { length } of data) if (length > 1) rowsByWidth.set(length, (rowsByWidth.get(length) ?? 0) + 1);
    const rows = Math.max(0, ...rowsByWidth.values());
    // In a list of one column, a few values may hold a delimiter by chance.
    return delimiter === usual || rows * 2 > data.filter((row) => row.join('')).length ? rows : 0;
  };
  return DELIMITERS.reduce((best, delimiter) => (score(delimiter) > score(best) ? delimiter : best), usual);
}
