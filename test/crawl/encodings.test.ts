import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import '@exodus/bytes/encoding.js';
import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
import { expect, test } from 'vitest';
import { readTextFile } from '../../src/options/read-text-file.js';
import { crawlSite, fileOf } from '../support/exports.js';
import { scratchFolder } from '../support/folders.js';
import { article, serveSite } from '../support/site.js';

const RUSSIAN = 'Паром отходит от пристани каждое утро в семь часов.';
const JAPANESE = 'フェリーは毎朝七時に港を出ます。';
const SCRIPT = `<script type="text/plain">${'var width = window.innerWidth;\n'.repeat(300)}</script>`;

const encode = (text: string, encoding: string) =>
  Buffer.from(unescape(percentEncodeAfterEncoding(encoding, text, '%')), 'latin1');
const sent = (html: string, encoding: string, type = 'text/html') => ({
  headers: { 'content-type': type },
  body: encode(html, encoding),
});
const saying = (text: string) => article('Ferry', [], `<p>${text}</p>`);

test('pages are read as a browser reads them, whether they declare their encoding or not', async () => {
  const undeclared = Object.entries({
    'windows-1252': 'Die Fähre legt früh ab – “pünktlich”, für 5 € oder £4.',
    'windows-1251': RUSSIAN,
    'koi8-r': RUSSIAN,
    shift_jis: JAPANESE,
    'euc-jp': JAPANESE,
    gbk: '渡轮每天早上七点从码头出发。',
    big5: '渡輪每天早上七點從碼頭出發。',
    'euc-kr': '여객선은 매일 아침 일곱 시에 출발합니다.',
  });
  const declared = Object.entries({
    'iso-2022-jp': JAPANESE,
    'iso-8859-8-i': 'המעבורת יוצאת כל בוקר',
    'x-mac-cyrillic': RUSSIAN,
  });
  const pages = [
    ...undeclared.map(([name, text]) => [`/${name}`, text, sent(saying(text), name)] as const),
    ...undeclared.map(([name, text]) => [`/long-${name}`, text, sent(SCRIPT + saying(text) + SCRIPT, name)] as const),
    ...declared.map(
      ([name, text]) => [`/${name}`, text, sent(saying(text), name, `text/html;charset=${name}`)] as const,
    ),
    ...declared.map(
      ([name, text]) => [`/meta-${name}`, text, sent(`<meta charset=${name}>${saying(text)}`, name)] as const,
    ),
  ];
  const site = await serveSite({
    '/': article(
      'Home',
      pages.map(([path]) => path),
    ),
    ...Object.fromEntries(pages.map(([path, , reply]) => [path, reply])),
  });
  const { text } = await crawlSite(site.url());
  expect(pages.filter(([path, said]) => !text(path).includes(said)).map(([path]) => path)).toEqual([]);
});

test.each(['never', 'always'])('a query is sent in the encoding of its page, with --render %s', async (render) => {
  const query = '/find?name=%EF%E0%F0%EE%EC';
  const site = await serveSite({
    '/': sent(saying(`${RUSSIAN} <a href="/find?name=паром">Паром</a>`), 'windows-1251'),
    [query]: article('Found'),
  });
  const { exported, text } = await crawlSite(site.url(), { render });
  expect(exported).toEqual(['/', query]);
  expect(text('/')).toContain(`[Паром](${site.url(query)})`);
});

test.each(['never', 'always'])(
  '--encoding mends an export of a site that declares wrongly, with --render %s',
  async (render) => {
    const site = await serveSite({ '/': sent(saying(RUSSIAN), 'windows-1251', 'text/html; charset=iso-8859-1') });
    const { out, text } = await crawlSite(site.url(), { render: 'never' });
    expect(text('/')).not.toContain(RUSSIAN);
    await crawlSite(site.url(), { out, render, encoding: 'windows-1251' });
    expect(text('/')).toContain(RUSSIAN);
  },
);

test("a user's own file is read in its encoding", async () => {
  const path = join(scratchFolder(), 'sitemill.yaml');
  writeFileSync(path, encode(`# ${RUSSIAN}\r\nout: выгрузка\r\n`, 'windows-1251'));
  expect(await readTextFile(path, 'config file')).toContain('\nout: выгрузка\n');
});

test.each([
  ['text/html', '', 'auto'],
  ['text/plain', 'Redirecting', 'auto'],
  ['text/html', '<base href="/else/"><p>Moved', 'always'],
])('a Refresh header on %s %j is followed, with --render %s', async (type, body, render) => {
  const site = await serveSite({
    '/': { headers: { 'content-type': type, refresh: '0;url=target' }, body },
    '/target': article('Target'),
  });
  expect((await crawlSite(site.url(), { render })).exported).toEqual(['/target']);
});

test('a path keeps | and ^ as they were written, so its file has one name on every Node', async () => {
  const paths = ['/a%5Eb', '/a%7Cb', '/a^b', '/a^b/c', '/a|b'];
  const site = await serveSite({ '*': ({ url }) => article(url!), '/': article('Home', paths) });
  const { row } = await crawlSite(site.url(), { sitemap: false });
  expect(paths.map((path) => row(path)?.file)).toEqual(paths.map((path) => fileOf(site.url(path))));
});
