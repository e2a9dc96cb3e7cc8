import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { start } from '../support/cli.js';
import { serveEditableSite } from '../support/editable-site.js';
import { crawlSite, readExport } from '../support/exports.js';
import { scratchFolder } from '../support/folders.js';
import { article, redirect } from '../support/site.js';

const PAGES = 12;
const page = fc.integer({ min: 1, max: PAGES });
const links = fc.uniqueArray(page, { maxLength: 4 });
// Few wordings, so that duplicates come and go.
const wording = fc.constantFrom('tea', 'rice', 'salt', 'milk');
const edit = fc.oneof(
  { weight: 4, arbitrary: fc.record({ kind: fc.constant('write'), page, wording, links }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant('delete'), page }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant('move'), page }) },
);
const round = fc.record({
  edits: fc.array(edit, { minLength: 3, maxLength: 8 }),
  homeLinks: fc.uniqueArray(page, { minLength: 2, maxLength: 8 }),
  outages: fc.uniqueArray(page, { maxLength: 3 }),
  killAfter: fc.integer({ min: 3, max: 12 }),
});

const pagesOf = (out: string) =>
  readExport(out).files.map((name) => [
    name,
    readFileSync(join(out, 'pages', name), 'utf8').replace(/^retrieved_at.*/m, ''),
  ]);

test(
  'after any edits, faults and kills, a clean run equals a fresh crawl and its log replays',
  { timeout: 600_000 },
  async () => {
    const property = fc.asyncProperty(fc.array(round, { minLength: 3, maxLength: 3 }), async (rounds) => {
      const site = await serveEditableSite({});
      const paths = (numbers: number[]) => numbers.map((number) => `/p${number}`);
      for (let number = 1; number <= PAGES; number += 2)
        site.pages[`/p${number}`] = article('rice', paths([number + 2]));
      const out = scratchFolder();
      let moves = 0;

      for (const { edits, homeLinks, outages, killAfter } of rounds) {
        site.pages['/'] = article('Home', paths(homeLinks));
        for (const change of edits) {
          const path = `/p${change.page}`;
          if ('wording' in change) site.pages[path] = article(change.wording, paths(change.links));
          else if (change.kind === 'delete') delete site.pages[path];
          else if (typeof site.pages[path] === 'string') {
            site.pages[`/moved${++moves}`] = site.pages[path];
            site.pages[path] = redirect(`/moved${moves}`, 301);
          }
        }

        const serve = site.routes['*'];
        const killed = start(['crawl', site.url(), '--rate', '0', '--retries', '0', '--out', out]);
        let requests = 0;
        site.routes['*'] = ({ url }) => {
          if (++requests === killAfter) killed.child.kill('SIGKILL');
          return paths(outages).includes(url!) ? { status: 503 } : serve;
        };
        await killed.done;
        await crawlSite(site.url(), { out });
        site.routes['*'] = serve;

        const clean = await crawlSite(site.url(), { out, confirmRemovals: true });
        expect(clean.summary.failed).toBe(0);
        const fresh = await crawlSite([site.url(), ...clean.exported.map(site.url)]);
        expect(pagesOf(out)).toEqual(pagesOf(fresh.out));

        const replayed = new Set<string>();
        for (const { change, page: path } of clean.changes) {
          expect(replayed.has(path), `${change} ${path}`).toBe(change !== 'added');
          if (change === 'removed') replayed.delete(path);
          else replayed.add(path);
        }
        expect([...replayed].sort()).toEqual(clean.exported);
      }
    });
    await fc.assert(property, { seed: 20270101, numRuns: 2, endOnFailure: true });
  },
);
