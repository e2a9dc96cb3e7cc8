import type { Hop } from '../visit/fetch/follow.js';
import type { PageRecord, Verdict } from '../store/record.js';
import type { NoPage, Outcome } from '../visit/types.js';
import { isPermanent } from '../visit/visit.js';

/** What becomes of a URL that gave no new content. Only a `departure` can ever take its file away. */
export type Judgement = Verdict & { readonly departure?: Verdict };

const SIGN_IN_PAGE = {
  status: 'skipped',
  reason: 'sign-in-page',
  detail: 'it shows or leads to a sign-in or sign-up form; `sitemill login` and --cookies give access',
} as const;

export function noPageVerdict(noPage: NoPage, previous: PageRecord | undefined, isSignInSkipped: boolean): Judgement {
  const { httpStatus } = noPage;
  const verdict = { status: noPage.kind, reason: noPage.reason, detail: noPage.detail, httpStatus };
  if (!previous?.page)
    return noPage.reason === 'login-wall' && isSignInSkipped ? { ...SIGN_IN_PAGE, httpStatus } : verdict;
  if (noPage.reason === 'not-found' || noPage.reason === 'gone') return departing({ ...verdict, status: 'removed' });
  if (httpStatus === 206) return { ...verdict, reason: 'change-held' };
  // The server answered, and what it sent cannot stand in for the page that we have.
  return httpStatus === undefined ? verdict : { ...verdict, status: 'failed' };
}

/** A server in trouble may show its "not found" page for pages that it has, so only the user can confirm such a removal. */
export function notFoundVerdict(
  { reason, detail, httpStatus }: NoPage,
  previous: PageRecord | undefined,
  isConfirmed: boolean,
): Judgement {
  if (!previous?.page) return { status: 'broken', reason, detail, httpStatus };
  if (isConfirmed) return departing({ status: 'removed', reason, detail, httpStatus });
  return { status: 'failed', reason: 'change-held', detail: `${detail}; --confirm-changes removes it`, httpStatus };
}

export function redirectVerdict(
  hop: Hop,
  to: string,
  end: Outcome,
  previous: PageRecord | undefined,
  isSignInSkipped: boolean,
): Judgement {
  const httpStatus = hop.status;
  if (end.kind === 'failed' && end.reason === 'login-wall') {
    if (!previous?.page && isSignInSkipped) return { ...SIGN_IN_PAGE, httpStatus };
    return { status: 'failed', reason: end.reason, detail: end.detail, httpStatus };
  }
  const way = hop.status === 200 ? 'the page sends its reader' : `HTTP ${hop.status}`;
  const arrives = end.kind === 'converted' ? !end.isUnfilledShell : end.kind === 'unchanged' || end.kind === 'known';
  const detail = `${way} to ${to}${'detail' in end ? `: ${end.detail}` : ''}`;
  const reason = isPermanent(hop) ? 'moved' : 'temporary-redirect';
  const verdict = { status: 'redirected', reason, detail, httpStatus, redirectTo: to } as const;
  if (!previous?.page) return verdict;
  // A move to a page that cannot be had just now would lose the content, so it waits for a later run.
  const losesContent =
    end.kind === 'failed' ||
    (end.kind === 'converted' ? end.isUnfilledShell : 'reason' in end && end.reason === 'empty');
  if (isPermanent(hop) && !losesContent) return departing(verdict);
  return arrives ? verdict : { ...verdict, status: 'failed', reason: 'redirect-failed' };
}

function departing(departure: Verdict): Judgement {
  const { detail, httpStatus } = departure;
  return {
    status: 'failed',
    reason: 'removal-held',
    detail: `${detail}; its removal waits for the end of the run`,
    httpStatus,
    departure,
  };
}
