import type { Command } from 'commander';
import { messageOf } from '../../../errors.js';
import { browserInstallCommand, findBrowser } from '../../../visit/render/find-browser.js';
import { version } from '../../../version.js';
import { EXIT } from '../exit.js';
import { addExamples } from '../flags.js';
import { show, showJson } from '../terminal.js';

interface Check {
  readonly name: string;
  readonly ok: boolean;
  readonly detail: string;
  readonly mend?: string;
}

export function define(command: Command): void {
  command
    .option('--browser <PATH>', 'Check this browser')
    .option('--json', 'Print the checks as JSON')
    .action(async ({ browser, json }: { browser?: string; json?: boolean }) => {
      const checks = [
        await check('Node.js', 'install Node.js 20.19 or later from https://nodejs.org/', checkNode),
        await check('SQLite', 'npm rebuild @photostructure/sqlite', checkSqlite),
        await check('Browser', browserInstallCommand(), () => checkBrowser(browser)),
      ];
      if (json) showJson({ version, checks });
      else show([`sitemill ${version}`, ...checks.map(describe)].join('\n'));
      process.exitCode = checks.every(({ ok }) => ok) ? EXIT.done : EXIT.partial;
    });
  addExamples(command, 'sitemill doctor', 'sitemill doctor --browser /opt/chromium/chrome');
}

async function check(name: string, mend: string, probe: () => string | Promise<string>): Promise<Check> {
  try {
    return { name, ok: true, detail: await probe() };
  } catch (error) {
    return { name, ok: false, detail: messageOf(error).split('\n')[0]!, mend };
  }
}

function describe({ name, ok, detail, mend }: Check): string {
  return `${ok ? 'ok     ' : 'MISSING'} ${name}: ${detail}${mend ? `\n        Mend it: ${mend}` : ''}`;
}

function checkNode(): string {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) throw new Error(`${process.version} is too old`);
  return process.version;
}

async function checkSqlite(): Promise<string> {
  const { Sql } = await import('../../../store/sql.js');
  const sql = new Sql(':memory:');
  const sqlite = sql.value<string>('SELECT sqlite_version()')!;
  sql.close();
  return sqlite;
}

/** Renders a page, since a browser that is there may still lack a library or its sandbox. */
async function checkBrowser(browser: string | undefined): Promise<string> {
  if (!(await findBrowser(browser))) throw new Error('none found; only pages that need JavaScript will fail');
  const { Renderer } = await import('../../../visit/render/index.js');
  const renderer = new Renderer({ browser, userAgent: `sitemill/${version}`, concurrency: 1, headersFor: () => ({}) });
  // The page is answered from these bytes, so nothing is requested.
  const page = {
    url: 'http://localhost/',
    bytes: Buffer.from('<link rel="icon" href="data:,"><p>It works.'),
    headers: { 'content-type': 'text/html' },
  };
  const result = await renderer
    .render({ ...page, cookies: [], timeoutMs: 30_000, admitFrame: () => Promise.resolve(false) })
    .finally(() => renderer.close());
  const started = await renderer.executablePath();
  if (result.kind !== 'failed') return started!;
  throw new Error(started ? `${started} does not work: ${result.detail}` : result.detail);
}
