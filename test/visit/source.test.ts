import { brotliCompressSync, brotliDecompressSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { convertSource } from '../../src/visit/source.js';
import { PNG } from '../convert/support.js';
import { article, serveSite } from '../support/site.js';
import { convertOptions } from '../../src/options/convert.js';
import { Session } from '../../src/visit/session.js';
import type { SourcedPage } from '../../src/visit/types.js';

function open(url: string, options = {}) {
  const session = Session.open(convertOptions.parse({ rate: 0, ...options }), { typed: [new URL(url)] });
  onTestFinished(() => session.close());
  const assetFolder = '../assets/';
  return {
    async visit(renderAdvice?: 'sample') {
      const outcome = await session.visit({ url, purpose: 'start', renderAdvice }, { assetFolder });
      expect(outcome).toMatchObject({ kind: 'converted' });
      return outcome as SourcedPage;
    },
    async reconvert(source: Uint8Array, storedImage?: (url: string) => string | undefined) {
      const context = (await session.network()).contextFor(session.toolsFor({ assetFolder, storedImage }));
      return convertSource(source, { ...context, renderer: () => expect.unreachable() });
    },
  };
}

const PROSE = `<p>${'A sentence that explains the matter at some length. '.repeat(8)}</p>`;
const ADDS = `<script>document.querySelector('main').insertAdjacentHTML('beforeend', '<p>The kettle costs 42 pounds today.</p>')</script>`;

test('a source gives the page that a visit gives under other options, frames and noindex included', async () => {
  const frames = '<iframe src="/outer"></iframe><iframe src="/down"></iframe><iframe src="/gone"></iframe>';
  const site = await serveSite({
    '/': {
      body: article('Home', ['/next'], `${PROSE}<p class="ad">Buy kettles.</p>${frames}`),
      headers: { 'x-robots-tag': 'noindex', 'set-cookie': 'token=secret' },
    },
    '/outer': `${PROSE}<iframe src="/inner"></iframe>`,
    '/inner': '<p>The innermost words.</p>',
    '/down': { status: 403 },
  });
  const options = { selector: 'main', remove: ['.ad'] };
  const { source } = await open(site.url()).visit();
  const { conversion } = await open(site.url(), options).visit();
  expect(conversion).toMatchObject({
    markdown: expect.stringMatching(/^(?!.*kettles).*innermost/s),
    metadata: { noindex: true },
    quality: { grade: 'C', warnings: [expect.stringContaining('/down is missing: HTTP 403')] },
  });
  site.requests.length = 0;
  expect(await open(site.url(), options).reconvert(source)).toMatchObject({ conversion, isSelfContained: false });
  expect(site.requests).toEqual([]);
  expect(brotliDecompressSync(source.subarray(4)).toString()).not.toContain('secret');
});

test('the choice between the sent and the rendered copy is made again', async () => {
  const site = await serveSite({ '/': article('Home', [], `<div id="text">${PROSE}</div>`) + ADDS });
  const { source, conversion, rendering } = await open(site.url()).visit('sample');
  expect(conversion.markdown).toContain('42 pounds');
  const again = (options = {}) => open(site.url(), options).reconvert(source);
  expect(await again()).toMatchObject({ conversion, rendering });
  for (const options of [{ selector: '#text' }, { render: 'never' }])
    expect(await again(options)).toMatchObject({
      conversion: { markdown: expect.not.stringContaining('42') },
      rendering: { rendered: false },
    });
  expect(await again({ encoding: 'koi8-r' })).toMatchObject({ kind: 'failed', reason: 'incomplete' });
});

test('the encoding can be changed, and options that need the browser ask for a crawl', async () => {
  const body = Buffer.from(article('Home', [], '<p>\xcf\xf0\xe8\xe2\xe5\xf2</p>'), 'latin1');
  const site = await serveSite({ '/': { body, headers: { 'content-type': 'text/html; charset=windows-1251' } } });
  const { source } = await open(site.url(), { encoding: 'koi8-r' }).visit();
  expect(await open(site.url()).reconvert(source)).toMatchObject({
    conversion: { markdown: expect.stringContaining('Привет') },
  });
  expect(await open(site.url(), { render: 'always' }).reconvert(source)).toMatchObject({
    reason: 'incomplete',
    detail: expect.stringContaining('the browser has not seen it'),
  });
});

test('images get their paths wherever they stand, and stored ones need no request', async () => {
  const image = (src: string) => `<img alt="Map" src="${src}">`;
  const table = `<table><tr><th>A<th>B<tr><td><ul><li>${image('/a(1.png?x&y')}<li>b<ul><li>c</ul></ul><td><pre>d\ne</pre></table>`;
  const others = `<p>${image('/a(1.png?x&y')} ${image('/gone(.png')} ${image('data:image/png;base64,AAAA')}</p>`;
  const site = await serveSite({ '/': article('Home', [], table + others), '/a(1.png': { body: PNG } });
  const reader = open(site.url(), { assets: true, wholePage: true });
  const { source, conversion } = await reader.visit();
  const { name } = conversion.assets[0]!;
  expect(conversion.imageAssets).toEqual({ [site.url('/a(1.png?x&y')]: name });
  expect(conversion.markdown).toContain(`<img src="../assets/${name}" alt="Map">`);
  expect(conversion.markdown).toContain(`![Map](../assets/${name}) ![Map](${site.url('/gone\\(.png')}) Map`);
  const again = await open(site.url(), { assets: true, wholePage: true }).reconvert(
    source,
    (url) => conversion.imageAssets![url],
  );
  expect(again).toMatchObject({ conversion: { ...conversion, assets: [] } });
  expect(site.hits('/a(1.png?x&y')).toBe(1);
});

test('version 1 stays readable, and a damaged source says so', async () => {
  const url = 'http://127.0.0.1/';
  const frames = [{ src: `${url}f`, frame: { url: `${url}f`, contentType: 'text/html', bytes: 10 } }];
  const head = JSON.stringify({ url, headers: { 'content-type': 'text/html' }, bytes: 35, frames });
  const plain = `${head}\n<p>One</p><iframe src="f"></iframe><p>Two</p>`;
  const source = Buffer.concat([Buffer.from('SMS\x01'), brotliCompressSync(plain)]);
  const { reconvert } = open(url, { wholePage: true });
  expect(await reconvert(source)).toMatchObject({ conversion: { markdown: 'One\n\nTwo' } });
  for (const damaged of [source.subarray(0, 40), Buffer.from('SMS\x02')])
    expect(await reconvert(damaged)).toMatchObject({ kind: 'failed', reason: 'unreadable' });
});
