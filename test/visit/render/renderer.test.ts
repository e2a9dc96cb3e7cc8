import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { browserInstallCommand, findBrowser } from '../../../src/visit/render/find-browser.js';
import { signIn } from '../../../src/visit/render/login.js';
import type { Stage } from '../../../src/visit/render/types.js';
import { sitemill } from '../../support/cli.js';
import { scratchFolder } from '../../support/folders.js';
import { article, serveSite } from '../../support/site.js';
import { fileBrowser, pageOf, requestFor, scripted, startRenderer } from './support.js';

const { render } = fileBrowser();

const ENDLESS_LOOP = scripted('<main>Text</main>', `await wait(50); fetch('/looping'); await wait(200); for (;;);`);

test('runs the scripts of a page without fetching it again', async () => {
  const page = await render(scripted('<main></main>', 'main.append(6 * 7)'));
  expect(page.text).toBe('42');
  expect(page.site.hits('/')).toBe(1);
});

test('fails a page with an endless loop at its deadline, and finishes the others', async () => {
  const site = await serveSite({ '/loop': ENDLESS_LOOP, '*': article('Fine') });
  const renderer = startRenderer();
  const requests = [
    requestFor(site.url('/loop'), { timeoutMs: 3000 }),
    requestFor(site.url('/a')),
    requestFor(site.url('/b')),
  ];
  const results = await Promise.all(requests.map(async (request) => renderer.render(await request)));
  expect(results).toMatchObject([{ kind: 'failed', reason: 'timeout' }, { kind: 'rendered' }, { kind: 'rendered' }]);
  expect((await renderer.render(await requestFor(site.url('/c')))).kind).toBe('rendered');
});

test('shows a page its whole viewport, and lets a hook point at it, whatever the tab showed before', async () => {
  const site = await serveSite({
    '/': scripted('<main></main>', `add([innerWidth, innerHeight, screen.width, visualViewport.width].join(' '))`),
    '/plain': '<details style="margin: 600px"><summary>Hours</summary>Open daily</details>',
  });
  const renderer = startRenderer({ concurrency: 1 });
  const show = async (path: string, more = {}) => pageOf(await renderer.render(await requestFor(site.url(path), more)));
  const steer = ({ page }: Stage) => page.click('summary').then(() => []);
  expect((await show('/')).text).toBe('1280 1000 1280 1280');
  expect((await show('/plain', { steer })).$('details[open]')).toHaveLength(1);
  expect((await show('/plain', { waitFor: 'summary:visible' })).warnings).toEqual([]);
  expect((await show('/')).text).toBe('1280 1000 1280 1280');
});

test('rejects on abort, and goes on afterwards', async () => {
  const stop = new AbortController();
  const site = await serveSite({
    '/': ENDLESS_LOOP,
    '/looping': () => stop.abort(new Error('Stopped')),
    '/a': article('Fine'),
  });
  const renderer = startRenderer({ concurrency: 1 });
  await expect(renderer.render(await requestFor(site.url(), { signal: stop.signal }))).rejects.toThrow('Stopped');
  expect((await renderer.render(await requestFor(site.url('/a')))).kind).toBe('rendered');
});

