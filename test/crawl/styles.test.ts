import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { convert, reconvert } from '../../src/index.js';
import { start } from '../support/cli.js';
import { crawlSite } from '../support/exports.js';
import { scratchFolder } from '../support/folders.js';
import { prose } from '../support/prose.js';
import { lacksRedis, startRedis } from '../support/redis.js';
import { article, redirect, serveSite, type Route } from '../support/site.js';

const RULES = '.badge-sold-out{display:none}.sold-out .badge-sold-out{display:inline}';
const css = (body: string) => ({ headers: { 'content-type': 'text/css' }, body });
const product = (name: string, sheet: string, state = '', more = '') =>
  article(
    name,
    ['/', '/green', '/black'],
    `<p class="${state}">${prose(name)} <span class="badge-sold-out">Sold out</span></p>${more}`,
  ) + `<link rel="stylesheet" href="${sheet}">`;

/** `sheet` and `more` may change between crawls. */
async function serveShop(routes: Record<string, Route>, sheet = () => '/main.css') {
  const shop = { sheet, more: '' };
  const page = (name: string, state?: string) => () => product(name, shop.sheet(), state, shop.more);
  const site = await serveSite({
    '/': page('Shop'),
    '/green': page('Green'),
    '/black': page('Black', 'sold-out'),
    ...routes,
  });
  const sheetRequests = () => site.requests.filter(({ path }) => path.includes('.css')).length;
  return Object.assign(shop, site, { sheetRequests });
}
const soldOut = ({ text }: { text: (path: string) => string }) =>
  ['/', '/green', '/black'].filter((path) => text(path).includes('Sold out'));

test('a run reads each sheet once, and reconvert asks for none', async () => {
  let stamp = 0;
  const shop = await serveShop(
    {
      '/main.css': redirect('/theme/main.css'),
      '/theme/main.css': css('@import "parts.css"; @import url(paper.css) print;'),
      '/theme/parts.css': css(`@import "/main.css"; ${RULES}`),
    },
    () => `/main.css?t=${stamp++}`,
  );
  const first = await crawlSite(shop.url());
  expect([soldOut(first), shop.sheetRequests()]).toEqual([['/black'], 3]);
  shop.sheet = () => '/main.css';
  expect((await crawlSite(shop.url(), { out: first.out })).summary.changed).toBe(0);

  shop.requests.length = 0;
  expect((await crawlSite(shop.url(), { out: first.out })).summary.changed).toBe(0);
  expect(shop.sheetRequests()).toBe(3);
  shop.requests.length = 0;
  await reconvert(first.out, { remove: ['h1'] });
  expect(first.text('/green')).not.toContain('# Green');
  expect([soldOut(first), shop.sheetRequests()]).toEqual([['/black'], 0]);
  await reconvert(first.out, { keepHidden: true });
  expect(soldOut(first)).toHaveLength(3);
});

test('a sheet that turns into an error, a page or nothing changes no page, even under a new name', async () => {
  const shop = await serveShop({ '/app.1f2e3d4c.css': css(RULES) }, () => '/app.1f2e3d4c.css');
  const { out } = await crawlSite(shop.url());
  for (const [at, fault] of [{ status: 503 }, article('Down for repairs'), { status: 404 }, css('')].entries()) {
    const sheet = at < 2 ? '/app.1f2e3d4c.css' : `/app.9a8b7c6${at}.css`;
    Object.assign(shop, { sheet: () => sheet, more: `<!-- ${at} -->` }).routes[sheet] = fault;
    const again = await crawlSite(shop.url(), { out });
    expect([again.summary.changed, again.summary.failed, soldOut(again)]).toEqual([0, 0, ['/black']]);
  }
});

test('a changed sheet makes unchanged pages again, and a failing one does not', async () => {
  const shop = await serveShop({ '/main.css': css('p{color:red}'), '/badges.css': css(RULES) });
  const { out } = await crawlSite(shop.url());
  const night = async (sheet: Route) => {
    shop.routes['/main.css'] = sheet;
    const again = await crawlSite(shop.url(), { out });
    return [again.summary.changed, soldOut(again).length];
  };
  expect(await night(css('p{color:blue}'))).toEqual([0, 3]);
  expect(await night(css('@import "badges.css";'))).toEqual([2, 1]);
  for (const fault of [{ status: 503 }, css('Back soon'), css('{"error":1}')])
    expect(await night(fault)).toEqual([0, 1]);
  expect(await reconvert(out, { remove: ['.nothing'] })).toMatchObject({ changed: 0, reconverted: 0 });
  expect(await night(css('p{color:red}'))).toEqual([2, 3]);
});

