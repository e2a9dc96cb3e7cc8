import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findBrowser } from '../../../src/visit/render/find-browser.js';
import { start } from '../../support/cli.js';
import { crawlSite } from '../../support/exports.js';
import { scratchFolder } from '../../support/folders.js';
import { serveSite, type Route } from '../../support/site.js';
import { scripted } from './support.js';

/** Runs `login` with a browser that needs no display, until the page has asked for /done. */
async function beginLogin(routes: Record<string, Route>, out: string) {
  const browser = join(scratchFolder(), 'browser');
  writeFileSync(browser, `#!/bin/sh\nexec "${await findBrowser()}" --headless "$@"\n`);
  chmodSync(browser, 0o755);
  const site = await serveSite(routes);
  const run = start(['login', site.url('/login'), '--out', out, '--browser', browser], { input: null });
  await expect.poll(() => site.hits('/done') > 0 && run.output.stderr, { timeout: 60_000 }).toMatch(/press Enter/);
  return { site, ...run };
}

describe.skipIf(process.platform === 'win32')('login', () => {
  test('saves a private state that signs a crawl in', async () => {
    const out = join(scratchFolder(), 'state.json');
    writeFileSync(out, 'older', { mode: 0o644 });
    const { site, child, done } = await beginLogin(
      {
        '/login': {
          headers: { 'set-cookie': 'sid=abc; HttpOnly' },
          body: scripted('', `localStorage.name = 'Ada'; fetch('/done')`),
        },
        '/': ({ headers }) =>
          headers.cookie === 'sid=abc'
            ? scripted('<main></main>', `add('<p>Welcome back to your own page, ' + localStorage.name)`)
            : { status: 401 },
      },
      out,
    );
    child.stdin.write('\n');
    expect(await done).toMatchObject({ code: 0, stdout: expect.stringContaining('Saved 1 cookie') });
    expect(statSync(out).mode & 0o777).toBe(0o600);
    expect((await crawlSite(site.url(), { cookies: out })).text('/')).toContain('your own page, Ada');
  });

  test.each([
    ['nothing was stored', 1],
    ['it is interrupted', 130],
  ])('leaves the earlier file alone when %s', async (_, code) => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'state.json'), 'older');
    const { child, done } = await beginLogin({ '/login': scripted('', `fetch('/done')`) }, join(folder, 'state.json'));
    if (code === 1) child.stdin.write('\n');
    else child.kill('SIGINT');
    expect((await done).code).toBe(code);
    expect(readdirSync(folder)).toEqual(['state.json']);
    expect(readFileSync(join(folder, 'state.json'), 'utf8')).toBe('older');
  });
});
