import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { crawl as crawlSites } from '../../../src/index.js';
import { article, type Site } from '../../support/site.js';
import { after, fileBrowser, scripted } from './support.js';

const PROSE = '<p>Our mill has ground flour for the bakers of this valley since the old bridge was built.</p>'.repeat(
  8,
);

const { crawl, folder, serve } = fileBrowser();

test.concurrent('exports the table that a script adds to a long page', async () => {
  const run = await crawl({
    '/': scripted(`<main><h1>Prices</h1>${PROSE}</main>`, `add(await (await fetch('/table')).text())`),
    '/table': after(800, '<table><tr><th>Flour<th>Price<tr><td>Spelt<td>21.00</table>'),
  });
  expect(run.text('/')).toMatch(/\| Spelt +\| 21.00 +\|/);
  expect(run.row('/')).toMatchObject({ rendered: true });
});

test.concurrent('exports the table that a long timer adds, and not the pop-up that another does', async () => {
  const run = await crawl({
    '/': scripted(
      `<main><h1>Prices</h1>${PROSE}</main>`,
      `setTimeout(() => add('<div class="modal"><p>Take ten percent off your first sack</p></div>'), 27000);
      await wait(28000); add('<table><tr><th>Flour<th>Price<tr><td>Spelt<td>21.00</table>')`,
    ),
  });
  expect(run.text('/')).toMatch(/\| Spelt +\| 21.00 +\|/);
  expect(run.text('/')).not.toContain('percent');
  expect(run.summary.result).toBe('done');
});

test.concurrent('exports a file for each route, and none for anchors or deep links', async () => {
  const run = await crawl({
    '/': scripted(
      '<nav><a href="#/one">One</a> <a href="#/two">Two</a> <a href="#top">Top</a> <a href="#/one?id=setup">Setup</a></nav><main></main>',
      `const show = () => { const view = location.hash.split(/[/?]/)[1] ?? 'home';
        main.innerHTML = '<h1>View ' + view + '</h1>${PROSE}' + (view === 'two' ? '<h2 id="part"><a href="#/two/part">Part</a></h2>' : ''); };
      onhashchange = show; show();`,
    ),
  });
  expect(run.exported).toEqual(['/', '/#/one', '/#/two']);
  expect(run.text('/#/two')).toContain('# View two');
});

test.concurrent('writes a shadow root with its slot, drops hidden text, and follows a hidden menu', async () => {
  const run = await crawl(
    {
      '/': scripted(
        '<style>.m{display:none}</style><ul class="m"><li><a href="/menu">Menu</a></ul><main><x-doc>light</x-doc><p>Open daily</p><p class="m">Open daily</p></main>',
        `main.firstChild.attachShadow({ mode: 'open' }).innerHTML = '<h2>Title</h2><slot></slot>'`,
      ),
      '/menu': article('Menu'),
    },
    { render: 'always' },
  );
  expect(run.text('/')).toMatch(/## Title\n\nlight\n\nOpen daily\n$/);
  expect(run.exported).toEqual(['/', '/menu']);
});

test.concurrent('fails only the page whose script never ends', async () => {
  const run = await crawl(
    {
      '/': article('Home', ['/loop', '/fine']),
      '/loop': scripted(`<main>${PROSE}</main>`, 'await wait(10); for (;;);'),
      '/fine': article('Fine'),
    },
    { render: 'always', timeout: 8 },
  );
  expect(run.summary.result).toBe('partial');
  expect(run.row('/loop')).toMatchObject({ status: 'failed', reason: 'timeout' });
  expect(run.exported).toEqual(['/', '/fine']);
});

test.concurrent("sends an extension's cookies by HTTP and from the browser alike", async () => {
  const cookies = join(folder(), 'cookies.json');
  writeFileSync(cookies, '[{"name":"sid","value":"x","domain":"127.0.0.1","path":"/","sameSite":"lax"}]');
  const { site } = await crawl(
    { '/': scripted('<main></main>', `add(await (await fetch('/data')).text())`), '/data': PROSE },
    { cookies },
  );
  expect(['/', '/data'].map((path) => site.requests.find((request) => request.path === path)?.headers.cookie)).toEqual([
    'sid=x',
    'sid=x',
  ]);
});

test.concurrent("keeps a signed-in page's WebSockets, and its worker's, from the user's other sites", async () => {
  // With no listener for upgrades, a socket's handshake is logged as any other request.
  const [own, other, unlisted] = await Promise.all([1, 2, 3].map(() => serve({ '/blog/': article('Blog') })));
  const targets = [own.url('/docs/live'), own.url('/blog/live'), other.url('/live'), unlisted.url('/live')];
  const open = `Promise.all(${JSON.stringify(targets)}.map((url) => new Promise((end) => (new WebSocket(url).onclose = end))))`;
  own.routes['/docs/worker.js'] = {
    headers: { 'content-type': 'text/javascript' },
    body: `${open}.then(() => postMessage(0))`,
  };
  own.routes['/docs/'] = scripted(
    '<main>Loading…</main>',
    `await ${open}; new Worker('worker.js').onmessage = () => (main.innerHTML = '${PROSE}')`,
  );
  const cookies = join(folder(), 'cookies.txt');
  writeFileSync(cookies, '127.0.0.1\tFALSE\t/\tFALSE\t0\tsaved\tsecret\n');
  const sites = [
    { url: own.url('/docs/'), cookies, render: 'always' as const },
    own.url('/blog/'),
    other.url('/blog/'),
  ];
  await crawlSites([], { sites, rate: 0, out: folder() }).summary;

  const sockets = ({ requests }: Site) =>
    requests.filter(({ headers }) => headers.upgrade).map(({ path, headers }) => `${path} ${headers.cookie}`);
  expect(sockets(own)).toEqual(Array(2).fill('/docs/live saved=secret'));
  expect(sockets(other)).toEqual([]);
  expect(sockets(unlisted)).toHaveLength(2);
});
