import { oneLine } from '../export/markdown-text.js';
import { nameOf } from '../export/pages.js';
import { checkedRows } from '../export/rows.js';
import type { PageProblem } from '../../store/tally.js';
import { breakDown, breakdownRows, size, type SiteShare } from './breakdown.js';
import type { Figures } from './figures.js';
import { Findings, type FirstRows } from './findings.js';
import { aligned, columns, countList, describeFigures, number } from './wording.js';

const MAX_PROBLEMS = 10;

export interface ExportSummary extends Figures {
  readonly sites: readonly SiteShare[];
  /** How many URLs failed or were skipped, by reason. */
  readonly reasons: Readonly<Record<'failed' | 'skipped', Record<string, number>>>;
  /** The first failures, and then the worst pages. */
  readonly problems: readonly PageProblem[];
}

export async function summarise(root: string): Promise<ExportSummary> {
  const findings = new Findings();
  const sites = await breakDown(async (breakdown) => {
    for await (const row of checkedRows(root)) {
      findings.add(row);
      breakdown.addRow(row, root);
    }
  });
  const { figures, failed, skipped, doubtful } = findings;
  const counts = (byReason: Map<string, FirstRows>): Record<string, number> =>
    Object.fromEntries([...byReason].map(([reason, { count }]) => [reason, count]));
  const problems = [
    ...[...failed].flatMap(([reason, { rows }]) =>
      rows.map((row) => ({ page: nameOf(row), reason, detail: row.detail ?? '' })),
    ),
    ...doubtful.rows.map((row) => {
      const { grade, partial, warnings, reasons } = row.quality!;
      return { page: nameOf(row), reason: `grade ${grade}`, detail: (partial ? warnings : reasons).join('; ') };
    }),
  ];
  const reasons = { failed: counts(failed), skipped: counts(skipped) };
  return { ...figures, sites, reasons, problems: problems.slice(0, MAX_PROBLEMS) };
}

export function describeSummary(summary: ExportSummary, html: string | undefined): string {
  const { reasons, problems } = summary;
  const more = { Failed: countList(reasons.failed), Skipped: countList(reasons.skipped), Report: html ?? '' };
  const folders = breakdownRows(summary.sites).map(({ name, level, pages, bytes }) => [
    '  '.repeat(level) + oneLine(name),
    number(pages),
    size(bytes),
  ]);
  return [
    aligned([...describeFigures(summary), ...Object.entries(more).filter(([, text]) => text)]),
    ...(folders.length > 0 ? [`\n${columns([['Folder', 'Pages', 'Size'], ...folders])}`] : []),
    ...(problems.length > 0 ? ['\nLook first at:'] : []),
    ...problems.map(({ page, reason, detail }) => `  ${oneLine(`${page} (${reason}): ${detail}`)}`),
  ].join('\n');
}
