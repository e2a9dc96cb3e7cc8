import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCookieFile } from '../../../src/visit/fetch/cookie-file.js';
import { CookieJar } from '../../../src/visit/fetch/cookie-jar.js';
import { scratchFolder } from '../../support/folders.js';

function read(content: string | Buffer) {
  const path = join(scratchFolder(), 'cookies');
  writeFileSync(path, content);
  return readCookieFile(path);
}

const wide = { name: 'wide', value: '1', domain: '.example.com', path: '/' };
const own = { name: 'own', value: 'a=b', domain: 'example.com', path: '/docs', secure: true, httpOnly: true };
const old = { name: 'old', value: '1', domain: 'example.com', path: '/' };
const NETSCAPE = [
  '# Netscape HTTP Cookie File',
  '',
  'example.com\tTRUE\t/\tFALSE\t0\twide\t1',
  '#HttpOnly_example.com\tFALSE\t/docs\tTRUE\t4102444800\town\ta=b',
  'example.com\tFALSE\t/\tFALSE\t1000\told\t1',
].join('\r\n');

test.each([
  [
    'storage state',
    JSON.stringify({ cookies: [{ ...wide, expires: -1 }, own, { ...old, expires: 1000 }], origins: [] }),
  ],
  [
    "an extension's JSON",
    JSON.stringify([
      { ...wide, sameSite: null },
      { ...own, hostOnly: true, sameSite: 'no_restriction' },
      { ...old, expirationDate: 1000.5 },
    ]),
  ],
  ['cookies.txt', NETSCAPE],
  ['cookies.txt pasted with spaces', NETSCAPE.replaceAll('\t', '    ')],
  ['cookies.txt in UTF-16', Buffer.from(`\ufeff${NETSCAPE}`, 'utf16le')],
])('%s follows its domain, path, scheme and expiry', async (_name, content) => {
  const jar = new CookieJar((await read(content)).cookies);
  const urls = [
    'https://example.com/docs/a',
    'http://example.com/docs/a',
    'https://www.example.com/docs/a',
    'https://example.org/',
  ];
  expect(urls.map((url) => jar.headerFor(url))).toEqual(['own=a=b; wide=1', 'wide=1', 'wide=1', '']);
  expect(jar.forBrowser()).toMatchObject([wide, own]);
});

test.each([
  ['sid=hunter2', 'line 1 does not have the seven fields'],
  ['example.com\tTRUE\t/\tFALSE\t4.1E+09\tsid\thunter2', 'line 1 does not have the seven fields'],
  ['[{"name":"sid","value":"hunter2"}]', 'cookies[0].domain is missing'],
  ['[{"name":"sid","value":"hunter2"', 'JSON is malformed'],
  ['', 'no cookies'],
])('%j is refused without being quoted', async (content, cause) => {
  const { message } = await read(content).catch((error) => error);
  expect(message).toContain(cause);
  expect(message).not.toContain('hunter2');
});
