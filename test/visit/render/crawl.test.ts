import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sitemill } from '../../support/cli.js';
import { readExport } from '../../support/exports.js';
import { scratchFolder } from '../../support/folders.js';
import { article, serveSite, type Route } from '../../support/site.js';
import { after, scripted } from './support.js';

const PROSE = '<p>Our mill has ground flour for the bakers of this valley since the old bridge was built.</p>'.repeat(
  8,
);

async function crawl(routes: Record<string, Route>, ...flags: string[]) {
  const site = await serveSite(routes);
  const out = scratchFolder();
  const { code } = await sitemill(['crawl', site.url(), '--out', out, '--rate', '0', ...flags]);
  return { site, code, ...readExport(out, site.origin) };
}

test('exports the table that a script adds to a long page', async () => {
  const run = await crawl({
    '/': scripted(`<main><h1>Prices</h1>${PROSE}</main>`, `add(await (await fetch('/table')).text())`),
    '/table': after(800, '<table><tr><th>Flour<th>Price<tr><td>Spelt<td>21.00</table>'),
  });
  expect(run.text('/')).toMatch(/\| Spelt +\| 21.00 +\|/);
  expect(run.row('/')).toMatchObject({ rendered: true });
});

test('exports the table that a long timer adds, and not the pop-up that another does', async () => {
  const run = await crawl({
    '/': scripted(
      `<main><h1>Prices</h1>${PROSE}</main>`,
      `setTimeout(() => add('<div class="modal"><p>Take ten percent off your first sack</p></div>'), 27000);
      await wait(28000); add('<table><tr><th>Flour<th>Price<tr><td>Spelt<td>21.00</table>')`,
    ),
  });
  expect(run.text('/')).toMatch(/\| Spelt +\| 21.00 +\|/);
  expect(run.text('/')).not.toContain('percent');
  expect(run.code).toBe(0);
});

test('exports a file for each route, and none for anchors or deep links', async () => {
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

test('writes a shadow root with its slot, drops hidden text, and follows a hidden menu', async () => {
  const run = await crawl(
    {
      '/': scripted(
        '<style>.m{display:none}</style><ul class="m"><li><a href="/menu">Menu</a></ul><main><x-doc>light</x-doc><p>Open daily</p><p class="m">Open daily</p></main>',
        `main.firstChild.attachShadow({ mode: 'open' }).innerHTML = '<h2>Title</h2><slot></slot>'`,
      ),
      '/menu': article('Menu'),
    },
    '--render',
    'always',
  );
  expect(run.text('/')).toMatch(/## Title\n\nlight\n\nOpen daily\n$/);
  expect(run.exported).toEqual(['/', '/menu']);
});

test('fails only the page whose script never ends', async () => {
  const run = await crawl(
    {
      '/': article('Home', ['/loop', '/fine']),
      '/loop': scripted(`<main>${PROSE}</main>`, 'await wait(10); for (;;);'),
      '/fine': article('Fine'),
    },
    ...['--render', 'always', '--timeout', '8'],
  );
  expect(run.code).toBe(3);
  expect(run.row('/loop')).toMatchObject({ status: 'failed', reason: 'timeout' });
  expect(run.exported).toEqual(['/', '/fine']);
});

test("sends an extension's cookies by HTTP and from the browser alike", async () => {
  const cookies = join(scratchFolder(), 'cookies.json');
  writeFileSync(cookies, '[{"name":"sid","value":"x","domain":"127.0.0.1","path":"/","sameSite":"lax"}]');
  const { site } = await crawl(
    { '/': scripted('<main></main>', `add(await (await fetch('/data')).text())`), '/data': PROSE },
    '--cookies',
    cookies,
  );
  expect(['/', '/data'].map((path) => site.requests.find((request) => request.path === path)?.headers.cookie)).toEqual([
    'sid=x',
    'sid=x',
  ]);
});
