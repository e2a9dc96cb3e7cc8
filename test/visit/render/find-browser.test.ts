import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { findBrowser, playwrightCache } from '../../../src/visit/render/find-browser.js';
import { scratchFolder } from '../../support/folders.js';

const SUFFIX = process.platform === 'win32' ? '.exe' : '';

afterEach(() => void vi.unstubAllEnvs());

function machineWith(...programs: string[]) {
  const root = scratchFolder();
  vi.stubEnv('PATH', [join(root, 'first'), join(root, 'second')].join(delimiter));
  vi.stubEnv('PLAYWRIGHT_BROWSERS_PATH', join(root, 'cache'));
  vi.stubEnv('SITEMILL_BROWSER', '');
  return programs.map((program) => {
    const path = join(root, program + SUFFIX);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, '', { mode: 0o755 });
    return path;
  });
}

test('prefers the headless shell, unless a window is needed', async () => {
  const [full, shell] = machineWith('first/chromium', 'second/chromium-headless-shell');
  expect(await findBrowser()).toBe(shell);
  expect(await findBrowser(undefined, { headed: true })).toBe(full);
});

test("takes the newest browser in Playwright's cache", async () => {
  const [, newest] = machineWith(
    'cache/chromium_headless_shell-999/chrome-linux/headless_shell',
    'cache/chromium_headless_shell-1200/chrome-headless-shell-linux64/chrome-headless-shell',
  );
  expect(await findBrowser()).toBe(newest);
});

test('takes the setting, as a path or a command, before SITEMILL_BROWSER', async () => {
  const [own, other] = machineWith('second/own', 'elsewhere/other', 'first/chromium-headless-shell');
  vi.stubEnv('SITEMILL_BROWSER', other);
  expect(await findBrowser()).toBe(other);
  expect(await findBrowser('own')).toBe(own);
});

test('refuses a setting that names no program', async () => {
  const [shell] = machineWith('first/chromium-headless-shell');
  await expect(findBrowser(dirname(shell))).rejects.toThrow(/browser option names .*first, which is not a program/);
});

test.each(['0', 'browsers'])('looks where Playwright does under PLAYWRIGHT_BROWSERS_PATH=%s', (value) => {
  vi.stubEnv('PLAYWRIGHT_BROWSERS_PATH', value);
  const own = execFileSync(process.execPath, ['-p', "require('playwright').chromium.executablePath()"]).toString();
  expect(own.split(/[\\/]chromium-\d+/)[0]).toBe(playwrightCache());
});
