import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { defaultFolderFor } from '../../../src/crawl/description.js';
import { writeExport } from '../../outputs/export/support.js';
import { MAIN, sitemill } from '../../support/cli.js';
import { crawlSite } from '../../support/exports.js';
import { scratchFolder } from '../../support/folders.js';
import { article, serveSite } from '../../support/site.js';

async function connect(...flags: string[]) {
  const storage = scratchFolder();
  const client = new Client({ name: 'test', version: '1' });
  const args = [MAIN, 'mcp', '--storage', storage, '--rate', '0', ...flags];
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  onTestFinished(() => client.close());
  const call = async (name: string, input: Record<string, unknown>, options = {}) => {
    const { content, isError = false } = await client.callTool({ name, arguments: input }, options);
    return { isError, text: (content[0] as { text: string }).text };
  };
  return { client, storage, call };
}

const refusal = (words: string) => ({ isError: true, text: expect.stringContaining(words) });
const untrustedIn = (text: string) => /<(untrusted-\w+)>\n([^]*)\n<\/\1>$/.exec(text)![2];

test('read_url gives a long page in parts, from one request, marked as untrusted', async () => {
  const paragraphs = Array.from(
    { length: 300 },
    (_, index) => `Paragraph ${index}. ${'It goes on and on. '.repeat(5)}End.`,
  );
  const site = await serveSite({ '/': article('Long', [], paragraphs.map((text) => `<p>${text}</p>`).join('')) });
  const { client, call } = await connect('--allow-private');
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
    'read_url',
    'map_site',
    'crawl_site',
    'search_export',
    'read_page',
    'outline',
  ]);
  const first = await call('read_url', { url: site.url() });
  const second = await call('read_url', { url: site.url(), part: 2 });
  expect(first.text).toMatch(/^grade: A\nretrieved_at: .*\npart: 1 of 2; call again with part 2/);
  expect(untrustedIn(second.text)).toContain(`source: ${site.url()}\ntitle: Long\n`);
  expect([first, second].flatMap(({ text }) => untrustedIn(text).match(/^Paragraph.*/gm))).toEqual(paragraphs);
  expect(await call('read_url', { url: site.url(), part: 3 })).toEqual(refusal('the last is 2'));
  expect(site.hits('/')).toBe(1);
});

test('map_site sizes a site up, and stores nothing', async () => {
  const site = await serveSite({ '/': article('Home', ['/pets']), '/pets': article('Pets') });
  const { call, storage } = await connect('--allow-private');
  const { text } = await call('map_site', { url: site.url(), listUrls: 10 });
  expect(text).toMatch(/^pages: 2\n/);
  expect(untrustedIn(text)).toContain(`url: ${site.url('/pets')}`);
  expect(readdirSync(storage)).toEqual([]);
});

