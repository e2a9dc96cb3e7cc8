import { join } from 'node:path';
import { oneLine } from '../export/markdown-text.js';
import { nameOf } from '../export/pages.js';
import type { ManifestRow } from '../../store/manifest.js';
import type { Fate } from './fate.js';
import { aligned, GRADE_MEANINGS, percent } from './wording.js';

type Fact = [label: string, text: string | number | undefined | false];

export function describeFate(fate: Fate, root: string): string {
  if (fate.status !== 'absent') return [fate, ...fate.redirects].map((row) => describeRow(row, root)).join('\n\n');
  const similar = fate.similar.map((name): Fact => ['Similar', name]);
  return block(fate.url, [['Status', 'not in this export'], ['Why', fate.detail], ...similar]);
}

function describeRow(row: ManifestRow, root: string): string {
  const { status, reason, file, quality } = row;
  return block(nameOf(row), [
    ['Status', reason ? `${status} (${reason})` : status],
    ['Why', row.detail],
    ['HTTP status', row.http_status],
    ['Redirects to', row.redirect_to],
    ['Variant of', row.variant_of],
    ['Found on', row.found_on ?? (row.depth === 0 && 'a start URL or a sitemap')],
    ['Depth', row.depth],
    ['Title', row.title],
    [status === 'ok' ? 'File' : 'Last good copy', file && join(root, file)],
    ['Duplicate of', row.duplicate_of && join(root, 'pages', row.duplicate_of)],
    ['Rendered', row.rendered && (row.render_reason ?? 'yes')],
    ['Change', row.change],
    ['Retrieved', row.retrieved_at],
    ['Checked', row.checked_at],
    ...(quality ? qualityFacts(quality) : []),
  ]);
}

function qualityFacts(quality: NonNullable<ManifestRow['quality']>): Fact[] {
  const { grade, partial, recall, kept, noise } = quality;
  return [
    ['Grade', `${grade} (${GRADE_MEANINGS[grade]})${partial ? ', partial' : ''}`],
    ['Words', `recall ${percent(recall)}, kept ${percent(kept)}, noise ${percent(noise)}`],
    ...[...new Set([...quality.reasons, ...quality.warnings])].map((note): Fact => ['Note', note]),
    ...quality.missing.map((passage): Fact => ['Missing', passage]),
  ];
}

function block(name: string, facts: readonly Fact[]): string {
  const known = facts.filter(([, text]) => text !== undefined && text !== false);
  return `${oneLine(name)}\n${aligned(known.map(([label, text]) => [`  ${label}`, oneLine(String(text))]))}`;
}
