import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { convert } from '../../src/files/index.js';
import { parseOptions, parseTypedUrl } from '../../src/options/parse.js';
import { pageOptions } from '../../src/options/schema.js';
import type { Trust } from '../../src/visit/network.js';
import { Session } from '../../src/visit/session.js';
import { startTask } from '../../src/visit/tasks.js';
import { PNG } from '../convert/support.js';
import { folderOf } from '../files/support.js';
import { sitemill } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';
import { article, redirect, serveSite } from '../support/site.js';

function open(trust: Trust, options = {}) {
  const session = Session.open(parseOptions(pageOptions, { rate: 0, retries: 0, ...options }), trust);
  onTestFinished(() => session.close());
  return session;
}

test("a private address is closed, unless the user's own URL or option opens it", async () => {
  const site = await serveSite({ '/': article('Inside') });
  const url = new URL(site.url());
  for (const trust of ['guest', { typed: [] }] as const)
    expect(await open(trust).visit(startTask(url))).toMatchObject({ reason: 'private-address' });
  expect(site.requests).toEqual([]);
  for (const session of [open({ typed: [url] }), open('guest', { allowPrivate: true })])
    expect(await session.visit(startTask(url))).toMatchObject({ kind: 'converted' });
});

test("a URL and a file's images share one pace, one robots.txt and one download", async () => {
  const site = await serveSite({ '/robots.txt': '', '*': { headers: { 'content-type': 'image/png' }, body: PNG } });
  const pictures = (...names: string[]) =>
    article(
      'Pictures',
      [],
      names.map((name) => `<p>Look: <img alt="${name}" src="${site.url(`/${name}.png`)}"></p>`).join(''),
    );
  site.routes['/'] = pictures('a', 'b', 'shared');
  const file = join(folderOf({ 'saved.html': pictures('c', 'd', 'e', 'shared') }), 'saved.html');
  const summary = await convert([site.url(), file], { out: scratchFolder(), assets: true, rate: 4 });
  expect(summary).toMatchObject({ ok: 2, partial: 0 });
  expect([site.hits('/robots.txt'), site.hits('/shared.png'), site.requests.length]).toEqual([1, 1, 8]);
  // Seven gaps of 250 ms, less one for a first request that was slow to arrive. Two pacers would need four.
  expect(site.requests.at(-1)!.at - site.requests[0].at).toBeGreaterThan(1500);
});

test('a stored source is converted again under new options, with no request even for images', async () => {
  const body = '<p>The first paragraph stays. <img alt="A" src="/a.png"></p><p class="old">The second one goes.</p>';
  const site = await serveSite({ '/': article('Stored', [], body) });
  const url = new URL(site.url());
  const first = await open({ typed: [url] }).visit(startTask(url));
  if (first.kind !== 'converted') throw new Error(first.detail);
  const requests = site.requests.length;
  const session = open({ typed: [url] }, { remove: '.old', assets: true });
  const task = { url: first.url, source: first.source };
  expect(await session.visit(task, { assetFolder: '../assets/' })).toMatchObject({
    conversion: {
      markdown: expect.not.stringContaining('second'),
      quality: { warnings: [expect.stringContaining('a.png')] },
    },
  });
  expect(await session.visit(task, { assetFolder: '../assets/', storedImage: () => 'kept.png' })).toMatchObject({
    conversion: { markdown: expect.stringContaining('../assets/kept.png') },
  });
  expect(site.requests.length).toBe(requests);
});

test('| and ^ in a start URL and a Location header do not depend on the URL parser', async () => {
  const site = await serveSite({ '/end|^': article('End'), '/end%7C%5E': article('End'), '*': redirect('/end|^') });
  const parse = URL.parse.bind(URL);
  const newer = vi.spyOn(URL, 'parse').mockImplementation((reference, base) => {
    const url = parse(reference, base);
    if (url) url.pathname = url.pathname.replace(/[|^]/g, encodeURIComponent);
    return url;
  });
  onTestFinished(() => newer.mockRestore());
  const start = parseTypedUrl(site.url('/start|^'));
  expect(await open({ typed: [start] }, { ignoreRobots: true }).visit(startTask(start))).toMatchObject({
    url: site.url('/end|^'),
    hops: [{ url: site.url('/start|^') }],
  });
});

test('--help and a saved file load neither the HTTP client nor the browser', async () => {
  const folder = folderOf({
    'page.html': article('Saved'),
    'watch.mjs': `import { createRequire } from 'node:module';
      const loaded = () => Object.keys(createRequire(import.meta.url).cache).join();
      process.on('exit', () => console.error('loaded:', /node_modules.(undici|playwright)/.exec(loaded())?.[1]));`,
  });
  const site = await serveSite({ '/': article('Served') });
  const env = { NODE_OPTIONS: `--import=${pathToFileURL(join(folder, 'watch.mjs'))}` };
  const loadedBy = async (...args: string[]) =>
    (await sitemill(args, { cwd: folder, env })).stderr.trim().split(' ').at(-1);
  expect(await loadedBy('--help')).toBe('undefined');
  expect(await loadedBy('convert', 'page.html')).toBe('undefined');
  expect(await loadedBy('convert', site.url())).toBe('undici');
});
