import { join } from 'node:path';
import type { Tally } from '../../store/tally.js';
import { collapseSpaces } from '../../convert/text/spaces.js';
import { countList, number } from '../../outputs/report/wording.js';
import { counted } from './terminal.js';

/** Where the files are, what changed and what needs a look. */
export function describeTally(tally: Tally, others = 'Other URLs', aboutOthers: readonly string[] = []): string[] {
  const { out, run, pages, grades, problems, failed, partial } = tally;
  const { added, changed, removed, reconverted, unchanged, duplicates, rendered, redirected, skipped, broken } = tally;
  const graded = { 'graded A': grades.A, 'graded B': grades.B, 'graded C': grades.C };
  const rows = {
    Changes: run > 1 ? countList({ added, changed, removed, reconverted, unchanged }) : '',
    Pages: countList({ ...graded, duplicate: duplicates, rendered }),
    [others]: [countList({ redirected, skipped, broken }), ...aboutOthers].join('\n'),
    'Needs a look': countList({ failed, partial }),
  };
  const unlisted = failed + partial - problems.length;
  return [
    `${counted(pages, 'page')} in ${join(out, 'pages')}`,
    ...Object.entries(rows).flatMap(([label, text]) => (text ? `${`${label}:`.padEnd(14)}${text}` : [])),
    ...problems.map(({ page, detail }) => `  ${page}: ${collapseSpaces(detail)}`),
    ...(unlisted > 0 ? [`  and ${number(unlisted)} more`] : []),
    `${'Report:'.padEnd(14)}${join(out, 'report.md')}`,
  ];
}
