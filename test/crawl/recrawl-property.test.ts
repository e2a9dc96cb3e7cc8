import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { start } from '../support/cli.js';
import { serveEditableSite } from '../support/editable-site.js';
import { crawlSite, fileOf, readExport } from '../support/exports.js';
import { scratchFolder } from '../support/folders.js';
import { documentOf, prosePage } from '../support/prose.js';
import { redirect, type Route } from '../support/site.js';

const SEED = Number(process.env.PROPERTY_SEED ?? 20270101);
const CASES = Number(process.env.PROPERTY_CASES ?? 3);
const PAGES = 9;

const NOTICE = '<p>Сайт временно недоступен, зайдите позже.</p>';
const FAULTS = {
  outage: (): Route => ({ status: 503 }),
  notice: (): Route => documentOf('Работы', NOTICE),
  'notice with an id': (path: string): Route => documentOf(path, `${NOTICE}<p>${randomUUID()}</p>`),
  cut: (_: string, page: string): Route => ({ headers: { etag: '"cut"' }, body: page.slice(0, -90) }),
  part: (_: string, page: string): Route => ({ status: 206, body: page.slice(0, -90) }),
};

const site = fc.constantFrom(0, 1);
const page = fc.integer({ min: 1, max: PAGES });
const edit = fc.oneof(
  {
    weight: 2,
    arbitrary: fc.record({ kind: fc.constant('write'), site, page, links: fc.uniqueArray(page, { maxLength: 4 }) }),
  },
  { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom('delete', 'move', 'copy', 'append'), site, page }) },
);
const round = fc.record({
  edits: fc.array(edit, { minLength: 3, maxLength: 10 }),
  homeLinks: fc.uniqueArray(page, { minLength: 2, maxLength: 8 }),
  fault: fc.record({
    kind: fc.constantFrom(...(Object.keys(FAULTS) as (keyof typeof FAULTS)[])),
    site,
    pages: fc.option(fc.uniqueArray(page, { minLength: 1, maxLength: 5 }), { nil: 'all' as const, freq: 3 }),
  }),
  killAfter: fc.option(fc.integer({ min: 3, max: 18 }), { freq: 2 }),
});

const paths = (numbers: number[]) => numbers.map((number) => `/p${number}`);
const pagesOf = (out: string) =>
  readExport(out).files.map((name) => [
    name,
    readFileSync(join(out, 'pages', name), 'utf8').replace(/^retrieved_at.*/m, ''),
  ]);
const textAt = (out: string, url: string) =>
  readFileSync(join(out, fileOf(url)), 'utf8').replace(/^duplicate_of.*\n/m, '');

test(
  'a bad night changes no page that it touches; then a clean run equals a fresh crawl, and its log replays',
  { timeout: CASES * 120_000 },
  async () => {
    const property = fc.asyncProperty(fc.array(round, { minLength: 2, maxLength: 2 }), async (rounds) => {
      const sites = [await serveEditableSite({}), await serveEditableSite({})];
      const starts = sites.map(({ url }) => url());
      const extras: string[][] = [[], []];
      let serial = 0;
      for (const [index, { pages }] of sites.entries()) {
        pages['/'] = prosePage('Home', paths([1, 2]), `home ${index}`);
        for (let number = 1; number <= PAGES; number += index + 1)
          pages[`/p${number}`] = prosePage(`Page ${++serial}`, paths([number + 2]));
      }
      const out = scratchFolder();
      let clean = await crawlSite(starts, { out });

      for (const { edits, homeLinks, fault, killAfter } of rounds) {
        for (const change of edits) {
          const { pages } = sites[change.site];
          const [path, newPath] = [`/p${change.page}`, `/new${++serial}`];
          const html = pages[path];
          if ('links' in change) pages[path] = prosePage(`Page ${serial}`, paths(change.links));
          else if (change.kind === 'delete') delete pages[path];
          else if (typeof html !== 'string') continue;
          else if (change.kind === 'append') pages[path] = html.replace('<p>', `<p>Now with note ${serial}. `);
          else if (change.kind === 'move') Object.assign(pages, { [newPath]: html, [path]: redirect(newPath, 301) });
          else pages[extras[change.site][extras[change.site].push(newPath) - 1]] = html;
        }
        for (const [index, { pages }] of sites.entries())
          pages['/'] = prosePage('Home', [...paths(homeLinks), ...extras[index]], `home ${index}`);

        const victim = sites[fault.site];
        const touched = (fault.pages === 'all' ? Object.keys(victim.pages) : paths(fault.pages)).filter(
          (path) =>
            typeof victim.pages[path] === 'string' &&
            clean.rows.some((row) => row.file && row.url === victim.url(path)),
        );
        const before = touched.map((path) => textAt(out, victim.url(path)));
        const killed =
          killAfter === null ? undefined : start(['crawl', ...starts, '--rate', '0', '--retries', '0', '--out', out]);
        const serving = sites.map(({ routes }) => routes['*']);
        let requests = 0;
        for (const [index, { routes, pages }] of sites.entries()) {
          routes['*'] = ({ url }) => {
            if (++requests === killAfter) killed?.child.kill('SIGKILL');
            const isTouched = index === fault.site && touched.includes(url!);
            return isTouched ? FAULTS[fault.kind](url!, pages[url!] as string) : serving[index];
          };
        }
        if (((await killed?.done)?.code ?? null) === null) await crawlSite(starts, { out });
        expect(touched.map((path) => textAt(out, victim.url(path)))).toEqual(before);
        const logged = readExport(out).changes.filter(({ run }) => run > clean.summary.run);
        expect(logged.filter(({ url }) => touched.map(victim.url).includes(url))).toEqual([]);
        sites.forEach(({ routes }, index) => (routes['*'] = serving[index]));

        clean = await crawlSite(starts, { out, confirmRemovals: true });
        // A page whose rewrite the bad night hid may now equal a copy that did arrive, and that takes a second look.
        const isLateCopy = ({ page, detail }: { page: string; detail?: string }) =>
          touched.map(victim.url).includes(page) && /same as \S+\/new\d+, .* if the next run finds/.test(detail ?? '');
        if (clean.summary.problems.some(isLateCopy)) {
          expect(clean.summary.problems.every(isLateCopy)).toBe(true);
          clean = await crawlSite(starts, { out });
        }
        expect(clean.summary.problems).toEqual([]);
        const exported = clean.rows.filter(({ status }) => status === 'ok').map(({ url }) => url!);
        expect(pagesOf(out)).toEqual(pagesOf((await crawlSite([...starts, ...exported])).out));

        const replayed = new Set<string>();
        for (const { change, url } of clean.changes) {
          expect(replayed.has(url), `${change} ${url}`).toBe(change !== 'added');
          if (change === 'removed') replayed.delete(url);
          else replayed.add(url);
        }
        expect([...replayed].sort()).toEqual(exported);
      }
      for (const { close } of sites) close();
    });
    await fc.assert(property, { seed: SEED, numRuns: CASES, endOnFailure: true });
  },
);
