import { once } from 'node:events';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import * as z from 'zod';
import { SitemillError } from '../../../errors.js';
import { explainWriteError } from '../../../outputs/export/write-whole.js';
import { counted } from '../../../outputs/report/wording.js';
import { option } from '../../../options/fields.js';
import { parseTypedUrl } from '../../../options/parse.js';
import { pageOptions } from '../../../options/schema.js';
import { rename } from '../../../rename.js';
import type { SignedInState } from '../../../visit/render/login.js';
import { addExamples, addFlags, optionsOf } from '../flags.js';
import { interruptSignal } from '../exit.js';
import { say, show } from '../terminal.js';

const loginOptions = z.strictObject({
  out: option(z.string().min(1).optional(), 'FILE', 'Where to save the state (default: storage/<host>.login.json)'),
  ...pageOptions.pick({ browser: true, proxy: true }).shape,
});

export function define(command: Command): void {
  addFlags(command.argument('<url>', 'The page to sign in on'), loginOptions).action(async (typed: string) => {
    const url = parseTypedUrl(typed);
    const options = await optionsOf(command, loginOptions);
    const file = options.out ?? join('storage', `${url.host.replace(/[^\w.-]/g, '-')}.login.json`);
    const signal = interruptSignal();
    const draft = `${file}.${process.pid}.draft`;
    try {
      // Made first, so that a wrong path does not cost the user a sign-in.
      await mkdir(dirname(file), { recursive: true });
      await writeFile(draft, '', { mode: 0o600, flag: 'wx' });
      const state = await askToSignIn(url, options, signal);
      if (state.cookies.length + state.origins.length === 0) {
        throw new SitemillError('fatal', 'The site stored no cookie and no data, so nothing was saved. Sign in first.');
      }
      await writeFile(draft, JSON.stringify(state, null, 2));
      await rename(draft, file);
      show(`Saved ${counted(state.cookies.length, 'cookie')} and the site's storage to ${file}`);
      say('Pass it as --cookies. Whoever has this file is signed in as you, so keep it private.');
    } catch (error) {
      if (!signal.aborted) throw explainWriteError(error, file);
      say('Interrupted. Nothing was saved.');
    } finally {
      await rm(draft, { force: true }).catch(() => undefined);
    }
  });
  addExamples(
    command,
    'sitemill login https://example.com/login --out session.json',
    'sitemill crawl https://example.com/docs/ --cookies session.json',
  );
}

async function askToSignIn(
  url: URL,
  { browser, proxy }: z.output<typeof loginOptions>,
  signal: AbortSignal,
): Promise<SignedInState> {
  const [{ signIn }, { Routes }, { startBrowserProxy }] = await Promise.all([
    import('../../../visit/render/login.js'),
    import('../../../visit/fetch/routes.js'),
    import('../../../visit/fetch/browser-proxy.js'),
  ]);
  // The user steers this window, and a public site's sign-in may well be on their own network.
  const routes = new Routes({ proxy, privateHosts: 'all' });
  const relay = routes.isOpen ? undefined : await startBrowserProxy(routes);
  const waitForUser = (): Promise<unknown> => {
    say('Sign in in the browser window. Then press Enter here, or close the window.');
    return once(process.stdin.resume(), 'data');
  };
  try {
    return await signIn({ url: url.href, browser, proxyServer: relay?.url, signal, waitForUser });
  } finally {
    process.stdin.destroy();
    relay?.close();
    await routes.close();
  }
}
