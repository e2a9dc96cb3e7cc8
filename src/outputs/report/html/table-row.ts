import { linkTarget, shortened } from '../../export/markdown-text.js';
import { nameOf } from '../../export/pages.js';
import type { ManifestRow } from '../../../store/manifest.js';
import { concernOf } from '../findings.js';

const MAX_TEXT_LENGTH = 400;
const MAX_NOTES = 8;

/** A manifest row, cut down to what the page's table shows. */
export interface TableRow {
  readonly name: string;
  readonly status: string;
  readonly title?: string;
  /** A relative link to the page's Markdown. */
  readonly href?: string;
  readonly grade?: string;
  readonly recall?: number;
  readonly kept?: number;
  /** The table opens with the highest. */
  readonly concern: number;
  readonly notes?: readonly string[];
}

export function tableRowOf(row: ManifestRow): TableRow {
  const { status, file, quality } = row;
  const notes = [...new Set(notesOn(row))].slice(0, MAX_NOTES).map((note) => shortened(note, MAX_TEXT_LENGTH));
  return {
    name: nameOf(row),
    status,
    title: row.title && shortened(row.title, MAX_TEXT_LENGTH),
    href: file?.startsWith('pages/') && !file.split('/').includes('..') ? linkTarget(file) : undefined,
    grade: quality?.grade,
    recall: quality?.recall ?? undefined,
    kept: quality?.kept ?? undefined,
    concern: status === 'failed' ? 100 : file ? Number(concernOf(row).toFixed(3)) : -1,
    notes: notes.length > 0 ? notes : undefined,
  };
}

function* notesOn(row: ManifestRow): Generator<string> {
  const { status, reason, detail, found_on, duplicate_of, quality } = row;
  if (status !== 'ok') yield [reason, detail].filter(Boolean).join(': ');
  if (status !== 'ok' && found_on) yield `Found on ${found_on}`;
  if (duplicate_of) yield 'A duplicate of another page';
  if (!quality) return;
  yield* [...quality.reasons, ...quality.warnings];
  for (const passage of quality.missing) yield `Missing: “${passage}”`;
}
