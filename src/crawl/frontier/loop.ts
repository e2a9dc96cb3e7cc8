import type { BasicCrawlerOptions, Request, RequestProvider } from '@crawlee/basic';
import { GuestCrawler } from './crawlee.js';

/** The work as the loop sees it. */
export interface Worklist {
  hasReady(): boolean;
  /** Takes the next URL, if one is ready. */
  take(): string | undefined;
  handle(url: string): Promise<void>;
  /** Called when nothing is ready or running. Says whether it found more to do. */
  refill(): Promise<boolean>;
}

/** Runs the worklist to its end, or until `stop` aborts. The first error aborts `stop` and becomes its reason. */
export async function runLoop(work: Worklist, concurrency: number, stop: AbortController): Promise<void> {
  const guarded = <T>(step: () => T, whenStopped: T): Promise<T> => {
    try {
      return Promise.resolve(stop.signal.aborted ? whenStopped : step());
    } catch (error) {
      stop.abort(error);
      return Promise.resolve(whenStopped);
    }
  };
  const requestFor = (url: string | undefined): Pick<Request, 'url'> | null => (url ? { url } : null);
  let running = 0;
  let isRefilling = false;
  // Only what BasicCrawler calls while it runs. A commit marks its own URL done, in the same transaction as its page.
  const requestQueue = {
    isEmpty: () => guarded(() => isRefilling || !work.hasReady(), true),
    isFinished: async () => running === 0 && (await guarded(() => !work.hasReady(), true)) && !(await refilled()),
    fetchNextRequest: () => guarded(() => requestFor(isRefilling ? undefined : work.take()), null),
    addRequest: () => Promise.reject(new Error('URLs enter the queue through admission')),
    getTotalCount: () => 0,
    handledCount: () => Promise.resolve(0),
  };
  const refilled = async (): Promise<boolean> => {
    if (stop.signal.aborted || isRefilling) return isRefilling;
    isRefilling = true;
    const found = await work.refill().catch((error: unknown) => void stop.abort(error));
    isRefilling = false;
    // An idle pool looks for work only twice a second.
    if (found) void crawler.autoscaledPool?.notify();
    return found === true;
  };
  const options: BasicCrawlerOptions = {
    requestQueue: requestQueue as unknown as RequestProvider,
    useSessionPool: false,
    minConcurrency: concurrency,
    maxConcurrency: concurrency,
    async requestHandler({ request }) {
      running++;
      await work.handle(request.url).catch((error: unknown) => stop.abort(error));
      running--;
    },
  };
  const crawler = new GuestCrawler(options);
  await crawler.run();
}
