import { expect, test } from 'vitest';
import { crawl } from '../../src/index.js';
import { scratchFolder } from '../support/folders.js';
import { article, serveSite } from '../support/site.js';

const paths = Array.from({ length: 30 }, (_, index) => `/p${index}`);
const serve = () => serveSite({ '/': article('Home', paths), '*': ({ url }) => article(url!) });

test('two crawls run at once, give their pages and end with a summary, and take no signals', async () => {
  const listeners = () => ['SIGINT', 'SIGTERM', 'SIGHUP'].map((name) => process.listenerCount(name));
  const before = listeners();
  const read = async (url: string) => {
    const run = crawl(url, { out: scratchFolder(), rate: 0 });
    const pages = [];
    for await (const page of run) {
      pages.push(page);
      expect(listeners()).toEqual(before);
    }
    return { pages, summary: await run.summary };
  };
  const sites = [await serve(), await serve()];
  const results = await Promise.all(sites.map((site) => read(site.url())));
  results.forEach(({ pages, summary }, index) => {
    expect(pages).toHaveLength(31);
    expect(pages[0]).toMatchObject({
      url: sites[index].url(),
      change: 'added',
      markdown: expect.stringContaining('# Home'),
    });
    expect(summary).toMatchObject({ pages: 31, interrupted: false });
  });
});

test('an abort, or leaving the loop, interrupts the crawl; awaiting the summary alone finishes it', async () => {
  const site = await serve();
  const options = { out: scratchFolder(), rate: 0, concurrency: 2 };
  const stop = new AbortController();
  const aborted = crawl(site.url(), { ...options, signal: stop.signal });
  for await (const page of aborted) if (page.url.endsWith('/p1')) stop.abort();
  expect(await aborted.summary).toMatchObject({ interrupted: true });

  const left = crawl(site.url(), options);
  for await (const page of left) if (page.url) break;
  expect(await left.summary).toMatchObject({ interrupted: true });
  expect(await crawl(site.url(), options).summary).toMatchObject({ run: 1, pages: 31, interrupted: false });
});

test('wrong options throw at once, and a failed start throws from the loop', async () => {
  expect(() => crawl('https://example.com/', { max_depth: 1 } as never)).toThrow('Did you mean "maxDepth"?');
  const site = await serveSite({});
  await expect(crawl(site.url(), { out: scratchFolder(), rate: 0 }).next()).rejects.toMatchObject({ kind: 'fatal' });
});
