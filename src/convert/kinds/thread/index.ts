import { partsOf, type Part } from '../parts.js';
import type { Evidence, Reading } from '../reading.js';
import { claimsOf } from './claims.js';
import { readComments } from './comments.js';
import { glanceAt } from './glance.js';
import { marksOf, type Marks } from './marks.js';
import { readThread } from './thread.js';

/** Reads a thread, or the comments under a page of another kind. */
export function readPosts(evidence: Evidence): Reading | undefined {
  const { page, selection, metadata } = evidence;
  const claims = claimsOf(evidence);
  const { mayBeThread, mayHaveComments } = glanceAt(evidence, claims);
  if (!mayBeThread && !mayHaveComments) return undefined;
  const parts = partsOf(selection);
  const known = new Map<Part, Marks>();
  const marksIn = (scope: Part): Marks =>
    known.get(scope) ?? known.set(scope, marksOf(parts, scope, metadata.language)).get(scope)!;
  const survey = { evidence, claims, selection, all: parts.all, marksIn, url: page.url, baseUrl: page.baseUrl };
  return (mayBeThread ? readThread(survey) : undefined) ?? (mayHaveComments ? readComments(survey) : undefined);
}
