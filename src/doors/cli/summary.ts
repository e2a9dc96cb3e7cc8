import { join } from 'node:path';
import type { CrawlSummary } from '../../crawl/types.js';
import type { PageProblem, Tally } from '../../store/tally.js';
import { collapseSpaces } from '../../convert/text/spaces.js';
import { counted, countList, number } from '../../outputs/report/wording.js';

const MAX_NEW_PROBLEMS = 5;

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
  return [
    `${counted(pages, 'page')} in ${join(out, 'pages')}`,
    ...Object.entries(rows).flatMap(([label, text]) => (text ? `${`${label}:`.padEnd(14)}${text}` : [])),
    ...problemLines(problems, failed + partial),
    `${'Report:'.padEnd(14)}${join(out, 'report.md')}`,
  ];
}

/** Nothing after a first run, where all is new, or after one with no problem. */
export function describeNewProblems({ run, problems, newProblems, newProblemCount }: CrawlSummary): string[] {
  if (run === 1 || problems.length + newProblemCount === 0) return [];
  const listed = problemLines(newProblems.slice(0, MAX_NEW_PROBLEMS), newProblemCount);
  return [`New problems: ${newProblemCount > 0 ? number(newProblemCount) : 'none'}`, ...listed];
}

function problemLines(problems: readonly PageProblem[], count: number): string[] {
  const lines = problems.map(({ page, detail }) => `  ${page}: ${collapseSpaces(detail)}`);
  return count > lines.length ? [...lines, `  and ${number(count - lines.length)} more`] : lines;
}