test('an agent crawls, searches and reads, and a new crawl is searched anew', async () => {
  const site = await serveSite({
    '/': article('Home', ['/pets', '/secret']),
    '/pets': article(
      'Pets',
      [],
      '<p>Many animals live here.</p><h2 id="s1">Care</h2><p>Feeding a tortoise takes patience.</p>',
    ),
    '/robots.txt': 'User-agent: *\nDisallow: /secret',
  });
  const { call, storage } = await connect('--allow-private');
  const progress: unknown[] = [];
  const crawled = await call('crawl_site', { url: site.url() }, { onprogress: (step: unknown) => progress.push(step) });
  expect(crawled.text).toContain(`export: ${readdirSync(storage)[0]}\npages: 2\n`);
  expect(progress.length).toBeGreaterThan(0);
  const found = await call('search_export', { query: 'tortoises feed' });
  expect(untrustedIn(found.text)).toContain(
    `url: ${site.url('/pets#s1')}\ntitle: Pets\nsection: Pets > Care\npart: 1\n`,
  );
  const section = await call('read_page', { url: site.url('/pets#s1') });
  expect(untrustedIn(section.text)).toMatch(/title: Pets\n\n## Care\n\nFeeding a tortoise takes patience.$/);
  expect((await call('read_page', { url: site.url('/pets#none') })).text).toMatch(/whole page[^]*Many animals/);
  expect(untrustedIn((await call('outline', { url: site.url('/pets') })).text)).toBe('Pets #pets\n  Care #s1');
  expect(untrustedIn((await call('outline', { include: ['/pets'] })).text)).toBe(`${site.url('/pets')} Pets`);
  expect(await call('read_page', { url: site.url('/secret') })).toEqual(refusal('robots.txt'));
  expect(await call('read_url', { url: site.url('/secret') })).toEqual(refusal('robots.txt'));

  site.routes['/pets'] = String(site.routes['/pets']).replace('tortoise', 'parrot');
  await call('crawl_site', { url: site.url() });
  expect((await call('search_export', { query: 'tortoise' })).text).toContain('results: none');
});

test("an agent refreshes the user's export as the user made it, and leaves what `crawl --out` repeats", async () => {
  const site = await serveSite({
    '/': article('Home', ['/old', '/a', '/b'], '<p class="banner">Our shop opens on Sundays too.</p>'),
    '/old': article('Old'),
    '/a': article('First'),
    '/b': article('Second'),
  });
  const config = join(scratchFolder(), 'server.json');
  writeFileSync(config, JSON.stringify({ remove: 'h6', sites: [{ url: 'https://other.test/', remove: 'h5' }] }));
  const { call, storage } = await connect('--allow-private', '--config', config);
  const out = join(storage, basename(defaultFolderFor(site.url())));
  await crawlSite(site.url(), { out, include: ['/a', '/b'], sites: [{ url: site.url(), remove: ['.banner'] }] });
  site.routes['/a'] = article('First', [], '<p>A parrot has moved in.</p>');
  const refreshed = await call('crawl_site', { url: site.url('/old.html'), include: ['/**'] });
  expect(refreshed.text).toMatch(/pages: 3\n[^]*changes: 1 changed\n/);
  expect(site.hits('/old')).toBe(0);

  await call('crawl_site', { url: site.url(), maxPages: 1 });
  site.routes['/b'] = article('Second', [], '<p>A tortoise has moved in.</p>');
  const { stdout } = await sitemill(['crawl', '--out', out, '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ pages: 3, changed: 1 });
});

test("an agent does not put a guest's view in the place of the user's signed-in pages", async () => {
  const site = await serveSite({
    '/': ({ headers }) => article('Prices', [], `<p>A sack costs ${headers.authorization ? 4 : 9} shillings.</p>`),
  });
  const cookies = join(scratchFolder(), 'cookies.txt');
  writeFileSync(cookies, 'other.test\tFALSE\t/\tFALSE\t0\tsession\t1\n');
  const { call, storage } = await connect('--allow-private', '--cookies', cookies);
  const out = join(storage, basename(defaultFolderFor(site.url())));
  await crawlSite(site.url(), { out, header: ['Authorization: Bearer key'] });
  expect(await call('crawl_site', { url: site.url() })).toEqual(refusal('made with credentials'));
  expect((await call('read_page', { url: site.url() })).text).toContain('costs 4 shillings');
});

test('search finds words in any script, and takes no query for syntax', async () => {
  const { call, storage } = await connect();
  const bodies = {
    zh: '如何安装软件包。',
    zh2: '安全的服装。',
    ja: '東京タワーへ行く',
    ko: '한국어를 배우다',
    fr: 'Un café: os.path.join',
    hi: 'हिन्दी भाषा',
  };
  writeExport(
    join(storage, 'docs'),
    Object.entries(bodies).map(([name, body]) => ({ url: `/${name}`, body })),
  );
  const wanted = {
    安装: 'zh',
    怎样安装软件: 'zh',
    タワー: 'ja',
    한국어: 'ko',
    CAFE: 'fr',
    'path.join': 'fr',
    भाषा: 'hi',
    'café AND (NEAR* "': 'fr',
    '*': '',
  };
  for (const [query, name] of Object.entries(wanted)) {
    const { text, isError } = await call('search_export', { query });
    expect([query, isError, text.match(/(?<=^url: https:\/\/site.test\/).*/gm)?.join() ?? '']).toEqual([
      query,
      false,
      name,
    ]);
  }
});

test('no tool reaches a private address unless that is allowed', async () => {
  const site = await serveSite({ '/': article('Inside') });
  const { call, storage } = await connect();
  for (const tool of ['read_url', 'map_site', 'crawl_site'])
    for (const url of [site.url(), site.url().replace('127.0.0.1', 'localhost')])
      expect(await call(tool, { url })).toEqual(refusal('private address'));
  expect((await call('crawl_site', { url: site.url(), allowPrivate: true })).isError).toBe(true);
  expect([site.requests, readdirSync(storage)]).toEqual([[], []]);
});

test('no tool reads or writes outside the storage folder', async () => {
  const { call, storage } = await connect('--allow-private');
  const outside = writeExport(scratchFolder(), [{ url: '/', body: 'hidden words' }]);
  const secret = join(outside, 'secret.md');
  writeFileSync(secret, 'hidden words');
  symlinkSync(outside, join(storage, 'link'));
  writeExport(join(storage, 'docs'), [{ url: '/', file: `../../${secret.split('/').slice(-2).join('/')}` }]);
  for (const url of [`file://${secret}`, secret])
    for (const tool of ['read_url', 'map_site', 'crawl_site'])
      expect(await call(tool, { url })).toEqual(refusal('http or https'));
  for (const name of [outside, '..', 'link'])
    expect(await call('read_page', { export: name, url: 'https://site.test/' })).toEqual(refusal('There are: docs.'));
  expect(await call('read_page', { url: 'https://site.test/' })).toEqual(refusal('not a file inside pages/'));
  expect((await call('search_export', { query: 'hidden' })).text).toMatch(/results: none\nwarning: .*: 1$/);
});

test('it ends when its client does', async () => {
  expect(await sitemill(['mcp', '--storage', scratchFolder()])).toEqual({ code: 0, stdout: '', stderr: '' });
});
