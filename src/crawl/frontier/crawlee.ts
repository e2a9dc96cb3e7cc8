import { createRequire } from 'node:module';
import { totalmem } from 'node:os';
import type * as Crawlee from '@crawlee/basic';

const { BasicCrawler, Configuration, LocalEventManager, Log, LogLevel, Request } = loadCrawlee();

export { Request };

/** A BasicCrawler that leaves the process's signals, log and working folder to their owner. */
export class GuestCrawler extends BasicCrawler {
  constructor(options: Crawlee.BasicCrawlerOptions) {
    super({ ...options, log: new Log({ level: LogLevel.OFF }) }, privateConfiguration());
  }

  protected override async _init(): Promise<void> {
    await super._init();
    const pool = this.autoscaledPool!;
    const run = pool.run.bind(pool);
    // BasicCrawler adds its SIGINT listener in the statement before this call.
    pool.run = () => {
      process.off('SIGINT', process.listeners('SIGINT').at(-1)!);
      return run();
    };
  }
}

/** Loading Crawlee hooks every signal, for the sake of file locks that we never take. This lets go of them again. */
function loadCrawlee(): typeof Crawlee {
  const require = createRequire(import.meta.url);
  const listenersBefore = process.listenerCount('SIGTERM');
  const crawlee = require('@crawlee/basic') as typeof Crawlee;
  if (process.listenerCount('SIGTERM') > listenersBefore) {
    const wayToHooks = ['@crawlee/basic', '@crawlee/core', '@crawlee/memory-storage', 'proper-lockfile'];
    const requireThere = wayToHooks.reduce((from, name) => createRequire(from.resolve(name)), require);
    (requireThere('signal-exit') as { unload(): void }).unload();
    // Node ignores this one, so that a write past a size limit fails. Letting go of it has made it deadly.
    if (process.platform !== 'win32') process.on('SIGXFSZ', () => {});
  }
  return crawlee;
}

/** Storage in memory and no system monitor, whatever CRAWLEE_* variables or a crawlee.json say. */
function privateConfiguration(): Crawlee.Configuration {
  // Concurrency is fixed, so there is no use in starting `ps` to measure the memory, at first and then every second.
  const configuration = new Configuration({ persistStorage: false, memoryMbytes: Math.ceil(totalmem() / 2 ** 20) });
  configuration.useEventManager(Object.assign(new LocalEventManager(configuration), { isInitialized: () => true }));
  const storage = configuration.createMemoryStorage({ persistStorage: false, writeMetadata: false });
  // A purge would empty ./storage, and a teardown leaves a timer that holds the process for a second.
  configuration.useStorageClient(Object.assign(storage, { purge: undefined, teardown: undefined }));
  return configuration;
}
