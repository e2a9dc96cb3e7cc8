import { describe, expect, test } from 'vitest';
import { sitemill, start } from '../../support/cli.js';
import { readExport } from '../../support/exports.js';
import { scratchFolder } from '../../support/folders.js';
import { lacksRedis, startRedis } from '../../support/redis.js';
import { article, serveSite, type Route, type Site } from '../../support/site.js';
import { numbered, scripted } from './support.js';

/** What the pace lets pages be ahead by, with the request that is due. */
const BURST = 21;
const SCRIPT = { 'content-type': 'text/javascript' };
const SHELL = '<main></main>';

async function crawl(routes: Record<string, Route>, ...flags: string[]) {
  const site = await serveSite(routes);
  const out = scratchFolder();
  const { code } = await sitemill(['crawl', site.url(), '--out', out, '--render', 'always', ...flags]);
  return { site, code, ...readExport(out, site.origin) };
}

/** The most requests by which any stretch of the log was ahead of `rate`. */
function mostAhead({ requests }: Site, rate: number) {
  const leads = requests.map(({ at }, index) => index - (at * rate) / 1000);
  return Math.max(...leads.map((lead, index) => lead - Math.min(...leads.slice(0, index + 1))));
}

const timesOf = (site: Site, start: string) =>
  site.requests.filter(({ path }) => path.startsWith(start)).map(({ at }) => at);
const fetchAll = (count: number) =>
  `(await Promise.all(Array.from({ length: ${count} }, async (_, n) => (await fetch('/item/' + (n + 1))).text()))).join(', ')`;
const item: Route = ({ url }) => `Item ${url!.split('/').at(-1)}`;

