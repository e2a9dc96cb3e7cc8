import { folderDepthOf } from './traps.js';
import type { PageRecord } from '../../store/record.js';
import type { Records } from '../../store/records.js';

/** One folder down, the same bytes may be an honest copy, as `/en/` is of `/`. */
const ECHO_FOLDERS = 2;
const ROOT_DEPTH = folderDepthOf('http://host/');
const MAX_STEPS = 8;

/**
 * Whether the links that led to `page` came from the same bytes, served for ever deeper folders. A server that answers
 * every path with one page turns that page's relative links into a tree without end.
 */
export function isCatchAllPath(page: string, foundOn: string | null, records: Records): boolean {
  const depth = folderDepthOf(page);
  const bytes = depth >= ROOT_DEPTH + ECHO_FOLDERS && bytesOf(records.get(page));
  let above = foundOn ?? undefined;
  for (let step = 0; bytes && above && step < MAX_STEPS; step++) {
    const record = records.get(above);
    if (bytesOf(record) !== bytes) return false;
    if (folderDepthOf(above) + ECHO_FOLDERS <= depth) return true;
    above = record?.foundOn;
  }
  return false;
}

// An app sends one shell for all of its pages, so its bytes say nothing.
function bytesOf(record: PageRecord | undefined): string | undefined {
  const origin = record?.page?.origin;
  return origin?.isSelfContained ? origin.freshness.bytesDigest : undefined;
}
