import { describe, expect, test, vi } from 'vitest';
import { start } from '../support/cli.js';
import { prosePage } from '../support/prose.js';
import { crawlSite } from '../support/exports.js';
import { scratchFolder } from '../support/folders.js';
import { lacksRedis, startRedis } from '../support/redis.js';
import { article, redirect, serveSite, type Route } from '../support/site.js';

const SIGNED_IN = { header: { Cookie: 'sid=1' }, render: 'never' };
const UUID = '3f2b8c1e-9a4d-4e6f-8b7a-1c2d3e4f5a6b';
const link = (path: string, text = 'more', attributes = '') => `<a href="${path}" ${attributes}>${text}</a>`;
const page = (title: string, ...links: string[]) => article(title, [], `<p>All about ${title}.</p>${links.join(' ')}`);
const pathOf = (html: string) => encodeURI(/href="(.*?)"/.exec(html)![1]);
const serve = (routes: Record<string, Route>) =>
  serveSite({
    '/robots.txt': { status: 404 },
    '/sitemap.xml': { status: 404 },
    '*': ({ url }) => page(url!),
    ...routes,
  });

const ACT_FOR_ANYONE = [
  link('/?add-to-cart=3', 'Kaufen', 'rel="nofollow"'),
  link('/?add_to_wishlist=3'),
  link('/cart/add?id=3'),
  link('/cart/add/blue-mug'),
  link('/posts/3/upvote'),
  link('/poll.php?action=vote&id=3'),
  link('/subscribe?list=3'),
  link('/?lisaa-tuote-koriin=3', 'Osta', 'rel="nofollow"'),
  link('/kauppa?aktion=merken&id=3', 'Merken', 'rel="nofollow"'),
  link('/kauppa?kori=3', 'Osta', 'rel="nofollow" class="button"'),
  link('/k?t1=3', 'カートに入れる'),
  link('/k?t2=3', '<i class="fa fa-cart-plus"></i>'),
  link('/k?id=3&_wpnonce=a1b2c3d4e5'),
  link('/k/3/pidan', 'Pidän', 'rel="nofollow" data-method="post"'),
];
const ACT_WHEN_SIGNED_IN = [
  ...['/delete_post.php?id=3', `/items/delete/${UUID}`, '/Items/DeleteItem/3', '/?action=del', '/orders/3/cancel'].map(
    (path) => link(path),
  ),
  ...['/logout/all', '/abmelden', '/logout.html', '/docs/logout', '/docs/3/delete', '/account/delete-account'].map(
    (path) => link(path),
  ),
  ...['/index.php?route=account/logout', '/i?del=3', '/beitrag/3/löschen', '/projects/3/archive'].map((path) =>
    link(path),
  ),
  ...[
    'Log out',
    'Delete',
    'DELETE',
    'Sign out (ada)',
    'Konto löschen',
    'Cerrar sesión',
    'Удалить',
    '删除此帖',
    'ログアウト',
    '로그아웃',
    '🗑',
  ].map((text, at) => link(`/x/${at + 1}`, text)),
  link('/docs/team/notes', 'Delete'),
  link('/y/1', '<img src="/i.png" alt="Delete">'),
  link('/y/2', '<i class="bi bi-trash"></i>'),
  link('/y/3', '×', 'aria-label="Remove"'),
  link('/y/4', 'Futa', 'data-method="delete"'),
  link('/y/5', 'Futa', 'data-turbo-method="post"'),
  link('/y/6', 'Futa', `onclick="return confirm('Una uhakika?')"`),
  link('/y/7', 'Futa', 'data-confirm="Una uhakika?"'),
  link('/y/8', 'Futa', 'class="btn btn-danger"'),
  link('/y/9', 'Toka', 'onclick="event.preventDefault(); document.forms[0].submit()"'),
  link('/y/10', 'Futa', 'hx-delete="/y/10"'),
  link('/agizo/3/ghairi', 'Ghairi', 'role="button"'),
  link('/z?token=abc123'),
  link('/z?id=3&ishara=9f86d081884c7d659a2feaa0c55ad015'),
  `${link('/z?ufunguo=Zk3x9QpL0aVb')}<input type="hidden" name="ufunguo" value="Zk3x9QpL0aVb">`,
];
const READ_WHEN_SIGNED_IN = [
  link('/help/how-to-delete-an-account', 'How to delete an account'),
  link('/help/delete-account', 'Delete account'),
  link('/blog/remove-stains', 'Remove stains'),
  link('/questions/12/delete-a-branch', 'Delete a branch'),
  link('/docs/15/sql-delete.html', 'DELETE'),
  link('/docs/sql/delete', 'DELETE'),
  link('/docs/api/logout', '<code>logout</code>'),
  link('/reference/array/remove.html', 'remove'),
  link('/faq#delete', 'Delete'),
  link('/search?q=logout'),
  link('/archive/2024'),
  link('/vote/2024'),
  link('/subscribe', 'Subscribe', 'class="btn"'),
  link('/items/7', 'Cancel', 'class="btn"'),
  link('/items/7/edit', 'Edit', 'class="btn"'),
  link('/items/8', 'Show') + link('/items/8', 'Destroy', 'rel="nofollow" data-method="delete" data-confirm="Sure?"'),
  link('/products/3', 'Blue mug') +
    link('/products/3', 'Add to cart', 'rel="nofollow" class="button add_to_cart_button"'),
  link('/list?page=2', 'Next', 'rel="nofollow" class="btn"'),
  link('/view?id=3', 'Three', 'rel="nofollow"'),
  link(`/view?id=${UUID}&lang=de`),
  link('/list?pageToken=CgwI4pTq8gYQ0Jb3xAE'),
  link('/wiki/Historia_del_arte'),
];
const READ_FOR_ANYONE = [
  link('/sql/delete', 'DELETE'),
  link('/api/logout', 'Logout'),
  link('/api/users-create', 'Create a user', 'data-method="post"'),
];