describe("a page's own requests", { timeout: 90_000 }, () => {
  test('come in a burst, which the next page makes up for', async () => {
    const { site } = await crawl(
      {
        '/': scripted(SHELL, `add('<p>' + ${fetchAll(10)} + ' <a href="/next">Next</a>')`),
        '/next': article('Next'),
        '/robots.txt': { headers: { 'content-type': 'text/plain' }, body: 'User-agent: *\nCrawl-delay: 0.5' },
        '*': ({ url }) => (url!.startsWith('/item') ? item : { status: 404 }),
      },
      ...['--rate', '0'],
    );
    const items = timesOf(site, '/item');
    expect(items.at(-1)! - items[0]).toBeLessThan(2500);
    expect(timesOf(site, '/next')[0] - items[0]).toBeGreaterThan(4000);
  });

  test.each([
    ['the page', `add('<p>' + ${fetchAll(130)})`],
    [
      'an app that would rather use a shared worker',
      `if (window.SharedWorker) new SharedWorker('/shared.js').port.onmessage = ({ data }) => add('<p>' + data);
      else add('<p>' + ${fetchAll(130)})`,
    ],
    ['a worker', `new Worker('/worker.js', { type: 'module' }).onmessage = ({ data }) => add('<p>' + data)`],
  ])('are slowed when %s makes many, at no cost to its time', async (_, script) => {
    const run = await crawl(
      {
        '/': scripted(SHELL, script),
        '/shared.js': {
          headers: SCRIPT,
          body: `onconnect = async ({ ports }) => ports[0].postMessage(${fetchAll(130)})`,
        },
        '/worker.js': { headers: SCRIPT, body: `postMessage(${fetchAll(130)})` },
        '*': ({ url }) => (url!.startsWith('/item') ? item : { status: 404 }),
      },
      ...['--rate', '10', '--timeout', '8'],
    );
    expect(mostAhead(run.site, 10)).toBeLessThan(BURST + 8);
    expect(run.text('/')).toContain(numbered('Item', 130).join(', '));
    expect(run.code).toBe(0);
  });

  test('are slowed when a timer polls, and the page still ends', async () => {
    const run = await crawl(
      {
        '/': scripted(SHELL, `add('<p>The river is calm.'); let n = 0; setInterval(() => fetch('/poll?n=' + n++), 20)`),
        '/poll': '',
      },
      ...['--rate', '5'],
    );
    expect(mostAhead(run.site, 5)).toBeLessThan(BURST + 5);
    expect(timesOf(run.site, '/poll').length).toBeLessThan(100);
    expect(run.text('/')).toContain('The river is calm.');
    expect(run.code).toBe(0);
  });

  test.each([
    ['nothing when the cache answers', 'max-age=600', 1, (ms: number) => ms < 5000],
    ['a turn when the cache has to ask', 'no-cache', 16, (ms: number) => ms > 7000],
  ])('cost %s', async (_, caching, hits, isRight) => {
    const headers = { 'cache-control': caching, etag: '"1"' };
    const { site } = await crawl(
      {
        '/': scripted(
          SHELL,
          `await Promise.all(Array.from({ length: 16 }, async () => add('<p>' + await (await fetch('/data')).text()))); add('<a href="/next">Next</a>')`,
        ),
        '/data': (request) => (request.headers['if-none-match'] ? { status: 304, headers } : { headers, body: 'Rye' }),
        '/next': article('Next'),
      },
      ...['--rate', '2'],
    );
    expect(site.hits('/data')).toBe(hits);
    expect(timesOf(site, '/next')[0] - timesOf(site, '/data')[0]).toSatisfy(isRight);
  });

  test.each([429, 503])('rest the host after a %i, for longer than the timeout', async (status) => {
    let refusals = 0;
    const run = await crawl(
      {
        '/': scripted(
          SHELL,
          `await fetch('/data'); add('<p>' + await (await fetch('/data')).text() + ' <a href="/next">Next</a>')`,
        ),
        '/data': () => (refusals++ ? 'Fresh bread' : { status, headers: { 'retry-after': '7' } }),
        '/next': article('Next'),
      },
      ...['--rate', '0', '--timeout', '6'],
    );
    const [refusedAt] = timesOf(run.site, '/data');
    expect(run.site.requests.filter(({ at }) => at > refusedAt && at < refusedAt + 6900)).toEqual([]);
    expect(run.text('/')).toContain('Fresh bread');
    expect(run.code).toBe(0);
  });

  test("do not sit out another site's long rest", async () => {
    const headers = { 'retry-after': '200', 'access-control-allow-origin': '*' };
    const tracker = await serveSite({ '*': { status: 429, headers } }, 'localhost');
    const track = `await fetch('${tracker.url('/hit')}').catch(() => {});`;
    const run = await crawl({ '/': scripted(SHELL, `${track} ${track} add('<p>Fresh bread')`) });
    expect(tracker.hits('/hit')).toBe(1);
    expect(run.text('/')).toContain('Fresh bread');
    expect(run.code).toBe(0);
  });

  test.skipIf(lacksRedis)('are paced and refunded by the coordinator under --redis', async () => {
    const redis = await startRedis();
    const worker = start(['worker', '--redis', redis.url]);
    await expect.poll(() => worker.output.stderr, { timeout: 60_000 }).toContain('is ready');
    const cached = `await Promise.all(Array.from({ length: 200 }, async () => (await fetch('/cached')).text()))`;
    const run = await crawl(
      {
        '/': scripted(SHELL, `${cached}; add('<p>' + ${fetchAll(60)})`),
        '/cached': { headers: { 'cache-control': 'max-age=600' }, body: 'Rye' },
        '*': ({ url }) => (url!.startsWith('/item') ? item : { status: 404 }),
      },
      ...['--rate', '10', '--redis', redis.url],
    );
    expect(mostAhead(run.site, 10)).toBeLessThan(BURST + 8);
    expect(timesOf(run.site, '/item')[0] - timesOf(run.site, '/cached')[0]).toBeLessThan(15_000);
    expect(run.text('/')).toContain('Item 60');
  });

  test('are paced under `convert` too', async () => {
    const site = await serveSite({ '/': scripted(SHELL, `add('<p>' + ${fetchAll(60)})`), '*': item });
    const { stdout } = await sitemill(['convert', site.url(), '--rate', '10']);
    expect(mostAhead(site, 10)).toBeLessThan(BURST + 8);
    expect(stdout).toContain('Item 60');
  });
});
