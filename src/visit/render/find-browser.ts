import { existsSync, readFileSync } from 'node:fs';
import { access, constants, readdir, realpath, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { SitemillError } from '../../errors.js';

const SHELL_COMMANDS = ['chromium-headless-shell', 'chrome-headless-shell'];
const WINDOW_COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge'];

const OS_RELEASE = '/etc/os-release';
const MAC_TESTING_APP = 'Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing';
/** Playwright's cache holds `<product>-<revision>/<platform folder>/<program>`. */
const CACHED_PROGRAMS = {
  chromium_headless_shell: [
    'chrome-headless-shell',
    'chrome-headless-shell.exe',
    'headless_shell',
    'headless_shell.exe',
  ],
  chromium: ['chrome', 'chrome.exe', MAC_TESTING_APP, 'Chromium.app/Contents/MacOS/Chromium'],
};

/**
 * The Chromiums to try, in order: `setting` or SITEMILL_BROWSER alone, else those on PATH, in Playwright's cache and
 * among the installed applications. The headless shell comes first, at half the CPU a page, but cannot open a window.
 */
export async function findBrowsers(setting?: string, { headed = false } = {}): Promise<string[]> {
  const chosen = setting || process.env.SITEMILL_BROWSER;
  if (chosen) {
    const [found] = await programsAmong([...(/[\\/]/.test(chosen) ? [] : onPath([chosen])), resolve(chosen)]);
    if (found) return [found];
    throw new SitemillError(
      'usage',
      `${setting ? 'The browser option' : 'SITEMILL_BROWSER'} names ${chosen}, which is not a program. ` +
        'Give the path of Chromium, Chrome or Edge, or leave it unset to have one found.',
    );
  }
  return programsAmong([
    ...onPath(headed ? WINDOW_COMMANDS : [...SHELL_COMMANDS, ...WINDOW_COMMANDS]),
    ...(headed ? [] : await inPlaywrightCache('chromium_headless_shell')),
    ...(await inPlaywrightCache('chromium')),
    ...installedApplications(),
  ]);
}

/** The first of them, which may not start. */
export async function findBrowser(...request: Parameters<typeof findBrowsers>): Promise<string | undefined> {
  return (await findBrowsers(...request))[0];
}

export function browserInstallCommand({ headed = false } = {}): string {
  // A bare Linux lacks the libraries that Chromium links to.
  const libraries = process.platform === 'linux' ? ' --with-deps' : '';
  const name = headed ? 'chromium' : 'chromium-headless-shell';
  const download = `npx playwright install${libraries} ${name}`;
  // Debian's own build also installs where only a package mirror can be reached.
  return isDebian() ? `${download} || sudo apt-get install ${name}` : download;
}

function isDebian(): boolean {
  return existsSync(OS_RELEASE) && /^ID="?debian"?$/m.test(readFileSync(OS_RELEASE, 'utf8'));
}

/** What to tell the user when `findBrowsers` finds none. */
export function missingBrowser({ headed }: { readonly headed?: boolean }): string {
  const need = headed ? 'This needs a browser that can open a window' : 'This page needs a browser';
  return `${need}, and none is installed. Run: ${browserInstallCommand({ headed })}`;
}

/** Each once, however many links lead to it. */
async function programsAmong(paths: readonly string[]): Promise<string[]> {
  const programs = new Map<string, string>();
  for (const path of paths) {
    try {
      await access(path, constants.X_OK);
      const file = await realpath(path);
      if ((await stat(file)).isFile() && !programs.has(file)) programs.set(file, path);
    } catch {
      continue;
    }
  }
  return [...programs.values()];
}

function onPath(commands: readonly string[]): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const suffix = process.platform === 'win32' ? '.exe' : '';
  return commands.flatMap((command) => folders.map((folder) => join(folder, command + suffix)));
}

async function inPlaywrightCache(product: keyof typeof CACHED_PROGRAMS): Promise<string[]> {
  const cache = playwrightCache();
  const newestFirst = (await namesIn(cache))
    .filter((name) => new RegExp(`^${product}-\\d+$`).test(name))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  const paths: string[] = [];
  for (const revision of newestFirst) {
    for (const platform of await namesIn(join(cache, revision))) {
      paths.push(...CACHED_PROGRAMS[product].map((program) => join(cache, revision, platform, program)));
    }
  }
  return paths;
}

/** By Playwright's own rules, in which 0 means inside its package. */
export function playwrightCache(): string {
  const { PLAYWRIGHT_BROWSERS_PATH: folder, INIT_CWD = '' } = process.env;
  if (folder !== '0') return folder ? resolve(INIT_CWD, folder) : join(userCacheFolder(), 'ms-playwright');
  const playwright = createRequire(import.meta.url).resolve('playwright/package.json');
  return join(dirname(createRequire(playwright).resolve('playwright-core/package.json')), '.local-browsers');
}

function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}

function userCacheFolder(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Caches');
  if (process.platform === 'win32') return process.env.LOCALAPPDATA ?? join(homedir(), 'AppData', 'Local');
  return process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
}

function installedApplications(): string[] {
  if (process.platform === 'darwin') {
    return ['Google Chrome', 'Chromium', 'Microsoft Edge'].flatMap((name) =>
      ['/Applications', join(homedir(), 'Applications')].map((root) => join(root, `${name}.app/Contents/MacOS`, name)),
    );
  }
  if (process.platform === 'win32') {
    const roots = [process.env.PROGRAMFILES, process.env['PROGRAMFILES(X86)'], process.env.LOCALAPPDATA];
    return ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'].flatMap((program) =>
      roots.flatMap((root) => (root ? [join(root, program)] : [])),
    );
  }
  return ['/opt/google/chrome/chrome', '/opt/microsoft/msedge/msedge'];
}
