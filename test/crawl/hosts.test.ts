import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { crawl } from '../../src/index.js';
import { contentOf, crawlSite, readExport } from '../support/exports.js';
import { scratchFolder } from '../support/folders.js';
import { article, serveSite } from '../support/site.js';

const NAMES = ['ash', 'birch', 'cedar', 'elm', 'fir', 'hazel', 'larch', 'maple', 'oak', 'pine', 'rowan', 'yew'];
const PATHS = NAMES.map((name) => `/${name}`);

/** A wide site links to all its pages from the first, and a deep one from each to the next. */
async function serve(shape: 'wide' | 'deep', before: () => unknown = () => {}, links: string[] = []) {
  const routes = PATHS.map((path, index) => [
    path,
    async () => (
      await before(),
      article(
        path,
        [...(shape === 'deep' ? PATHS.slice(index + 1, index + 2) : []), ...links],
        `<p>The ${path} ${'grows '.repeat(index)} in woods.</p>`,
      )
    ),
  ]);
  return serveSite({ '/': article('Home', shape === 'wide' ? PATHS : [PATHS[0]]), ...Object.fromEntries(routes) });
}

test('a host goes through all its rounds while the others do not answer', async () => {
  const deep = await serve('deep');
  const untilDone = () => vi.waitUntil(() => deep.hits('/yew') > 0, { timeout: 20_000 });
  const stalled = [await serve('wide', untilDone), await serve('wide', untilDone)];
  const { summary } = await crawlSite([...stalled, deep].map((site) => site.url()));
  expect(summary).toMatchObject({ ok: 39, failed: 0 });
});

test.each([0, 20])('linked hosts give one export whichever is slow, with a cap of %i', async (maxPages) => {
  let slow = 0;
  const pause = (index: number) => () => index === slow && sleep(30);
  const wide = await serve('wide', pause(0));
  wide.routes['/extra'] = article('Extra');
  const deep = await serve('deep', pause(1), [wide.url('/extra'), wide.url('/oak')]);
  const run = () => crawlSite([wide.url(), deep.url()], { maxPages });
  const first = await run();
  slow = 1;
  expect(contentOf((await run()).out)).toEqual(contentOf(first.out));
  const pagesOf = (origin: string) => first.rows.filter(({ url, file }) => file && url!.startsWith(origin)).length;
  expect([pagesOf(wide.origin), pagesOf(deep.origin)]).toEqual(maxPages ? [10, 10] : [14, 13]);
});

test("a site's own cap stops that site alone", async () => {
  const [capped, free] = [await serve('wide'), await serve('deep')];
  const out = scratchFolder();
  const { pages } = await crawl({ out, rate: 0, sites: [{ url: capped.url(), maxPages: 3 }, free.url()] }).summary;
  const { exported, row } = readExport(out, capped.origin);
  expect(pages).toBe(16);
  expect(exported.filter((path) => path.startsWith('/'))).toEqual(['/', '/ash', '/birch']);
  expect(row('/cedar')).toMatchObject({ status: 'skipped', reason: 'max-pages' });
  expect(capped.hits('/cedar')).toBe(0);
});