test.each([
  ['without', { render: 'never' }, ACT_FOR_ANYONE, [...READ_FOR_ANYONE, ...READ_WHEN_SIGNED_IN]],
  ['with', SIGNED_IN, [...ACT_FOR_ANYONE, ...ACT_WHEN_SIGNED_IN], READ_WHEN_SIGNED_IN],
])('%s credentials, links that act are skipped, and their look-alikes read', async (_, options, acting, reading) => {
  const site = await serve({ '/': page('Home', ...acting, ...reading) });
  const { row, exported } = await crawlSite(site.url(), options);
  expect
    .soft(acting.filter((html) => site.hits(pathOf(html)) > 0 || row(pathOf(html))?.reason !== 'unsafe-link'))
    .toEqual([]);
  expect(reading.filter((html) => !exported.includes(pathOf(html).split('#')[0]))).toEqual([]);
});

test('on a site that marks every link nofollow, that tells nothing', async () => {
  const paths = [1, 2, 3, 4, 5].map((id) => `/?action=artikel&id=${id}`);
  const site = await serve({ '/': page('Home', ...paths.map((path) => link(path, 'more', 'rel="nofollow"'))) });
  for (const path of paths) site.routes[path] = prosePage(path);
  expect((await crawlSite(site.url())).exported).toEqual(['/', ...paths]);
});

test('redirects, refreshes, frames and sitemaps do not lead round the rule', async () => {
  const site = await serve({
    '/': page('Home', link('/x', 'Log out'), link('/a'), link('/b'), link('/c'), link('/d')),
    '/a': redirect('/x'),
    '/b': { headers: { refresh: '0;url=/abmelden' }, body: '' },
    '/c': page('Frames', '<iframe src="/x"></iframe><iframe src="/orders/3/cancel"></iframe>'),
    '/d': redirect('/?add-to-cart=3'),
    '/sitemap.xml': ({ headers }) => ({
      headers: { 'content-type': 'text/plain' },
      body: ['/x', '/posts/3/delete'].map((path) => `http://${headers.host}${path}`).join('\n'),
    }),
  });
  const { row } = await crawlSite(site.url(), SIGNED_IN);
  for (const path of ['/x', '/abmelden', '/orders/3/cancel', '/?add-to-cart=3', '/posts/3/delete'])
    expect([path, site.hits(path), row(path)?.reason]).toEqual([path, 0, 'unsafe-link']);
  expect(row('/x')?.detail).toContain('it says "Log out"');
});

