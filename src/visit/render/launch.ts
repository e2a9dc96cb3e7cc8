import { createRequire } from 'node:module';
import type * as Playwright from 'playwright';
import { messageOf } from '../../errors.js';
import { succeedsWithin } from '../../deadline.js';
import { missingBrowser } from './find-browser.js';

const CLOSE_LIMIT_MS = 3000;
const LEAN_FEATURES = [
  // Keeping a tab's frame from one page to the next saves a fifth of the CPU.
  'RenderDocument:level/crashed-frame',
  // This list replaces Playwright's, in which this stops a call to Google at start.
  'SkipListAccountsWithoutGaiaCookies',
];
/** Optimized code ends with its page, which lives for a moment. So only code twenty times as hot as usual is optimized. */
const V8_FLAGS = [
  '--invocation-count-for-maglev=10000',
  '--invocation-count-for-maglev-osr=2000',
  '--invocation-count-for-turbofan=60000',
  '--invocation-count-for-osr=10000',
];

export interface LaunchSettings {
  readonly headed?: boolean;
  readonly proxyServer?: string;
  /** Load images and fonts, for a person to look at. */
  readonly complete?: boolean;
}

export interface RunningBrowser {
  readonly browser: Playwright.Browser;
  readonly executablePath: string;
  /** Ends the browser, by force when it does not answer. */
  readonly stop: () => Promise<void>;
}

/** No browser is installed, or none of them starts. */
export class NoBrowserError extends Error {
  constructor(
    message: string,
    readonly isInstalled: boolean,
  ) {
    super(message);
  }
}

/** Starts the first of these browsers that will. */
export async function launchBrowser(paths: readonly string[], settings: LaunchSettings): Promise<RunningBrowser> {
  const causes = new Set<string>();
  for (const path of paths) {
    try {
      return await launch(path, settings);
    } catch (error) {
      causes.add(explainLaunchFailure(path, messageOf(error)));
    }
  }
  throw new NoBrowserError([...causes].join(' ') || missingBrowser(settings), paths.length > 0);
}

/** Chromium is tied to this process by a pipe, and exits when that closes, so it cannot outlive even `kill -9`. */
async function launch(executablePath: string, settings: LaunchSettings): Promise<RunningBrowser> {
  // An import would first search megabytes of it for the names of its exports.
  const { chromium } = createRequire(import.meta.url)('playwright') as typeof Playwright;
  const { headed, proxyServer } = settings;
  const browser = await chromium.launch({
    executablePath,
    headless: !headed,
    chromiumSandbox: process.getuid?.() !== 0,
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
    proxy: proxyServer ? { server: proxyServer, bypass: '<-loopback>' } : undefined,
    args: flagsFor(settings),
  });
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  const pid = processInfo.find(({ type }) => type === 'browser')?.id;

  async function stop(): Promise<void> {
    const closing = browser.close();
    if ((await succeedsWithin(CLOSE_LIMIT_MS, closing)) || pid === undefined || !browser.isConnected()) return;
    process.kill(pid, 'SIGKILL');
    await succeedsWithin(CLOSE_LIMIT_MS, closing);
  }
  return { browser, executablePath, stop };
}

/** Playwright puts the name of its call before an error's message, and a log after it. */
export function plainMessageOf(error: unknown): string {
  return messageOf(error).replace(/^\w+\.\w+: |\n.*/gs, '');
}

function flagsFor({ proxyServer, complete }: LaunchSettings): string[] {
  const flags = [
    // Frames stay in their page's process, where its request filter sees them. Other sites' frames are never loaded.
    '--disable-site-isolation-trials',
    // An image that is never requested fires no error event, which would make some pages swap its address.
    `--blink-settings=lazyLoadEnabled=false,dnsPrefetchingEnabled=false,imagesEnabled=${complete === true}`,
    // A page served from our bytes counts as public, and would be cut off from its own private API. Our proxy is the guard.
    '--ip-address-space-overrides=0.0.0.0/0=public,[::]/0=public',
    `--js-flags=${V8_FLAGS.join(' ')}`,
    ...(complete ? [] : ['--disable-remote-fonts', `--enable-features=${LEAN_FEATURES.join(',')}`]),
  ];
  if (!proxyServer) return flags;
  return [
    ...flags,
    // UDP and name lookups would go around the proxy.
    '--disable-quic',
    '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
    '--webrtc-ip-handling-policy=disable_non_proxied_udp',
    `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${new URL(proxyServer).hostname}`,
  ];
}

function explainLaunchFailure(executablePath: string, log: string): string {
  if (/sandboxing failed|no usable sandbox|suid sandbox|failed to move to new namespace/i.test(log)) {
    return (
      `${executablePath} cannot start its sandbox, without which sitemill runs no site's scripts. ` +
      "Allow unprivileged user namespaces or install the browser's sandbox helper (Debian: chromium-sandbox), " +
      'or use --render never.'
    );
  }
  if (/xserver|missing x server|\$DISPLAY/i.test(log)) return 'A browser window needs a display, and there is none.';
  const cause = /\[err\] (.+)/.exec(log)?.[1] ?? log.split('\n', 1)[0];
  return `${executablePath} did not start: ${cause?.replace(/\.?\s*$/, '.')}`;
}
