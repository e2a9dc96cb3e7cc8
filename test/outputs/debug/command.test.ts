import { exec } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { exitCodeOf } from '../../../src/doors/cli/commands/debug.js';
import { convert, crawl } from '../../../src/index.js';
import { debugPage } from '../../../src/outputs/debug/index.js';
import { debugOptions } from '../../../src/outputs/debug/options.js';
import { quoted } from '../../../src/shell.js';
import { folderOf } from '../../files/support.js';
import { scripted } from '../../visit/render/support.js';
import { MAIN, sitemill } from '../../support/cli.js';
import { crawlSite } from '../../support/exports.js';
import { prose } from '../../support/prose.js';
import { scratchFolder } from '../../support/folders.js';
import { article, redirect, serveSite } from '../../support/site.js';
import { SHOP } from './shop.js';

const shopRoutes = Object.fromEntries(
  Object.entries(SHOP).map(([path, { type, body }]) => [path, { headers: { 'content-type': type }, body }]),
);

function contentsOf(out: string) {
  const read = (name: string) => readFileSync(join(out, name), 'utf8');
  return { out, read, files: readdirSync(out).sort(), findings: () => JSON.parse(read('debug.json')) };
}

async function debug(input: string, flags: string[] = [], out = scratchFolder()) {
  const run = await sitemill(['debug', input, '--out', out, '--rate', '0', '--retries', '0', ...flags]);
  return { ...run, ...contentsOf(out) };
}

/** The same in this process, where neither flags nor printed text are the point. */
async function explain(input: string, given = {}) {
  const options = debugOptions.parse({ out: scratchFolder(), rate: 0, retries: 0, ...given });
  const run = await debugPage(input, options, new AbortController().signal, () => 'export');
  return { code: exitCodeOf(run), ...contentsOf(options.out) };
}

test('explains a page whose table arrives by script', async () => {
  const site = await serveSite({ ...shopRoutes, '/old': redirect('/prices', 301) });
  const run = await debug(site.url('/old'));
  expect(run.code).toBe(0);
  expect(run.stdout.split('\n').map((line) => line.replace(/ +/g, ' '))).toEqual(
    expect.arrayContaining([
      `Page: ${site.url('/prices')} (HTTP 200)`,
      `Redirects: 301 from ${site.url('/old')}`,
      'robots.txt: allows the page',
      expect.stringMatching(/^Browser: needed: its scripts add \d+ words/),
      expect.stringContaining(`Content from: GET ${site.url('/api/prices')}`),
      'Console errors: ReferenceError: showReviews is not defined',
      `Failed requests: GET ${site.url('/reviews.js')}: HTTP 404`,
      ` sitemill crawl ${site.url('/old')}`,
    ]),
  );
  const { words } = run.findings();
  expect(words.rendered).toBeGreaterThan(words.sent);
  expect(words.kept).toBeLessThan(words.rendered);
  expect(run.files.join(' ')).toBe(
    'debug.json index.html page.md rendered.html requests.har screenshot.png sent.html trace.zip',
  );
  expect(run.read('sent.html')).toBe(SHOP['/prices'].body);
  expect(run.read('page.md')).toContain('£27.75');
  expect(site.hits('/prices')).toBe(1);
});

test('its commands mend an export one after the other, whatever the names in the page', async () => {
  const aside = `<aside class="$(touch\x01pwned) it's">Opening hours are nine to five on weekdays.</aside>`;
  const parts = `<p>${prose('a')}</p><p class="signé">${prose('b', 20)}</p><p>${prose('c')}</p>`;
  const site = await serveSite({ '/': `${article('Mill', [], parts)}${aside}` });
  const cwd = scratchFolder();
  const out = join(cwd, "my 'export' $HOME");
  const { text } = await crawlSite(site.url(), { out });
  const apply = async (list: 'kept' | 'dropped', selector: string) => {
    const { findings, stdout } = await debug(site.url(), ['--export', out, '--render', 'never']);
    const { command } = findings().selectors[list].find((part: { selector: string }) => part.selector === selector);
    expect(stdout).toContain(command);
    expect(findings().next.command).toContain(quoted(out));
    await promisify(exec)(`sitemill() { "${process.execPath}" "${MAIN}" "$@"; }; ${command}`, { cwd });
    return [prose('a'), prose('b', 20), 'Opening hours'].map((words) => text('/').includes(words));
  };

  expect(await apply('kept', '.signé')).toEqual([true, false, false]);
  expect(await apply('dropped', 'aside')).toEqual([true, false, true]);
  expect(readdirSync(cwd)).toHaveLength(1);
});

