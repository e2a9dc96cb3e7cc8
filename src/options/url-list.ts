import Papa from 'papaparse';
import { messageOf, SitemillError } from '../errors.js';
import { parseTypedUrl } from './parse.js';

const DELIMITERS = ['\t', ';', ',', '|'];
const WITH_SCHEME = /^https?:\/\//i;
const BARE_HOST = /^(localhost|\d+(\.\d+){3}|([\p{L}\d-]+\.)+\p{L}{2,})(:\d+)?([/?#]|$)/u;
const URL_COLUMN = /^(url|address|loc|link)s?$/i;

interface Row {
  readonly line: number;
  readonly cells: readonly string[];
}

const isUrl = (cell = ''): boolean => WITH_SCHEME.test(cell) || BARE_HOST.test(cell);
const hasUrl = ({ cells }: Row): boolean => cells.some(isUrl);

/** Reads URLs that stand one a line, or in a column of a CSV. `name` is for errors, which never quote a line. */
export function parseUrlList(text: string, name: string): URL[] {
  const refuse = (cause: string): never => {
    throw new SitemillError('usage', `Cannot use the URL list ${name}: ${cause}.`);
  };
  if (/^\s*<(\?xml|urlset|sitemapindex)/.test(text)) refuse("it is XML. Give a sitemap's URL to --sitemap");
  const rows = tableIn(text, refuse) ?? linesOf(text);
  const first = rows.findIndex(hasUrl);
  if (first < 0) refuse('it holds no URL. Write one on each line, such as https://example.com/page');
  const column = columnOf(rows[first - 1], rows.slice(first), refuse);
  // Above the first URL may stand a title and a header, but no URL that was mistyped.
  const isMeant = ({ cells }: Row, index: number): boolean =>
    index >= first ? Boolean(cells[column]) : /^\/|:\/\//.test(cells[column] ?? '');
  return rows.filter(isMeant).map(({ line, cells }) => {
    const cell = cells[column]!;
    if (!isUrl(cell)) refuse(`line ${line} is not a whole http or https URL. Begin it with # to leave it out`);
    try {
      return parseTypedUrl(cell);
    } catch (error) {
      return refuse(`line ${line}: ${messageOf(error).split('. ')[0]}`);
    }
  });
}

/** A list may have been pasted from notes, with bullets, brackets and remarks. */
function linesOf(text: string): Row[] {
  return rowsOf(
    text.split('\n').map((line) => [
      line
        .replace(/\s+#(\s.*)?$/, '')
        .trim()
        .replace(/^([-*•]|\d+[.)])\s+/, '')
        .replace(/^(?:"(.*)"|'(.*)'|<(.*)>)$/, '$1$2$3'),
    ]),
  );
}

function rowsOf(table: readonly string[][]): Row[] {
  let next = 1;
  return table.flatMap((raw) => {
    const line = next;
    next += raw.join('').split('\n').length;
    const cells = raw.map((cell) => cell.replace(/[\u200b\ufeff]/g, '').trim());
    const isRemark = /^(#|\/\/|```)/.test(cells[0]!) && (cells[0] !== '#' || cells.length === 1);
    return isRemark || !cells.some(Boolean) ? [] : { line, cells };
  });
}

/** A URL may hold commas and semicolons too, so a delimiter has to show itself somewhere else. */
function tableIn(text: string, refuse: (cause: string) => never): Row[] | undefined {
  let doubtful: string | undefined;
  for (const delimiter of DELIMITERS.filter((mark) => text.includes(mark))) {
    const remarkless = text.replace(/\s+# .*/g, (remark) => (/["\t\n]/.test(remark) ? remark : ''));
    const rows = rowsOf(Papa.parse<string[]>(remarkless, { delimiter, newline: '\n' }).data);
    const data = rows.filter(hasUrl);
    const split = data.filter(({ cells }) => cells.length > 1);
    const header = rows[rows.findIndex(hasUrl) - 1];
    const isPlainCell = (cell: string): boolean => cell === '' || /\s/.test(cell) || WITH_SCHEME.test(cell);
    const isEvident = ({ cells }: Row): boolean => !isUrl(cells[0]) || cells.slice(1).some(isPlainCell);
    if (split.length === 0) continue;
    if (delimiter === '\t' || (header && header.cells.length >= split[0]!.cells.length)) return rows;
    if (split.length < data.length) continue;
    if (split.some(isEvident)) return rows;
    if (data.length > 1) doubtful ??= delimiter;
  }
  if (doubtful && !linesOf(text).some((row) => URL_COLUMN.test(row.cells[0]!)))
    refuse(
      `each line has a "${doubtful}", which may begin another column. Add a header line, such as "url" or "url${doubtful}title"`,
    );
  return undefined;
}

function columnOf(header: Row | undefined, data: readonly Row[], refuse: (cause: string) => never): number {
  const named = header?.cells.findIndex((cell) => URL_COLUMN.test(cell)) ?? -1;
  const columnsWith = (form: RegExp): number[] => {
    const counts: number[] = [];
    for (const { cells } of data)
      cells.forEach((cell, at) => (counts[at] = (counts[at] ?? 0) + Number(form.test(cell))));
    return counts.flatMap((count, at) => (count * 2 > Math.max(...counts) ? at : []));
  };
  if (named >= 0 && data.some(({ cells }) => isUrl(cells[named]))) return named;
  const [columns = [0]] = [WITH_SCHEME, BARE_HOST].map(columnsWith).filter((found) => found.length > 0);
  if (columns.length > 1)
    refuse(`columns ${columns.map((at) => at + 1).join(' and ')} hold URLs. Name the right one "url" in a header line`);
  return columns[0]!;
}
