import type { BrowserContext } from 'playwright';
import { SitemillError } from '../../errors.js';
import { until } from '../../deadline.js';
import { findBrowsers } from './find-browser.js';
import { launchBrowser, plainMessageOf } from './launch.js';

export type SignedInState = Awaited<ReturnType<BrowserContext['storageState']>>;

export interface SignIn {
  readonly url: string;
  readonly browser?: string;
  readonly proxyServer?: string;
  readonly signal: AbortSignal;
  /** Called once the window is open; resolves when the user says that they are done. */
  waitForUser(): Promise<unknown>;
}

/** Opens a window, and returns its cookies and local storage when the user is done or closes it. */
export async function signIn(request: SignIn): Promise<SignedInState> {
  const { url, proxyServer, signal } = request;
  const paths = await findBrowsers(request.browser, { headed: true });
  const { browser, stop } = await launchBrowser(paths, { proxyServer, headed: true, complete: true }).catch(
    failWith(''),
  );
  try {
    const context = await browser.newContext({ viewport: null });
    const page = await context.newPage();
    // Left without a listener, Playwright would dismiss a dialog before the user saw it.
    context.on('dialog', () => undefined);
    const closed = new Promise((resolve) => page.once('close', resolve));
    await until(signal, page.goto(url, { waitUntil: 'commit' }).catch(failWith('The page did not open: ')));
    await until(signal, Promise.race([closed, request.waitForUser()]));
    return await context
      .storageState()
      .catch(failWith('Nothing was saved. Next time, leave the browser running and press Enter: '));
  } finally {
    await stop();
  }
}

function failWith(lead: string): (error: unknown) => never {
  return (error) => {
    throw new SitemillError('fatal', lead + plainMessageOf(error), { cause: error });
  };
}
