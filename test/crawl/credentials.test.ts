import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { sitemill } from '../support/cli.js';
import { crawlSite, readExport } from '../support/exports.js';
import { everyByteOf, scratchFolder } from '../support/folders.js';
import { serveProxy } from '../support/proxy.js';
import { article, redirect, serveSite } from '../support/site.js';

const SECRET = 'hunter2secret';
const appFetching = (url: string) =>
  `<div id="app"></div><script>fetch('${url}').then((r) => r.text()).then((text) => (app.innerHTML = text))</script>`;

function cookieFile() {
  const path = join(scratchFolder(), 'cookies.json');
  writeFileSync(
    path,
    JSON.stringify([{ name: 'sid', value: SECRET, domain: '127.0.0.1', path: '/', sameSite: 'lax' }]),
  );
  return path;
}

test('headers and cookies reach the site by HTTP and from the browser, and nothing else', async () => {
  const other = await serveSite({ '*': { headers: { 'content-type': 'text/javascript' }, body: '' } }, '127.0.0.2');
  const site = await serveSite({
    '/': article('Home', ['/app', '/out']),
    '/app': `<script src="${other.url('/lib.js')}"></script><script src="/out"></script>${appFetching('/data')}`,
    '/data': article('Fetched by script'),
    '/out': redirect(other.url('/landing')),
  });
  const out = scratchFolder();
  const flags = ['--rate', '0', '--out', out, '--header', `X-Token: ${SECRET}`, '--cookies', cookieFile()];
  const { code, stdout, stderr } = await sitemill(['crawl', site.url().replace('//', `//me:${SECRET}@`), ...flags]);
  expect(code).toBe(0);
  expect(readExport(out, site.origin).text('/app')).toContain('Fetched by script');
  const authorization = `Basic ${btoa(`me:${SECRET}`)}`;
  for (const path of ['/', '/data']) {
    const { headers } = site.requests.find((request) => request.path === path)!;
    expect(headers).toMatchObject({ 'x-token': SECRET, cookie: `sid=${SECRET}`, authorization });
  }
  expect(other.requests.map(({ path }) => path).sort()).toEqual(['/landing', '/lib.js']);
  expect([stdout, stderr, JSON.stringify(other.requests), everyByteOf(out)].join()).not.toMatch(
    new RegExp(`${SECRET}|${authorization}`),
  );
});

test('a choice that a link makes is not kept for later pages, unlike that of the start URL', async () => {
  const choosing = (title: string, cookies: string[], links: string[]) => ({
    headers: { 'set-cookie': cookies },
    body: article(title, links),
  });
  const site = await serveSite({
    '/?lang=de': choosing('Home', ['lang=de'], ['/skins?skin=khaki']),
    '/skins?skin=khaki': choosing('Skins', ['look=wide%3D1%2Cskin%3Dkhaki', 'visit=abc'], ['/later']),
    '/later': article('Later'),
  });
  await crawlSite(site.url('/?lang=de'), { allUrls: true });
  expect(site.requests.find(({ path }) => path === '/later')!.headers.cookie).toBe('lang=de; visit=abc');
});

test("a start URL's redirect to another origin does not carry the headers", async () => {
  const other = await serveSite({ '/': article('Other') });
  const site = await serveSite({ '/': redirect(other.url()) });
  expect((await crawlSite(site.url(), { header: { Authorization: SECRET } })).exported).toEqual([other.url()]);
  expect(JSON.stringify(other.requests)).not.toContain(SECRET);
});

test('with credentials, links that sign out or delete are skipped', async () => {
  const unsafe = ['/logout', '/item?action=delete', '/users/sign_out', '/posts/1/delete'];
  const site = await serveSite({
    '*': ({ url }) => article(url!, [...unsafe, '/deleting-files', '/via']),
    '/via': redirect('/logout'),
  });
  const result = await crawlSite(site.url(), { cookies: cookieFile() });
  expect(unsafe.map((path) => result.row(path)?.reason)).toEqual(unsafe.map(() => 'unsafe-link'));
  expect(unsafe.map(site.hits)).toEqual([0, 0, 0, 0]);
  expect(result.exported).toContain('/deleting-files');
  expect((await crawlSite(site.url())).exported).toContain('/posts/1/delete');
});

test('a proxy carries our requests and those of the browser, with its password', async () => {
  const site = await serveSite({ '/': appFetching('/data'), '/data': article('Through the proxy') });
  const proxy = await serveProxy();
  const result = await crawlSite(site.url(), { proxy: proxy.url.replace('//', '//me:pass@') });
  expect(result.text('/')).toContain('Through the proxy');
  expect(proxy.seen.map(({ target }) => target)).toEqual(site.requests.map(({ path }) => site.url(path)));
  expect(new Set(proxy.seen.map(({ authorization }) => authorization))).toEqual(new Set([`Basic ${btoa('me:pass')}`]));
  expect(JSON.stringify(site.requests)).not.toContain('proxy-authorization');
});

test('HTTP_PROXY applies unless NO_PROXY names the host', async () => {
  const site = await serveSite({ '/': article('Home') });
  const proxy = await serveProxy();
  vi.stubEnv('HTTP_PROXY', proxy.url);
  vi.stubEnv('NO_PROXY', '127.0.0.1');
  expect((await crawlSite(site.url())).summary.result).toBe('done');
  expect(proxy.seen).toEqual([]);
  vi.stubEnv('NO_PROXY', '');
  await crawlSite(site.url());
  expect(proxy.seen.map(({ target }) => target)).toContain(site.url());
});
