import { collapseSpaces } from '../../convert/text/spaces.js';
import { counted, describeBrowserNeed, number } from '../report/wording.js';
import type { Diagnosis } from './diagnosis.js';
import type { Suggestion } from './suggestions.js';

const MAX_LISTED = 8;
const LONGEST_ERROR = 300;

export type Fact = readonly [label: string, lines: readonly string[]];

/** The findings in words, for the terminal and the page alike. */
export function describeDiagnosis(diagnosis: Diagnosis): Fact[] {
  const { page, redirects, httpStatus, words, browser, quality, next } = diagnosis;
  const counts = Object.entries({ 'as sent': words.sent, rendered: words.rendered, kept: words.kept });
  const inBrowser = (lines: string[]): string[] =>
    lines.length > 0 || words.rendered === undefined ? lines : ['none'];
  const facts: Fact[] = [
    ['Page', [httpStatus === undefined ? page : `${page} (HTTP ${httpStatus})`]],
    ['Redirects', redirects.map(({ url, status }) => `${status === 200 ? 'refresh or script' : status} from ${url}`)],
    ['robots.txt', [diagnosis.robots]],
    ['Result', [resultOf(diagnosis), ...new Set([...(quality?.reasons ?? []), ...(quality?.warnings ?? [])])]],
    ['Words', joined(counts.flatMap(([name, count]) => (count === undefined ? [] : `${number(count)} ${name}`)))],
    ['Dropped', joined(diagnosis.dropped.map(({ reason, words }) => `${number(words)} ${reason}`))],
    ['Browser', [describeBrowserNeed(browser)]],
    [
      'Content from',
      diagnosis.contentRequests.map(
        ({ request, share }) => `${request} (${Math.round(share * 100)}% of the added words)`,
      ),
    ],
    [
      'Console errors',
      inBrowser(diagnosis.consoleErrors.map((error) => collapseSpaces(error).slice(0, LONGEST_ERROR))),
    ],
    ['Failed requests', inBrowser(diagnosis.failedRequests.map(({ request, cause }) => `${request}: ${cause}`))],
    ['Frames left out', diagnosis.refusedFrames],
    ['Try next', [`${next.why}:`, next.command]],
  ];
  return facts.filter(([, lines]) => lines.length > 0).map(([label, lines]) => [label, firstLines(lines)]);
}

/** For the terminal, which has room for one command of each kind. */
export function describeSelectors({ selectors }: Diagnosis): Fact[] {
  if (!selectors) return [];
  const { content, kept, dropped } = selectors;
  const listed = (parts: readonly (Suggestion & { reason?: string })[], action: string): string[] => [
    ...parts.map((part) => `${part.selector}  (${describePart(part)})`),
    ...(parts[0] ? [`To ${action} the first:`, parts[0].command] : []),
  ];
  const facts: Fact[] = [
    ['Content is in', content ? [content] : []],
    ['Kept parts', listed(kept, 'drop')],
    ['Dropped parts', listed(dropped, 'keep')],
  ];
  return facts.filter(([, lines]) => lines.length > 0);
}

export function describePart({ words, reason, text }: Suggestion & { reason?: string }): string {
  return `${counted(words, 'word')}${reason ? `, ${reason}` : ''}: “${text}”`;
}

function resultOf({ status, reason, detail, quality }: Diagnosis): string {
  if (!quality) return `${status} (${reason}): ${detail}`;
  return `${quality.partial ? 'converted in part' : 'converted'}, grade ${quality.grade}`;
}

function joined(parts: readonly string[]): string[] {
  return parts.length > 0 ? [parts.join(', ')] : [];
}

function firstLines(lines: readonly string[]): readonly string[] {
  const rest = lines.length - MAX_LISTED;
  return rest > 1 ? [...lines.slice(0, MAX_LISTED), `and ${rest} more in debug.json`] : lines;
}
