import { urlOf } from '../link.js';
import type { Metadata } from '../model.js';
import { manifestRowOf, type ManifestRow } from '../store/manifest.js';
import { bodyOf, digestOf } from '../store/page-file.js';
import type { PageRecord, Verdict } from '../store/record.js';
import type { PageOutcome, SavedTask, UrlTask } from '../visit/tasks.js';

/** A converted input: its manifest row, what it states about itself, and its Markdown without front matter. */
export interface ConvertedPage extends ManifestRow {
  readonly status: 'ok';
  readonly content_digest: string;
  readonly quality: NonNullable<ManifestRow['quality']>;
  readonly metadata: Metadata;
  /** What the whole page links to, menus included. */
  readonly links: readonly string[];
  readonly markdown: string;
}

/** An input that gave no page, and why. */
export interface Unconverted extends ManifestRow {
  readonly status: 'skipped' | 'broken' | 'failed';
  readonly reason: string;
  readonly detail: string;
}

type Capture = Pick<NonNullable<PageRecord['page']>, 'retrievedAt' | 'rendered' | 'renderReason'>;

/** The record of an input, apart from its page. */
export function recordOf(input: UrlTask | SavedTask, outcome: PageOutcome, run: number): PageRecord {
  const { url, httpStatus } = outcome;
  const path = 'path' in input ? input.path : undefined;
  const verdict: Verdict =
    outcome.kind === 'converted'
      ? { status: 'ok' }
      : { status: outcome.kind, reason: outcome.reason, detail: outcome.detail };
  return { key: path ?? url!, url, path, httpStatus, run, ...verdict };
}

/** When and how a page was got, as its record holds it. */
export function captureOf({ checkedAt, rendering }: PageOutcome & { kind: 'converted' }): Capture {
  return { retrievedAt: checkedAt, rendered: rendering.rendered, renderReason: rendering.reason };
}

export function pageOf(input: UrlTask | SavedTask, outcome: PageOutcome, file = ''): ConvertedPage | Unconverted {
  const record = recordOf(input, outcome, 0);
  if (outcome.kind !== 'converted') return manifestRowOf(record, undefined) as Unconverted;
  const { assets, ...conversion } = outcome.conversion;
  const markdown = bodyOf(conversion.markdown);
  const page = { ...captureOf(outcome), ...conversion, file, contentDigest: digestOf(markdown) };
  const links = [...new Set(conversion.links.map(urlOf))];
  const { change, ...row } = manifestRowOf({ ...record, page }, undefined);
  return { ...row, file: file || undefined, metadata: page.metadata, links, markdown } as ConvertedPage;
}
