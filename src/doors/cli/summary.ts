import { join } from 'node:path';
import type { Tally } from '../../store/tally.js';
import { collapseSpaces } from '../../convert/text/spaces.js';
import { counted } from './terminal.js';

/** Where the files are, what changed and what needs a look. */
export function describeTally(tally: Tally, others = 'Other URLs', aboutOthers: readonly string[] = []): string[] {
  const { out, run, pages, grades, problems, failed, partial } = tally;
  const list = (counts: Record<string, number>): string =>
    Object.entries(counts)
      .flatMap(([label, count]) => (count > 0 ? `${count.toLocaleString('en')} ${label}` : []))
      .join(', ');
  const { added, changed, removed, reconverted, unchanged, duplicates, rendered, redirected, skipped, broken } = tally;
  const rows = {
    Changes: run > 1 ? list({ added, changed, removed, reconverted, unchanged }) : '',
    Pages: list({ 'graded A': grades.A, 'graded B': grades.B, 'graded C': grades.C, duplicate: duplicates, rendered }),
    [others]: [list({ redirected, skipped, broken }), ...aboutOthers].join('\n'),
    'Needs a look': list({ failed, partial }),
  };
  const unlisted = failed + partial - problems.length;
  return [
    `${counted(pages, 'page')} in ${join(out, 'pages')}`,
    ...Object.entries(rows).flatMap(([label, text]) => (text ? `${`${label}:`.padEnd(14)}${text}` : [])),
    ...problems.map(({ page, detail }) => `  ${page}: ${collapseSpaces(detail)}`),
    ...(unlisted > 0 ? [`  and ${unlisted.toLocaleString('en')} more`] : []),
    `${'Report:'.padEnd(14)}${join(out, 'report.md')}`,
  ];
}
