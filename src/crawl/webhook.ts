import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../deadline.js';
import { messageOf } from '../errors.js';
import type { CrawlOptions } from '../options/schema.js';
import { counted, countList } from '../outputs/report/wording.js';
import { pageUrl } from '../url.js';
import { basicAuth } from '../visit/fetch/access.js';
import { isOutage } from '../visit/fetch/follow.js';
import { Routes } from '../visit/fetch/routes.js';
import type { CrawlSummary, CrawlWatcher } from './types.js';

const TIMEOUT_SECONDS = 10;
const MAX_RETRIES = 2;
const FIRST_PAUSE_MS = 500;

interface Failure {
  readonly cause: string;
  readonly mayPass: boolean;
}

/** Tells the webhook how a run ended, unless the user interrupted it. A webhook that fails is only a warning. */
export async function reportToWebhook(
  run: Promise<CrawlSummary>,
  starts: readonly URL[],
  options: CrawlOptions,
  watcher: CrawlWatcher,
): Promise<CrawlSummary> {
  const summary = await run.catch((error: unknown) => reportFailure(error, starts, options, watcher));
  const warnings = await tell({ text: headlineOf(summary), ...summary }, options, watcher);
  return { ...summary, warnings: [...summary.warnings, ...warnings] };
}

/** Tells the webhook of an error, and throws that on. */
export async function reportFailure(
  error: unknown,
  starts: readonly URL[],
  options: CrawlOptions,
  watcher: CrawlWatcher,
): Promise<never> {
  const { out } = options;
  const page = starts[0] ? pageUrl(starts[0].href)! : (out ?? '');
  const detail = messageOf(error);
  const text = chatText(`sitemill could not crawl ${page}`.trim());
  const newProblems = [{ page, reason: 'run-failed', detail }];
  await tell({ text, result: 'fatal', error: detail, out, newProblems, newProblemCount: 1 }, options, watcher);
  throw error;
}

/** Gives the warnings. */
async function tell(body: object, options: CrawlOptions, watcher: CrawlWatcher): Promise<string[]> {
  const { signal } = watcher;
  const failure = signal?.aborted ? undefined : await deliver(JSON.stringify(body), options, signal);
  if (!failure) return [];
  const warning = `The webhook was not told of this run: ${failure.cause}.`;
  watcher.onWarning?.(warning);
  return [warning];
}

/** Chat services show `text`. It holds none of a page's words. */
function headlineOf({ scope, pages, added, changed, removed, failed, partial, newProblemCount }: CrawlSummary): string {
  const counts = countList({ added, changed, removed, failed, partial });
  const news = newProblemCount > 0 ? counted(newProblemCount, 'new problem') : 'no new problem';
  return chatText(`sitemill crawled ${scope} with ${news}: ${counted(pages, 'page')}${counts && `, ${counts}`}`);
}

function chatText(text: string): string {
  return text.replaceAll('<', '%3C').replaceAll('>', '%3E');
}

async function deliver(body: string, options: CrawlOptions, signal?: AbortSignal): Promise<Failure | undefined> {
  // The user chose this address, and the site's headers and cookies have no business there.
  const routes = new Routes({ proxy: options.proxy, privateHosts: 'all' });
  try {
    for (let tries = 0; ; tries++) {
      const failure = await post(body, routes, options, signal);
      if (!failure?.mayPass || tries >= Math.min(options.retries, MAX_RETRIES) || signal?.aborted) return failure;
      await sleep(FIRST_PAUSE_MS * 4 ** tries, undefined, { signal }).catch(() => {});
    }
  } finally {
    await routes.close();
  }
}

/** The URL is a secret, its host included, so a failure is told by its code and never by its message. */
async function post(
  body: string,
  routes: Routes,
  { webhook, userAgent, timeout }: CrawlOptions,
  interruption?: AbortSignal,
): Promise<Failure | undefined> {
  const url = new URL(webhook!);
  const seconds = Math.min(timeout, TIMEOUT_SECONDS);
  const deadline = AbortSignal.timeout(Math.ceil(seconds * 1000));
  const signal = interruption ? AbortSignal.any([deadline, interruption]) : deadline;
  const headers = { 'content-type': 'application/json', 'user-agent': userAgent, ...basicAuth(url) };
  try {
    const request = { origin: url.origin, path: url.pathname + url.search, method: 'POST', headers, body, signal };
    const response = await until(signal, (await routes.dispatcherFor(url)).request(request));
    response.body.on('error', () => {}).destroy();
    const status = response.statusCode;
    return status < 300 ? undefined : { cause: `it answered HTTP ${status}`, mayPass: isOutage(status) };
  } catch (error) {
    if (deadline.aborted) return { cause: `it gave no answer in ${seconds} s`, mayPass: true };
    const { code, name } = error as NodeJS.ErrnoException;
    return { cause: `it could not be reached (${code ?? name})`, mayPass: true };
  }
}