test('says that a page with no script needs no browser, and still pictures it', async () => {
  const site = await serveSite({ '/': article('Plain') });
  const run = await debug(site.url(), ['--json']);
  expect(JSON.parse(run.stdout)).toMatchObject({
    status: 'ok',
    browser: { needed: false, why: 'the page has no script' },
  });
  expect(run.files).toContain('screenshot.png');
});

test('names the rule that forbids a page, and quotes the URL in its advice', async () => {
  const site = await serveSite({ '/robots.txt': 'User-agent: *\nDisallow: /private' });
  const run = await debug(site.url('/private?a=$(b)&c'));
  expect(run.code).toBe(1);
  expect(run.findings().robots).toContain('Disallow: /private');
  expect(run.findings().next.command).toBe(
    `sitemill debug '${site.url('/private?a=$(b)&c')}' --out ${run.out} --ignore-robots`,
  );
  expect(site.requests.map(({ path }) => path)).toEqual(['/robots.txt']);
});

test.each([
  ['a script that fails', scripted('<main></main>', 'start()'), 'empty', '--wait-for'],
  ['a login wall', '<h1>Sign in</h1><form><input type="password"></form>', 'login-wall', 'sitemill login'],
  ['a stuck script', scripted('<main></main>', 'for (;;);'), 'timeout', '--timeout 18'],
])('explains %s', async (_, html, reason, advice) => {
  const site = await serveSite({ '/': html });
  const run = await explain(site.url(), reason === 'timeout' ? { timeout: 6 } : {});
  expect(run.code).toBe(3);
  expect(run.findings()).toMatchObject({
    status: 'failed',
    reason,
    next: { command: expect.stringContaining(advice) },
  });
});

test('keeps credentials out of every file, and writes a trace only on request', async () => {
  const site = await serveSite({
    '/': scripted(
      '<meta name="session" content="hush-cookie"><main></main>',
      `const { token } = await (await fetch('/session?t=' + localStorage.jwt, { method: 'POST', body: localStorage.jwt })).json();
      await fetch('/missing?access_token=' + token, { headers: { 'x-own': token } });
      console.error(document.cookie); main.innerHTML = '<p>The members of the guild meet here on Mondays with ' + localStorage.jwt;`,
    ),
    '/session': {
      headers: { 'content-type': 'application/json', 'set-cookie': 'fresh=hush-fresh' },
      body: '{"token":"hush-minted"}',
    },
  });
  const cookies = join(scratchFolder(), 'state.json');
  const origins = [{ origin: site.origin, localStorage: [{ name: 'jwt', value: 'hush-stored' }] }];
  writeFileSync(
    cookies,
    JSON.stringify({ cookies: [{ name: 'sid', value: 'hush-cookie', domain: '127.0.0.1' }], origins }),
  );
  const flags = ['--cookies', cookies, '--header', 'X-Key: hush-header'];

  const traced = await explain(site.url(), { cookies, header: 'X-Key: hush-header', trace: true });
  expect(statSync(join(traced.out, 'trace.zip')).mode & 0o077).toBe(0);
  const run = await debug(site.url(), flags, traced.out);
  expect(site.requests.at(-1)?.headers).toMatchObject({
    'x-key': 'hush-header',
    cookie: expect.stringContaining('hush-cookie'),
  });
  expect(run.files).not.toContain('trace.zip');
  expect(run.stderr).toContain('--trace');
  expect(JSON.parse(run.read('requests.har')).log.entries.length).toBeGreaterThanOrEqual(3);
  expect([run.stdout, run.stderr, ...run.files.map(run.read)].join()).not.toContain('hush-');
});

