import type { Figures } from './figures.js';

export const GRADE_MEANINGS = { A: 'trust it', B: 'look at it', C: 'content is probably missing' };

/** With commas between thousands. Loading a locale for that would take longer than writing a small report. */
export function number(count: number): string {
  return String(count).replace(/(?<!\.\d*)\B(?=(?:\d{3})+\b)/g, ',');
}

export function counted(count: number, noun: string): string {
  return `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Never rounds a loss up to 100%. */
export function percent(share: number | null): string {
  if (share === null) return 'no text';
  return `${Math.min(Math.round(share * 1e4), share < 1 ? 9999 : Infinity) / 100}%`;
}

/** "3 added, 1 removed", without the counts that are zero. */
export function countList(counts: Readonly<Record<string, number>>): string {
  return Object.entries(counts)
    .flatMap(([label, count]) => (count > 0 ? `${number(count)} ${label}` : []))
    .join(', ');
}

export function describeBrowserNeed({ needed, why }: { needed?: boolean; why: string }): string {
  return `${needed === undefined ? 'not known' : needed ? 'needed' : 'not needed'}: ${why}`;
}

/** The figures in words, as every form of the report shows them. */
export function describeFigures(figures: Figures): [label: string, text: string][] {
  const { pages, grades, partial, duplicates, rendered, recall, kept, noise, lossy, tokens } = figures;
  const { redirected, skipped, broken, removed, failed } = figures.statuses;
  const ofWhich = countList({ duplicate: duplicates, rendered });
  const losses = lossy > 0 ? `${counted(lossy, 'page')} lost some` : 'no page lost any';
  const rows = {
    Pages: `${number(pages)}${ofWhich && ` (${ofWhich})`}`,
    Grades: (['A', 'B', 'C'] as const)
      .map((grade) => `${number(grades[grade])} ${grade} (${GRADE_MEANINGS[grade]})`)
      .join(', '),
    Incomplete: countList({ failed, partial }),
    Recall: recall !== null && `${percent(recall)} of the chosen words reached the Markdown; ${losses}`,
    Kept: kept !== null && `${percent(kept)} of the visible words were chosen as content`,
    Noise: noise !== null && `${percent(noise)} of the Markdown's words are not in the source`,
    Tokens: describeTokens(tokens, pages),
    'Not exported': countList({ redirected, skipped, broken, removed }),
  };
  return Object.entries(rows).filter((row): row is [string, string] => Boolean(row[1]));
}

function describeTokens(tokens: Figures['tokens'], pages: number): string {
  if (!tokens) return 'not counted; --count-tokens counts them';
  const saved = tokens.html > tokens.markdown ? `, ${percent(1 - tokens.markdown / tokens.html)} saved` : '';
  const sample = tokens.pages < pages ? ` (counted on ${number(tokens.pages)} of the pages)` : '';
  return `${number(tokens.html)} of HTML became ${number(tokens.markdown)} of Markdown${saved}${sample}`;
}

/** Labels and texts in two columns, for a terminal. */
export function aligned(rows: readonly (readonly [label: string, text: string])[]): string {
  const width = Math.max(...rows.map(([label]) => label.length)) + 2;
  return rows.map(([label, text]) => `${label}:`.padEnd(width) + text).join('\n');
}

/** A table for a terminal: names, and then figures set to the right. */
export function columns(rows: readonly (readonly string[])[]): string {
  const widths = rows[0]!.map((_, at) => Math.max(...rows.map((row) => row[at]!.length)));
  const padded = (cell: string, at: number): string => (at ? cell.padStart(widths[at]!) : cell.padEnd(widths[at]!));
  return rows.map((row) => row.map(padded).join('  ')).join('\n');
}
