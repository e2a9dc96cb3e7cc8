import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const counts = { headings: 1, tables: 0, rows: 0, links: 0, images: 0, code_blocks: 0, list_items: 0 };
const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');

export function quality(fields: object = {}) {
  const account = {
    grade: 'A',
    reasons: [],
    recall: 1,
    kept: 0.8,
    noise: 0,
    partial: false,
    warnings: [],
    missing: [],
  };
  return { ...account, structure: { before: counts, after: counts }, ...fields };
}

export type Row = { url?: string; path?: string; body?: string } & Record<string, unknown>;

/** Writes a copy of an export, without .state. A row with a `body` is a page; a URL that starts with / is on one site. */
export function writeExport(root: string, rows: Row[]) {
  const manifest = rows.map(({ body, ...row }) => {
    const url = row.url?.replace(/^\//, 'https://site.test/');
    if (body === undefined) return { status: 'ok', ...row, url };
    const file = `pages/${row.path?.replace(/\.\w+$/, '') ?? sha256(url)}.md`;
    const digest = `sha256:${sha256(body)}`;
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), `---\ntitle: "Page"\ncontent_digest: "${digest}"\n---\n\n${body}\n`);
    return { status: 'ok', title: 'Page', file, content_digest: digest, quality: quality(), ...row, url };
  });
  mkdirSync(root, { recursive: true });
  writeFileSync(join(root, 'manifest.jsonl'), manifest.map((row) => `${JSON.stringify(row)}\n`).join(''));
  return root;
}
