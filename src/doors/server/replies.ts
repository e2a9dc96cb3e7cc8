import type { OutgoingHttpHeaders } from 'node:http';
import { formatPage } from '../../files/formats.js';
import { pageOf, type ConvertedPage } from '../../files/page.js';
import type { Problem } from '../../model.js';
import type { PageOutcome } from '../../visit/tasks.js';
import type { Outcome } from '../../visit/types.js';

/** Any other problem is the site's, and so a 502. */
const STATUS_FOR: Partial<Record<Problem['reason'], number>> = {
  robots: 403,
  'private-address': 403,
  'not-found': 404,
  'not-found-view': 404,
  gone: 410,
  'unsupported-type': 415,
  empty: 422,
  'no-browser': 501,
  timeout: 504,
};

export interface Reply {
  readonly status: number;
  readonly headers: OutgoingHttpHeaders;
  readonly body: string;
}

export interface Refusal {
  readonly status: number;
  readonly reason: string;
  readonly detail: string;
  /** What the site answered. */
  readonly httpStatus?: number;
  readonly headers?: OutgoingHttpHeaders;
}

export async function pageReply(outcome: Outcome & PageOutcome, asJson: boolean): Promise<Reply> {
  if (outcome.kind !== 'converted')
    return refusalReply({ ...outcome, status: STATUS_FOR[outcome.reason] ?? 502 }, asJson);
  const { grade, partial } = outcome.conversion.quality;
  const headers = {
    ...typed(asJson, 'text/markdown'),
    'x-sitemill-grade': grade,
    'x-sitemill-partial': String(partial),
  };
  const page = pageOf(outcome.task, outcome) as ConvertedPage;
  return { status: 200, headers, body: await formatPage(page, asJson ? 'json' : 'markdown') };
}

export function refusalReply({ status, reason, detail, httpStatus, headers }: Refusal, asJson: boolean): Reply {
  const body = asJson ? JSON.stringify({ reason, detail, http_status: httpStatus }) : `${reason}: ${detail}`;
  return { status, headers: { ...typed(asJson, 'text/plain'), ...headers }, body: `${body}\n` };
}

function typed(asJson: boolean, otherwise: string): OutgoingHttpHeaders {
  return {
    'content-type': `${asJson ? 'application/json' : otherwise}; charset=utf-8`,
    'x-content-type-options': 'nosniff',
    'cache-control': 'no-store',
  };
}
