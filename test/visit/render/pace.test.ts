import { describe, expect, test } from 'vitest';
import { convert } from '../../../src/index.js';
import { Pacer } from '../../../src/visit/fetch/pacer.js';
import type { Pace } from '../../../src/visit/render/types.js';
import { start } from '../../support/cli.js';
import { lacksRedis, startRedis } from '../../support/redis.js';
import { article, type Route, type Site } from '../../support/site.js';
import { fileBrowser, numbered, scripted } from './support.js';

const browser = fileBrowser();

/** What the pace lets pages be ahead by, with the request that is due. */
const BURST = 21;
const SCRIPT = { 'content-type': 'text/javascript' };
const SHELL = '<main></main>';

const crawl = (routes: Record<string, Route>, options = {}) => browser.crawl(routes, { render: 'always', ...options });

/** Renders `/` in the file's browser, with a pacer of its own. */
function renderAt(rate: number, routes: Record<string, Route>, timeoutMs = 30_000) {
  const pacer = new Pacer(rate);
  const pace: Pace = {
    takeTurn: async (url) => !(await pacer.takeTurnInBurst(url)),
    refund: (url) => pacer.refund(url),
    rest: (url, ms) => pacer.rest(url, ms),
  };
  return browser.render(routes, { pace, timeoutMs });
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

describe.concurrent("a page's own requests", () => {
  test.sequential('come in a burst, which the next page makes up for', async () => {
    const { site } = await crawl({
      '/': scripted(SHELL, `add('<p>' + ${fetchAll(10)} + ' <a href="/next">Next</a>')`),
      '/next': article('Next'),
      '/robots.txt': { headers: { 'content-type': 'text/plain' }, body: 'User-agent: *\nCrawl-delay: 0.5' },
      '*': ({ url }) => (url!.startsWith('/item') ? item : { status: 404 }),
    });
    const items = timesOf(site, '/item');
    expect(items.at(-1)! - items[0]).toBeLessThan(2500);
    expect(timesOf(site, '/next')[0] - items[0]).toBeGreaterThan(4000);
  });

  test('are slowed when a timer polls, and the page still ends', async () => {
    const run = await renderAt(5, {
      '/': scripted(SHELL, `add('<p>The river is calm.'); let n = 0; setInterval(() => fetch('/poll?n=' + n++), 20)`),
      '/poll': '',
    });
    expect(mostAhead(run.site, 5)).toBeLessThan(BURST + 5);
    expect(timesOf(run.site, '/poll').length).toBeLessThan(100);
    expect(run.text).toContain('The river is calm.');
    expect(run.losses).toEqual([]);
  });

  test.each([
    ['nothing when the cache answers', 'max-age=600', 1],
    ['a turn when the cache has to ask', 'no-cache', 16],
  ])('cost %s', async (_, caching, cost) => {
    const headers = { 'cache-control': caching, etag: '"1"' };
    const charged: string[] = [];
    const pace: Pace = {
      takeTurn: async (url) => charged.push(url) > 0,
      refund: (url) => void charged.splice(charged.indexOf(url), 1),
      rest: () => expect.fail(),
    };
    const { site, text } = await browser.render(
      {
        '/': scripted(
          SHELL,
          `await Promise.all(Array.from({ length: 16 }, async () => add('<p>' + await (await fetch('/data')).text())))`,
        ),
        '/data': (request) => (request.headers['if-none-match'] ? { status: 304, headers } : { headers, body: 'Rye' }),
      },
      { pace },
    );
    expect(text).toBe('Rye '.repeat(16).trim());
    expect(site.hits('/data')).toBe(cost);
    expect(charged.filter((url) => url.endsWith('/data'))).toHaveLength(cost);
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
      { timeout: 6 },
    );
    const [refusedAt] = timesOf(run.site, '/data');
    expect(run.site.requests.filter(({ at }) => at > refusedAt && at < refusedAt + 6900)).toEqual([]);
    expect(run.text('/')).toContain('Fresh bread');
    expect(run.summary.result).toBe('done');
  });

  test("do not sit out another site's long rest", async () => {
    const headers = { 'retry-after': '200', 'access-control-allow-origin': '*' };
    const tracker = await browser.serve({ '*': { status: 429, headers } }, 'localhost');
    const track = `await fetch('${tracker.url('/hit')}').catch(() => {});`;
    const run = await crawl({ '/': scripted(SHELL, `${track} ${track} add('<p>Fresh bread')`) });
    expect(tracker.hits('/hit')).toBe(1);
    expect(run.text('/')).toContain('Fresh bread');
    expect(run.summary.result).toBe('done');
  });

  test.skipIf(lacksRedis).sequential('are paced and refunded by the coordinator under --redis', async () => {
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
      { rate: 10, redis: redis.url },
    );
    expect(mostAhead(run.site, 10)).toBeLessThan(BURST + 8);
    expect(timesOf(run.site, '/item')[0] - timesOf(run.site, '/cached')[0]).toBeLessThan(15_000);
    expect(run.text('/')).toContain('Item 60');
  });

  test('are paced under `convert` too', async () => {
    const site = await browser.serve({ '/': scripted(SHELL, `add('<p>' + ${fetchAll(60)})`), '*': item });
    const { markdown } = await convert(site.url(), { rate: 10 });
    expect(mostAhead(site, 10)).toBeLessThan(BURST + 8);
    expect(markdown).toContain('Item 60');
  });
});

// These have little time of their own, so they do not run beside crawls that start browsers.
describe("a page's many requests", () => {
  test.concurrent.each([
    ['the page', `add('<p>' + ${fetchAll(130)})`],
    [
      'an app that would rather use a shared worker',
      `if (window.SharedWorker) new SharedWorker('/shared.js').port.onmessage = ({ data }) => add('<p>' + data);
      else add('<p>' + ${fetchAll(130)})`,
    ],
    ['a worker', `new Worker('/worker.js', { type: 'module' }).onmessage = ({ data }) => add('<p>' + data)`],
  ])('are slowed when %s makes many, at no cost to its time', async (_, script) => {
    const run = await renderAt(
      8,
      {
        '/': scripted(SHELL, script),
        '/shared.js': {
          headers: SCRIPT,
          body: `onconnect = async ({ ports }) => ports[0].postMessage(${fetchAll(130)})`,
        },
        '/worker.js': { headers: SCRIPT, body: `postMessage(${fetchAll(130)})` },
        '*': ({ url }) => (url!.startsWith('/item') ? item : { status: 404 }),
      },
      12_000,
    );
    expect(run.warnings).toEqual([]);
    expect(mostAhead(run.site, 8)).toBeLessThan(BURST + 8);
    expect(run.text).toContain(numbered('Item', 130).join(', '));
  });

  test.concurrent('are not taken for a poll when the page works between them', async () => {
    const slowly = `const ask = fetch;
      window.fetch = (url) => { for (const end = Date.now() + 14; Date.now() < end; ); return ask(url); };`;
    const run = await renderAt(10, { '/': scripted(SHELL, `${slowly} add('<p>' + ${fetchAll(130)})`), '*': item });
    expect(run.text).toBe(numbered('Item', 130).join(', '));
  });
});