test.each([
  ['first', 'Delete', 'more'],
  ['last', 'more', 'Delete'],
])('a link that acts wins over a harmless one when it is met %s', async (_, first, last) => {
  const site = await serve({
    '/': page('Home', link('/a'), link('/b')),
    '/a': page('A', link('/x', first)),
    '/b': () => new Promise((resolve) => setTimeout(resolve, 500, page('B', link('/x', last)))),
  });
  const { row } = await crawlSite(site.url(), SIGNED_IN);
  expect([site.hits('/x'), row('/x')?.reason]).toEqual([0, 'unsafe-link']);
});

test('links replayed from an unchanged page keep their evidence, though the export was made without credentials', async () => {
  const unchanged =
    (body: string): Route =>
    ({ headers }) =>
      headers['if-none-match'] ? { status: 304 } : { headers: { etag: '"1"' }, body };
  const site = await serve({
    '/': unchanged(page('Home', link('/x'), link('/z'))),
    '/z': unchanged(page('Z', link('/x', 'Delete'), link('/y', 'Log out'))),
    '/y': { status: 404 },
  });
  const { out } = await crawlSite(site.url(), { render: 'never' });
  site.requests.length = 0;
  for (let run = 0; run < 3; run++) {
    const { row } = await crawlSite(site.url(), { ...SIGNED_IN, out });
    expect([row('/z')?.http_status, row('/y')?.reason]).toEqual([304, 'unsafe-link']);
  }
  expect([site.hits('/x'), site.hits('/y')]).toEqual([0, 0]);
});

test('a run that is resumed with credentials skips what it had queued without', async () => {
  const site = await serve({ '/': page('Home', link('/a'), link('/logout'), link('/x', 'Delete')), '/a': () => {} });
  const out = scratchFolder();
  const killed = start(['crawl', site.url(), '--rate', '0', '--concurrency', '1', '--out', out]);
  await vi.waitUntil(() => site.hits('/a'), 30_000);
  killed.child.kill('SIGKILL');
  await killed.done;
  site.routes['/a'] = page('A');
  const notices: string[] = [];
  const { row } = await crawlSite(
    site.url(),
    { out, header: 'Cookie: sid=1' },
    { onNotice: (text) => notices.push(text) },
  );
  expect(notices).toContainEqual(expect.stringContaining('Resuming'));
  expect([site.hits('/logout'), site.hits('/x')]).toEqual([0, 0]);
  expect(row('/x')?.reason).toBe('unsafe-link');
});

test.each([
  [['/**'], []],
  [['/', '/sql/**', '/x/*'], []],
  [['/**', '/sql/delete'], ['/sql/delete']],
  [['/**', '/x/1'], ['/x/1']],
  [['/**', '*?add-to-cart=*'], ['/?add-to-cart=3']],
])('--include %j takes in %j', async (include, taken) => {
  const site = await serve({ '/': page('Home', link('/sql/delete'), link('/x/1', 'Delete'), link('/?add-to-cart=3')) });
  expect((await crawlSite(site.url(), { ...SIGNED_IN, include })).exported).toEqual(['/', ...taken]);
});

describe.skipIf(lacksRedis)('--redis', () => {
  test("a worker's links keep their evidence", async () => {
    const redis = await startRedis();
    start(['worker', '--redis', redis.url]);
    const site = await serve({ '/': page('Home', link('/a')), '/a': page('A', link('/x', 'Log out')) });
    const { row } = await crawlSite(site.url(), { ...SIGNED_IN, redis: redis.url });
    expect([site.hits('/x'), row('/x')?.reason]).toEqual([0, 'unsafe-link']);
  });
});
