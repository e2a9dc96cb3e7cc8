import { createHash } from 'node:crypto';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { repackage } from '../../../src/outputs/export/index.js';
import { serveEditableSite } from '../../support/editable-site.js';
import { crawlSite } from '../../support/exports.js';
import { scratchFolder } from '../../support/folders.js';
import { article } from '../../support/site.js';
import { writeExport } from './support.js';

async function chunksOf(root: string, since?: string) {
  const out = join(scratchFolder(), 'chunks.jsonl');
  await repackage(root, { format: 'chunks', out, since }, { stdout: process.stdout });
  const text = readFileSync(out, 'utf8');
  return { out, text, rows: text.split('\n').flatMap((line) => (line ? JSON.parse(line) : [])) };
}

// Few words, so that texts repeat within a page, between pages and between versions.
const section = fc.record({
  level: fc.constantFrom('#', '##', '###'),
  text: fc.constantFrom('One', 'Two'),
  anchor: fc.constantFrom(undefined, 'x', 'y'),
  body: fc.constantFrom('', 'Alpha.', 'Beta.'),
});
const page = fc.record({
  title: fc.constantFrom('T', 'U'),
  isDuplicate: fc.boolean(),
  sections: fc.array(section, { minLength: 1, maxLength: 5 }),
});
const versions = fc.array(fc.array(page, { maxLength: 3 }), { minLength: 2, maxLength: 4 });

test('an index that takes every --since equals a fresh export, and is sent nothing that it has', async () => {
  const kept = ({ text, headings, url, title }) => ({ text, headings, url, title });
  const property = fc.asyncProperty(versions, async (history) => {
    const indexed = join(scratchFolder(), 'indexed.jsonl');
    const index = new Map();
    writeFileSync(indexed, '');
    for (const pages of history) {
      const rows = pages.map(({ title, isDuplicate, sections }, number) => ({
        url: `/${number}`,
        title,
        duplicate_of: isDuplicate ? 'other.md' : undefined,
        headings: sections.map(({ text, anchor }) => ({ text, anchor })),
        body: sections.map(({ level, text, body }) => `${level} ${text}\n\n${body}`).join('\n\n'),
      }));
      const root = writeExport(scratchFolder(), rows);
      const delta = await chunksOf(root, indexed);
      for (const row of delta.rows) {
        expect(index.get(row.id)).not.toEqual(kept(row));
        if (row.deleted) index.delete(row.id);
        else index.set(row.id, kept(row));
      }
      appendFileSync(indexed, delta.text);
      expect(index).toEqual(new Map((await chunksOf(root)).rows.map((row) => [row.id, kept(row)])));
    }
  });
  await fc.assert(property, { seed: 12, numRuns: 60 });
});

test('a renamed H2 and a changed heading id on the site send their chunks again, under the ids of 0.2.0', async () => {
  const guide = (name: string, id: string) =>
    article(
      'Guide',
      [],
      `<p>Opening.</p><h2>${name}</h2><p>First.</p><h3>Linux</h3><p>Second.</p><h2 id="${id}">Run</h2><p>Third.</p>`,
    );
  const site = await serveEditableSite({ '/': guide('Install', 'run') });
  const { out } = await crawlSite(site.url(), { selector: 'main' });
  const old = await chunksOf(out);
  site.pages['/'] = guide('Install', 'start');
  await crawlSite(site.url(), { out });
  const id = createHash('sha256').update(`${site.url()}\n0\n## Run\n\nThird.`).digest('hex').slice(0, 32);
  expect((await chunksOf(out, old.out)).rows).toMatchObject([{ id, url: site.url('/#start') }]);

  site.pages['/'] = guide('Set up', 'run');
  await crawlSite(site.url(), { out });
  expect((await chunksOf(out, old.out)).rows).toMatchObject([
    { headings: ['Guide', 'Set up'] },
    { id: old.rows[2].id, headings: ['Guide', 'Set up', 'Linux'] },
    { id: old.rows[1].id, deleted: true },
  ]);

  writeFileSync(old.out, (await chunksOf(out)).rows.map((row) => `{"id":"${row.id}"}\n`).join(''));
  expect((await chunksOf(out, old.out)).rows).toEqual([]);
});
