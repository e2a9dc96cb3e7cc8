import { existsSync, readFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { SitemillError } from '../errors.js';
import type { Attempt, Grade, Heading, PageKind, Quality, SourceInfo, Structure } from '../model.js';
import type { Change } from './changes.js';
import type { PageRecord, Status } from './record.js';

export const MANIFEST = 'manifest.jsonl';
const STATUS = /^(ok|redirected|skipped|broken|failed|removed)$/;

type Counts = Omit<Structure, 'codeBlocks' | 'listItems'> & {
  readonly code_blocks: number;
  readonly list_items: number;
};

/** One line of manifest.jsonl. */
export interface ManifestRow {
  readonly url?: string;
  readonly path?: string;
  readonly status: Status;
  readonly reason?: string;
  readonly detail?: string;
  readonly redirect_to?: string;
  readonly variant_of?: string;
  readonly depth?: number;
  readonly found_on?: string;
  readonly http_status?: number;
  readonly file?: string;
  readonly kind?: PageKind;
  readonly comments?: number;
  readonly title?: string;
  readonly description?: string;
  readonly content_digest?: string;
  readonly duplicate_of?: string;
  readonly retrieved_at?: string;
  readonly checked_at?: string;
  readonly rendered?: boolean;
  readonly render_reason?: string;
  readonly change?: 'added' | 'changed' | 'unchanged';
  readonly source?: SourceInfo;
  readonly attempts?: readonly Attempt[];
  readonly headings?: readonly Heading[];
  readonly quality?: Omit<Quality, 'structure'> & {
    readonly grade: Grade;
    readonly structure: { readonly before: Counts; readonly after: Counts };
  };
}

export function manifestRowOf(record: PageRecord, change: Change | undefined): ManifestRow {
  const { page } = record;
  const counts = ({ codeBlocks, listItems, ...rest }: Structure): Counts => ({
    ...rest,
    code_blocks: codeBlocks,
    list_items: listItems,
  });
  return {
    url: record.url,
    path: record.path,
    status: record.status,
    reason: record.reason,
    detail: record.detail,
    redirect_to: record.redirectTo,
    variant_of: record.variantOf,
    depth: record.depth,
    found_on: record.foundOn,
    http_status: record.httpStatus,
    file: page?.file,
    kind: page?.kind,
    comments: page?.comments,
    title: page?.metadata.title,
    description: page?.metadata.description,
    content_digest: page?.contentDigest,
    duplicate_of: page?.duplicateOf,
    retrieved_at: page?.retrievedAt,
    checked_at: record.checkedAt,
    rendered: page?.rendered,
    render_reason: page?.renderReason,
    change: change === 'removed' ? undefined : (change ?? (record.status === 'ok' ? 'unchanged' : undefined)),
    source: page?.source,
    attempts: page?.attempts,
    headings: page?.headings,
    quality: page && {
      ...page.quality,
      structure: { before: counts(page.quality.structure.before), after: counts(page.quality.structure.after) },
    },
  };
}

export function qualityOf({ quality }: Partial<ManifestRow>): Quality | undefined {
  if (!quality?.structure?.before || !quality.structure.after) return undefined;
  const counts = ({ code_blocks: codeBlocks, list_items: listItems, ...rest }: Counts): Structure => ({
    ...rest,
    codeBlocks,
    listItems,
  });
  return {
    ...quality,
    structure: { before: counts(quality.structure.before), after: counts(quality.structure.after) },
  };
}

/** What can still be read of a manifest that may be damaged, missing or another program's. */
export function* manifestRowsIn(root: string): Generator<ManifestRow> {
  const path = join(root, MANIFEST);
  const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  for (let start = 0, end; start < bytes.length; start = end) {
    end = bytes.indexOf('\n', start) + 1 || bytes.length;
    let row: ManifestRow | null;
    try {
      row = JSON.parse(bytes.toString('utf8', start, end).trim()) as ManifestRow | null;
    } catch {
      continue;
    }
    if (row && STATUS.test(row.status) && (typeof row.path === 'string' || URL.canParse(row.url ?? ''))) yield row;
  }
}

/** Streams an export's manifest. It needs no .state, so it works on a copy and during a crawl. */
export async function* readManifest(root: string): AsyncGenerator<ManifestRow> {
  const path = join(root, MANIFEST);
  const file = await open(path).catch((cause: unknown) => {
    const message = `${root} is not an export: it has no ${MANIFEST}. Give the folder that \`crawl\` or \`convert\` wrote.`;
    throw new SitemillError('usage', message, { cause });
  });
  let number = 0;
  try {
    for await (const line of file.readLines()) {
      number++;
      if (line.trim()) yield parseRow(line.trim(), `Line ${number} of ${path}`);
    }
  } finally {
    await file.close();
  }
}

function parseRow(line: string, place: string): ManifestRow {
  try {
    return JSON.parse(line) as ManifestRow;
  } catch (cause) {
    throw new SitemillError('fatal', `${place} is not JSON. Run the crawl again to rewrite it.`, { cause });
  }
}