test('takes no signal handlers', async () => {
  const counts = () => ['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => process.listenerCount(signal));
  const before = counts();
  await render(article('Fine'));
  expect(counts()).toEqual(before);
});

describe.runIf(process.platform === 'linux')('processes', () => {
  function script(source: string) {
    const path = join(scratchFolder(), 'browser');
    writeFileSync(path, `#!/bin/sh\n${source}\n`);
    chmodSync(path, 0o755);
    return path;
  }

  /** The living processes of a group. */
  function processesOf(group: number) {
    return readdirSync('/proc').flatMap((pid) => {
      try {
        const [state, , itsGroup] = readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/.*\) /s, '').split(' ');
        if (Number(itsGroup) !== group || state === 'Z') return [];
        return { pid: Number(pid), command: readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ') };
      } catch {
        // No process, or one that has just ended.
        return [];
      }
    });
  }

  /** Through the shell's own `kill`, which minds no process that has ended meanwhile. */
  const killAll = (pids: number[]) => spawnSync('sh', ['-c', `kill -9 ${pids.join(' ')}`]);

  /** A browser that notes its id. Playwright starts it as the leader of a new process group. */
  async function watchedBrowser() {
    const path = script(`echo $$ > "$0.pid"; exec "${await findBrowser()}" "$@"`);
    const group = () => Number(readFileSync(`${path}.pid`, 'utf8'));
    const living = (id = group()) => processesOf(id).length;
    const pidsOf = (pattern: string) =>
      processesOf(group()).flatMap(({ pid, command }) => (new RegExp(`^${pattern}`).test(command) ? pid : []));
    return { path, group, living, pidsOf };
  }

  test.each([
    ['the browser', ''],
    ['its own process', '.*--type=renderer'],
  ])('renders a page again when %s dies under it', async (_, pattern) => {
    const browser = await watchedBrowser();
    const site = await serveSite({
      '/': scripted('<main></main>', `main.append(await (await fetch('/data')).text())`),
      '/data': () => (site.hits('/data') > 1 ? 'Second try' : void killAll(browser.pidsOf(pattern))),
    });
    const result = await startRenderer({ browser: browser.path }).render(await requestFor(site.url()));
    expect(pageOf(result).text).toBe('Second try');
  });

  test('replaces a browser that has stopped answering', async () => {
    const browser = await watchedBrowser();
    const site = await serveSite({ '/': article('Fine') });
    const renderer = startRenderer({ browser: browser.path, concurrency: 1 });
    await renderer.render(await requestFor(site.url()));
    const stuck = browser.group();
    process.kill(browser.pidsOf('(?!/bin/|.*--type=)')[0], 'SIGSTOP');
    await renderer.render(await requestFor(site.url(), { timeoutMs: 1000 }));
    expect((await renderer.render(await requestFor(site.url()))).kind).toBe('rendered');
    await expect.poll(() => browser.living(stuck), { timeout: 10_000 }).toBe(0);
  });

  test('leaves no process after closing with a stuck page', async () => {
    const browser = await watchedBrowser();
    const site = await serveSite({ '/': ENDLESS_LOOP });
    const renderer = startRenderer({ browser: browser.path });
    await renderer.render(await requestFor(site.url(), { timeoutMs: 3000 }));
    expect(browser.living()).toBeGreaterThan(0);
    await renderer.close();
    await expect.poll(browser.living, { timeout: 10_000 }).toBe(0);
  });

  test('leaves no process after kill -9 of ours', async () => {
    const browser = await watchedBrowser();
    const site = await serveSite({ '/': ENDLESS_LOOP });
    const program = `import { Renderer } from './src/visit/render/index.ts';
      const [browser, url] = process.argv.slice(1);
      await new Renderer({ browser, userAgent: 'test', concurrency: 1, headersFor: () => ({}) })
        .render({ url, bytes: Buffer.from(await (await fetch(url)).text()), headers: {}, cookies: [], timeoutMs: 60000 });`;
    const child = spawn(process.execPath, [
      '--import',
      'tsx',
      '--input-type=module',
      '-e',
      program,
      browser.path,
      site.url(),
    ]);
    onTestFinished(() => void child.kill('SIGKILL'));
    await expect.poll(() => site.hits('/looping'), { timeout: 40_000 }).toBe(1);
    await new Promise((resolve) => setTimeout(resolve, 500));
    expect(browser.living()).toBeGreaterThan(0);
    child.kill('SIGKILL');
    await once(child, 'exit');
    await expect.poll(browser.living, { timeout: 20_000 }).toBe(0);
  });

  test.each([
    ['No usable sandbox!', /cannot start its sandbox.*--render never/],
    ['libnss3.so: cannot open shared object file', /did not start: libnss3.so/],
  ])('explains a browser that ends with "%s"', async (message, explanation) => {
    const site = await serveSite({ '/': article('Fine') });
    const result = await startRenderer({ browser: script(`echo "${message}" >&2; exit 1`) }).render(
      await requestFor(site.url()),
    );
    expect(result).toMatchObject({ kind: 'failed', reason: 'no-browser', detail: expect.stringMatching(explanation) });
  });

  function onPath(browsers: Record<string, string>) {
    const folder = scratchFolder();
    for (const [name, body] of Object.entries(browsers))
      writeFileSync(join(folder, name), `#!/bin/sh\nPATH="${process.env.PATH}"\n${body}\n`, { mode: 0o755 });
    for (const name of ['PATH', 'PLAYWRIGHT_BROWSERS_PATH']) vi.stubEnv(name, folder);
    vi.stubEnv('SITEMILL_BROWSER', '');
    onTestFinished(() => void vi.unstubAllEnvs());
    return folder;
  }

  test('tries the next browser when the first cannot start its sandbox', async () => {
    const folder = onPath({
      chromium: 'echo "No usable sandbox!" >&2; exit 1',
      'google-chrome': `exec "${await findBrowser()}" --headless "$@"`,
    });
    const site = await serveSite({ '/': article('Fine') });
    expect(pageOf(await startRenderer().render(await requestFor(site.url()))).text).toContain('Fine');
    expect((await sitemill(['doctor'])).stdout).toContain(`ok      Browser: ${join(folder, 'google-chrome')}`);
    const signal = new AbortController().signal;
    await signIn({ url: site.url('/in'), signal, waitForUser: async () => {} }).catch(() => {});
    expect(site.hits('/in')).toBe(1);
  });

  test('does not try again a browser that never started', async () => {
    const path = script('echo >> "$0.tries"; exit 1');
    const site = await serveSite({ '/': article('Fine') });
    const renderer = startRenderer({ browser: path });
    for (let page = 0; page < 3; page++)
      expect(await renderer.render(await requestFor(site.url()))).toMatchObject({ reason: 'no-browser' });
    expect(readFileSync(`${path}.tries`, 'utf8')).toBe('\n');
  });

  test('fails with the install command when there is no browser', async ({ skip }) => {
    for (const name of ['PATH', 'PLAYWRIGHT_BROWSERS_PATH']) vi.stubEnv(name, scratchFolder());
    vi.stubEnv('SITEMILL_BROWSER', '');
    onTestFinished(() => void vi.unstubAllEnvs());
    skip((await findBrowser()) !== undefined, 'Chrome is installed in its fixed place');
    const site = await serveSite({ '/': article('Fine') });
    expect(await startRenderer().render(await requestFor(site.url()))).toEqual({
      kind: 'failed',
      reason: 'no-browser',
      isInstalled: false,
      detail: expect.stringContaining(browserInstallCommand()),
    });
  });
});

test.each(['/a|b', '/a^b', "/a[b]?c='|^`"])('renders %s, which Chromium and Node spell differently', async (path) => {
  const site = await serveSite({ '*': scripted('<main></main>', `add('View ' + location.hash)`) });
  const renderer = startRenderer({ concurrency: 1 });
  for (const route of ['#/one', '#/two'])
    expect(pageOf(await renderer.render(await requestFor(site.url(path + route)))).text).toBe(`View ${route}`);
});

test('leaves the page its own names, and adds none but the agent', async () => {
  const page = await render(`<main></main><script>
    var Map = 1, Text = 2;
    let agent, findAll, pending;
    const names = Object.getOwnPropertyNames(window);
    document.querySelector('main').append(names.filter((name) => /sitemill|^(step|textOf|hold|losses)$/.test(name)));
  </script>`);
  expect(page.text).toBe('__sitemill');
});