test('pages keep all of their text while their sheet has never come, and are made again when it does', async () => {
  const shop = await serveShop({ '/main.css': { status: 500 } });
  const first = await crawlSite(shop.url());
  expect([soldOut(first).length, first.summary.failed, shop.sheetRequests()]).toEqual([3, 0, 1]);
  expect(first.summary.warnings).toEqual([expect.stringContaining(shop.url('/main.css'))]);
  shop.routes['/main.css'] = css(RULES);
  expect(soldOut(await crawlSite(shop.url(), { out: first.out }))).toEqual(['/black']);
});

test('robots.txt covers sheets', async () => {
  const shop = await serveShop({
    '/main.css': css(RULES),
    '/robots.txt': { body: 'User-agent: *\nDisallow: /main.css' },
  });
  expect([soldOut(await crawlSite(shop.url())).length, shop.sheetRequests()]).toEqual([3, 0]);
});

test('what a sheet hides sends no page to the browser, unless a script shows it', async () => {
  const shop = await serveShop({ '/main.css': css(`${RULES}.late{display:none}`), '/a.js': { body: '' } });
  shop.more =
    '<p>Boil it.<span class="sr-only">Opens another window</span></p><p class="late">Fresh today from Assam</p><script src="/a.js"></script>';
  expect((await crawlSite(shop.url())).rows.filter((row) => row.rendered)).toEqual([]);
  shop.routes['/a.js'] = {
    headers: { 'content-type': 'text/javascript' },
    body: `document.querySelector('.late').style.display = 'block'`,
  };
  expect((await crawlSite(shop.url())).text('/green')).toContain('Fresh today from Assam');
});

test('the layout that a script gives to boxes is kept', async () => {
  const script = `document.styleSheets[0].insertRule('.k{white-space:pre}'); app.innerHTML = '<h1>Tea</h1><p>${prose('tea')}</p><div class=k>if a:\\n  b()</div>'`;
  const site = await serveSite({ '/': `<style></style><main id="app"></main><script>${script}</script>` });
  expect((await crawlSite(site.url())).text('/')).toContain('```\nif a:\n  b()\n```');
});

test.skipIf(lacksRedis)('workers share one reading of a sheet', async () => {
  const [redis, shop] = [await startRedis(), await serveShop({ '/main.css': css(RULES) })];
  for (let count = 0; count < 2; count++) start(['worker', '--redis', redis.url, '--concurrency', '1']);
  expect([soldOut(await crawlSite(shop.url(), { redis: redis.url })), shop.sheetRequests()]).toEqual([['/black'], 1]);
});

test('convert reads the sheets of a URL, and those of a saved page inside its folder only', async () => {
  const shop = await serveShop({ '/main.css': css(RULES) });
  expect((await convert(shop.url('/green'), { rate: 0 })).markdown).toMatch(/^(?!.*Sold out).*# Green/s);

  const root = scratchFolder();
  const files = {
    'outside.css': RULES,
    'site/css/main.css': '\ufeff@import "my parts.css";',
    'site/css/my parts.css': RULES,
    'site/tea/relative.html': product('Green', '../css/main.css?v=2'),
    'site/tea/rooted.html': product('Black', '/css/main.css'),
    'site/tea/outside.html': product('White', '../../outside.css'),
    'site/tea/remote.html': product('Red', shop.url('/main.css')),
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  await convert(join(root, 'site'), { out: join(root, 'out') });
  const hasBadge = (name: string) => readFileSync(join(root, `out/pages/tea/${name}.md`), 'utf8').includes('Sold out');
  expect(['relative', 'rooted', 'outside', 'remote'].filter(hasBadge)).toEqual(['outside', 'remote']);
  expect(shop.sheetRequests()).toBe(1);
});