test('compares a saved file, with the scripts saved beside it', async () => {
  const folder = scratchFolder();
  writeFileSync(
    join(folder, 'saved.html'),
    article('Saved', [], '<p>See <a href="next.html">the next page</a>.</p><script src="app.js"></script>'),
  );
  writeFileSync(join(folder, 'app.js'), `document.querySelector('p').append(' A script wrote this whole sentence.')`);
  const run = await explain(join(folder, 'saved.html'));
  expect(run.findings()).toMatchObject({ status: 'ok', browser: { needed: true } });
  expect(run.read('page.md')).toContain('[the next page](next.html). A script wrote');
});

const FRAME =
  '<h2>Opening hours</h2><p>The library opens at nine on every weekday and closes at six in the evening.</p>';
const framed = (src: string) =>
  article(
    'Library',
    ['/'],
    `<p>The town library lends books, maps and music to everyone who lives in the valley.</p><iframe src="${src}"></iframe>
    <loan-terms><template shadowrootmode="open"><p>A loan lasts <slot></slot>, and can be renewed twice by telephone.</p>
    <p class="note">Late returns cost nothing.</p></template>three weeks</loan-terms>`,
  );

function expectWholeLibrary(run: Awaited<ReturnType<typeof explain>>, markdown: string) {
  expect(run.read('page.md').trim()).toBe(markdown.trim());
  expect(markdown).toMatch(/opens at nine[^]*lasts three weeks/);
  const marked = /<div class="marked">([^]*?)<\/section>/.exec(run.read('index.html'))![1];
  expect(marked).toMatch(/<p>The library opens at nine[^]*<p>A loan lasts[^]*data-dropped="[^"]+">Late returns/);
  expect(run.findings().words.kept).toBe(markdown.match(/\w+/g)!.length);
}

test('agrees with the crawl on a page with a frame and a shadow root', async () => {
  const site = await serveSite({ '/': framed('/hours'), '/hours': FRAME });
  const pages = [];
  for await (const page of crawl(site.url(), { out: scratchFolder(), rate: 0, maxDepth: 0, remove: '.note' }))
    pages.push(page);
  const [page] = pages;
  const run = await explain(site.url(), { remove: '.note' });
  expectWholeLibrary(run, page.markdown);
  expect(run.findings().quality).toMatchObject({ grade: page.quality.grade, kept: page.quality.kept });
});

test('agrees with convert on a page that was saved with its frame', async () => {
  const file = join(folderOf({ 'a.html': framed('./a_files/hours.html'), 'a_files/hours.html': FRAME }), 'a.html');
  const { markdown } = await convert(file, { remove: '.note' });
  expectWholeLibrary(await explain(file, { remove: '.note', render: 'never' }), markdown);
});

test("refuses a missing file, and a folder in which it would overwrite someone's file", async () => {
  expect(await debug('absent.html')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('there is no such file'),
  });
  const out = scratchFolder();
  writeFileSync(join(out, 'index.html'), 'Mine');
  const run = await debug(join(out, 'index.html'), [], out);
  expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining('Choose another --out') });
  expect(run.read('index.html')).toBe('Mine');
});

test('does not blame a page for the faults of the routes that it links to', async () => {
  const site = await serveSite({
    '/': scripted(
      '<nav><a href="#/other">Other</a></nav><main><p>The first view of this small app.</p></main>',
      `onhashchange = async () => { await fetch('/other.json'); show(); }`,
    ),
  });
  const run = await explain(site.url());
  expect(site.hits('/other.json')).toBe(1);
  expect(run.findings()).toMatchObject({ consoleErrors: [], failedRequests: [] });
});
