import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { crawl, reconvert, type CrawledPage, type CrawlInput } from '../../src/index.js';
import { matchesItsDigest } from '../../src/store/page-file.js';
import { readExport } from '../support/exports.js';
import { scratchFolder } from '../support/folders.js';
import { article, serveSite, type Site } from '../support/site.js';

async function run(site: Site, input: CrawlInput) {
  const running = crawl(site.url(), { rate: 0, retries: 0, ...input, out: input.out ?? scratchFolder() });
  const pages: CrawledPage[] = [];
  for await (const page of running) pages.push(page);
  const summary = await running.summary;
  return { summary, pages, ...readExport(summary.out, site.origin) };
}

const PRODUCT = `<p>A kettle for the office, which boils a litre in two minutes.</p>
  <select id="currency"><option value="1">Euro<option value="2">Pound</select>
  <form><button id="trade">Trade</button></form><p id="prices"></p>
  <div style="position: fixed; inset: 0"></div>
  <script>document.forms[0].onsubmit = async (event) => {
    event.preventDefault();
    const answer = await fetch('/prices?in=' + currency.value, { method: 'POST' });
    prices.innerHTML = '<b>' + (await answer.text()) + '</b>';
  }</script>`;

test('actions bring hidden content, their misses reach the summary, and reconvert keeps both', async () => {
  const site = await serveSite({
    '/': article('Shop', ['/p/kettle', '/p/plain']),
    '/p/kettle': article('Kettle', [], PRODUCT),
    '/p/plain': article('Plain'),
    '/prices?in=2': 'Twelve pounds each',
  });
  const actions = [{ select: '#currency', value: 'Pound' }, { click: '#trade' }, { waitFor: '#prices b' }];
  const { out, summary, text, row } = await run(site, {
    rules: [{ path: '/p/', actions, fields: { price: '#prices' } }],
  });
  expect(text('/p/kettle')).toContain('fields:\n  price: "Twelve pounds each"');
  expect(text('/p/kettle')).toContain('**Twelve pounds each**');
  expect(row('/')!.rendered).toBe(false);
  const misses = [
    'action "click: #trade',
    'action "select: #currency',
    'action "waitFor: #prices b',
    'field "price: #prices',
  ];
  expect(summary.warnings).toEqual(misses.map((miss) => `The ${miss}" found nothing on ${site.url('/p/plain')}`));

  site.close();
  expect(await reconvert(out, { fields: { name: 'h1' } })).toMatchObject({
    reconverted: 3,
    warnings: summary.warnings,
  });
  expect(text('/p/kettle')).toContain('fields:\n  name: "Kettle"\n  price: "Twelve pounds each"');
});

test('fields come from the whole page, stay text, and are counted on unchanged pages too', async () => {
  const head = '<meta name="rev" content="1.10"><footer><i></i><i>a: "b"<br>#c</i></footer>';
  const site = await serveSite({ '/': article('Home', ['/a', '/b']) + head, '/a': article('A'), '/b': article('B') });
  const { out, text } = await run(site, { fields: { no: 'meta[name=rev]', 'größe in cm': 'footer i' } });
  expect(parse(text('/').split('---\n')[1], { version: '1.1' }).fields).toEqual({
    no: '1.10',
    'größe in cm': 'a: "b" #c',
  });
  expect(matchesItsDigest(text('/'))).toBe(true);
  const { summary } = await run(site, { out });
  expect(summary.unchanged).toBe(3);
  expect(summary.warnings).toContain(
    `The field "no: meta[name=rev]" found nothing on 2 pages, such as ${site.url('/a')}`,
  );
});

const serveChain = () =>
  serveSite({
    '/': article('Home', ['/a', '/b', '/c']),
    '/a': article('A', ['/d']),
    '/b': article('B'),
    '/c': article('C'),
    '/d': article('D'),
  });

test.each([false, true])('filterUrl (async: %s) narrows the crawl, and a throw fails one URL', async (isAsync) => {
  const site = await serveChain();
  const filter = (url: string) => {
    if (url.endsWith('/c')) throw new Error('no c');
    return !url.endsWith('/b');
  };
  const { exported, row } = await run(site, { filterUrl: isAsync ? async (url) => filter(url) : filter });
  expect(exported).toEqual(['/', '/a', '/d']);
  expect(row('/b')).toMatchObject({ status: 'skipped', reason: 'excluded' });
  expect(row('/c')).toMatchObject({ status: 'failed', reason: 'hook-failed', detail: expect.stringContaining('no c') });
  expect(site.hits('/b') + site.hits('/c')).toBe(0);
});

test('transform shapes what is stored, and runs again only when it or the page changes', async () => {
  const site = await serveChain();
  let [mark, failing] = ['one', '/a'];
  const transform: CrawlInput['transform'] = (markdown, { url, metadata }) => {
    if (url.endsWith(failing)) throw new Error('broken');
    return `${markdown}\n\n${mark} ${metadata.title}`;
  };
  const { out, exported, row, text, pages } = await run(site, { transform });
  expect(exported).toEqual(['/', '/b', '/c', '/d']);
  expect(row('/a')).toMatchObject({ status: 'failed', reason: 'hook-failed' });
  expect(text('/b')).toMatch(/\n\none B\n$/);
  expect(structuredClone(pages[0])).toMatchObject({
    metadata: { title: 'Home' },
    links: ['/a', '/b', '/c'].map(site.url),
  });
  expect(Buffer.from((await pages[0].readSource())!.bytes).toString()).toBe(site.routes['/']);

  [mark, failing] = ['two', '/none'];
  expect((await run(site, { out, transform })).summary).toMatchObject({ unchanged: 4, added: 1 });
  expect(await reconvert(out, { transform, transformVersion: 2 })).toMatchObject({ reconverted: 4 });
  expect(text('/b')).toMatch(/about B\.\n\ntwo B\n$/);
  await expect(reconvert(out)).rejects.toThrow('hooks (transform)');
  await expect(crawl({ out }).summary).rejects.toThrow('hooks (transform)');
  const { summary } = await run(site, { out });
  expect(summary).toMatchObject({ reconverted: 5, warnings: [expect.stringContaining('lacks (transform)')] });
});

test('beforeCapture gets the page in the browser, and a throw fails that page alone', async () => {
  const site = await serveChain();
  const { out, exported, row, text } = await run(site, {
    async beforeCapture(page, { url }) {
      if (url.endsWith('/a')) throw new Error('broken');
      await page.locator('main p').evaluate((element) => element.append(' Hooked.'));
    },
  });
  expect(exported).toEqual(['/', '/b', '/c', '/d']);
  expect(row('/a')).toMatchObject({ reason: 'hook-failed', detail: 'the beforeCapture hook failed: broken' });
  await reconvert(out, { remove: 'h1' });
  expect(text('/d')).toContain('about D. Hooked.');
});

test('hooks are refused with redis, and wrong steps by name', () => {
  const start = (input: object) => () => crawl('https://example.com/', input);
  expect(start({ redis: 'redis://127.0.0.1', transform: String })).toThrow('Hooks (transform) run in this process');
  expect(start({ sites: [{ url: 'example.com', actions: [{ click: null }] }] })).toThrow(
    /entry 1, actions, entry 1.*# in quotes/,
  );
  expect(start({ sites: [{ url: 'example.com', concurrency: 2 }] })).toThrow('"concurrency" cannot stand here');
});
