import { readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { assetOf } from '../../../src/convert/image.js';
import { convert } from '../../../src/files/index.js';
import { PNG } from '../../convert/support.js';
import { folderOf } from '../../files/support.js';
import { crawlSite, readExport } from '../../support/exports.js';
import { scratchFolder } from '../../support/folders.js';
import { article, serveSite } from '../../support/site.js';

const NAME = assetOf(PNG, 'png').name;
const SVG = '<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"/>';
const IMAGE = { body: PNG, headers: { 'content-type': 'application/octet-stream' } };
const images = (...sources: string[]) =>
  sources.map((src, at) => `<p>Figure ${at}: <img alt="Map ${at}" src="${src}"></p>`).join('');
const targetsIn = (markdown: string) => [...markdown.matchAll(/!\[[^\]]*\]\(([^)]*)\)/g)].map(([, target]) => target);

test('a crawl saves each image once, from any host that allows it, and restores a deleted one', async () => {
  const other = await serveSite({ '/logo': IMAGE, '/robots.txt': { body: 'User-agent: *\nDisallow: /private' } });
  const site = await serveSite({
    '/': article('Home', ['/b'], images(other.url('/logo'), other.url('/private'), '/gone.png', '/page.png')),
    '/b': article('B', [], images(other.url('/logo'))),
    '/page.png': article('Not an image'),
  });
  const options = { assets: true, wholePage: true };
  const { out, text, row } = await crawlSite(site.url(), options);
  expect(targetsIn(text('/'))).toEqual([
    `../assets/${NAME}`,
    other.url('/private'),
    site.url('/gone.png'),
    site.url('/page.png'),
  ]);
  expect(targetsIn(text('/b'))).toEqual([`../assets/${NAME}`]);
  expect(row('/')!.quality).toMatchObject({
    partial: false,
    warnings: [/robots/, /404/, /not an image/].map((cause) => expect.stringMatching(cause)),
  });
  expect([other.hits('/logo'), other.hits('/private')]).toEqual([1, 0]);

  rmSync(join(out, 'assets'), { recursive: true });
  await crawlSite(site.url(), { ...options, out });
  expect(readFileSync(join(out, 'assets', NAME))).toEqual(PNG);
});

test('an image that may come next time makes its page partial', async () => {
  const site = await serveSite({ '/': article('Home', [], images('/a.png')), '/a.png': { status: 503 } });
  expect((await crawlSite(site.url(), { assets: true, wholePage: true })).row('/')!.quality!.partial).toBe(true);
});

test("a saved page gives its data: images and local ones, from inside the input's folder only", async () => {
  const inline = `data:image/png;base64,${PNG.toString('base64')}`;
  const folder = folderOf({
    'in/sub/a.html': images(inline, 'a_files/my%20map.svg?v=1', '../../outside.png', 'link.png', 'notes.txt'),
    'in/sub/a_files/my map.svg': SVG,
    'in/sub/notes.txt': 'private',
    'outside.png': Buffer.concat([PNG, Buffer.from('private')]),
  });
  symlinkSync(join(folder, 'outside.png'), join(folder, 'in/sub/link.png'));
  const svg = assetOf(Buffer.from(SVG), 'svg').name;
  const out = scratchFolder();
  await convert(join(folder, 'in'), { out, assets: true, wholePage: true });
  const targets = targetsIn(readFileSync(join(out, 'pages/sub/a.md'), 'utf8'));
  expect(targets).toEqual([
    `../../assets/${NAME}`,
    `../../assets/${svg}`,
    '../../outside.png',
    'link.png',
    'notes.txt',
  ]);
  expect(readdirSync(join(out, 'assets')).sort()).toEqual([NAME, svg].sort());
});

test('with a source URL a local copy still comes first, and a private address needs leave', async () => {
  const site = await serveSite({ '/remote': { body: SVG } });
  const folder = folderOf({
    'a.html': images('img/a.png', site.url('/remote')),
    'a.html.json': JSON.stringify({ url: site.url('/docs/') }),
    'img/a.png': PNG,
  });
  const out = scratchFolder();
  const options = { out, assets: true, wholePage: true, rate: 0 };
  await convert(join(folder, 'a.html'), options);
  expect(readExport(out).rows[0].quality!.warnings).toEqual([expect.stringContaining('private')]);
  expect([site.requests, readdirSync(join(out, 'assets'))]).toEqual([[], [NAME]]);
  await convert(join(folder, 'a.html'), { ...options, allowPrivate: true });
  expect(readdirSync(join(out, 'assets'))).toHaveLength(2);
});
