import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { Store } from '../../../src/store/index.js';
import { sitemill, start } from '../../support/cli.js';
import { readExport } from '../../support/exports.js';
import { scratchFolder } from '../../support/folders.js';
import { article, serveSite } from '../../support/site.js';

test('a crawl states its scope, writes under storage/ and exits 0 despite a broken link', async () => {
  const site = await serveSite({ '/docs/intro': article('Intro', ['gone']) });
  const cwd = scratchFolder();
  const { code, stdout, stderr } = await sitemill(
    ['crawl', site.url('/docs/intro').replace('http://', ''), '--rate', '0'],
    { cwd },
  );
  const name = `127.0.0.1_${new URL(site.origin).port}_docs`;
  expect(code).toBe(0);
  expect(stderr.split('\n')[0]).toContain(`Scope: ${site.url('/docs/')}`);
  expect(stdout).toContain(`1 page in ${join('storage', name, 'pages')}`);
  expect(readdirSync(cwd, { recursive: true }).filter((path) => path.split(/[\\/]/).length < 3)).toEqual([
    'storage',
    join('storage', name),
  ]);
});

test('a failed page exits 3 and is named, with no control character reaching the terminal', async () => {
  const site = await serveSite({
    '/robots.txt': 'Sitemap: /s.xml',
    '/s.xml': '<\x1b]0;owned\x07>',
    '/': article('Home', ['/down']),
    '/down': { status: 500 },
  });
  const { code, stdout, stderr } = await sitemill([
    'crawl',
    site.url(),
    '--rate',
    '0',
    '--retries',
    '0',
    '--out',
    scratchFolder(),
  ]);
  expect(code).toBe(3);
  expect(stdout).toContain(`${site.url('/down')}: HTTP 500`);
  expect(stderr).toContain('owned');
  expect(stderr).not.toContain('\x1b');
});

test.each([
  [['--rate', 'fast'], 'Wrong --rate'],
  [['--max-depth', '-1'], 'Wrong --max-depth'],
  [['--render', 'sometimes'], '"auto"|"always"|"never"'],
  [['--selector', 'main['], 'is not a CSS selector'],
  [['--header', 'Bearer hunter2'], 'must look like "Name: value"'],
  [['--heder=X-Token: hunter2'], "unknown option '--heder'"],
  [['--cookies', 'absent.json'], 'Cannot read the cookie file'],
  [['--schedule', 'nightly'], 'Wrong schedule'],
  [['--schedule', '0 3 * * *', '--timezone', 'Mars/Base'], 'Mars/Base'],
])('%j is wrong usage', async (flags, message) => {
  const site = await serveSite({});
  const { code, stderr } = await sitemill(['crawl', site.url(), ...flags], { cwd: scratchFolder() });
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).not.toContain('hunter2');
});

test('flags win over the config file, whose paths are its own and whose unknown keys are errors', async () => {
  const site = await serveSite({ '*': ({ url }) => article(url!, ['/a', '/b']) });
  const folder = scratchFolder();
  const config = join(folder, 'sitemill.yaml');
  writeFileSync(config, '\ufeffout: export\r\nrate: 0\r\nexclude: /a\r\nnoSitemap: true\r\n');
  await sitemill(['crawl', site.url(), '--config', config, '--exclude', '/b']);
  expect(readExport(join(folder, 'export'), site.origin).exported).toEqual(['/', '/a']);
  expect(site.hits('/sitemap.xml')).toBe(0);

  writeFileSync(config, '{"max-depth": 1}');
  expect(await sitemill(['crawl', site.url(), '--config', config])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Unknown key "max-depth" in .*Did you mean "maxDepth"/),
  });
});

test('--schedule outlives a failed run, and stops on SIGTERM', async () => {
  const site = await serveSite({
    '/': () => (site.hits('/') === 2 ? { status: 500 } : article(`Version ${site.hits('/')}`)),
  });
  const out = scratchFolder();
  const run = start([
    'crawl',
    site.url(),
    '--rate',
    '0',
    '--retries',
    '0',
    '--no-sitemap',
    '--out',
    out,
    '--schedule',
    '* * * * * *',
    '--timezone',
    'Asia/Tokyo',
  ]);
  await vi.waitUntil(() => run.output.stdout.includes('1 changed'), 60_000);
  run.child.kill('SIGTERM');
  expect(await run.done).toMatchObject({ code: 143, stderr: expect.stringContaining('HTTP 500') });
  expect(readExport(out).changes.slice(0, 2)).toMatchObject([
    { run: 1, change: 'added' },
    { run: 2, change: 'changed' },
  ]);
});

test('doctor finds everything here, and gives the command for what is missing', async () => {
  expect((await sitemill(['doctor'])).code).toBe(0);
  const missing = await sitemill(['doctor', '--browser', join(scratchFolder(), 'chrome')]);
  expect(missing).toMatchObject({ code: 3, stdout: expect.stringContaining('playwright install') });
});

test('the webhook hears of each error that comes before the first request', async () => {
  const bodies: unknown[] = [];
  const site = await serveSite({ '/hook': async (request) => (bodies.push(await json(request)), { status: 204 }) });
  const cwd = scratchFolder();
  const locked = Store.open(join(cwd, 'locked'));
  const cases = [
    [[site.url(), '--out', 'locked'], 1, 'locked'],
    [[site.url(), '--cookies', 'absent.json'], 2, 'absent.json'],
    [['--urls', 'absent.txt'], 2, 'absent.txt'],
    [['--out', 'unmounted'], 2, 'remembers no crawl'],
  ] as const;
  const env = { SITEMILL_WEBHOOK: `${site.url('/hook')}\n` };
  const runs = await Promise.all(cases.map(([flags]) => sitemill(['crawl', ...flags], { cwd, env })));
  locked.close();
  expect(runs.map(({ code }) => code)).toEqual(cases.map(([, code]) => code));
  expect(bodies).toHaveLength(cases.length);
  for (const [, , cause] of cases)
    expect(bodies).toContainEqual(expect.objectContaining({ result: 'fatal', error: expect.stringContaining(cause) }));
});
