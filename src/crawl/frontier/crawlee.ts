import { createRequire } from 'node:module';
import { totalmem } from 'node:os';
import type * as Crawlee from '@crawlee/basic';

const { BasicCrawler, Configuration, LocalEventManager, Log, LogLevel } = await loadCrawlee();

/** A BasicCrawler that leaves the process's signals, log and working folder to their owner. */
export class GuestCrawler extends BasicCrawler {
  constructor(options: Crawlee.BasicCrawlerOptions) {
    super({ ...options, log: new Log({ level: LogLevel.OFF }) }, privateConfiguration());
    // Nobody reads its statistics, and they would need a storage.
    this.stats.startCapturing = () => Promise.resolve();
  }

  /**
   * Without Crawlee's three timeouts. They cannot stop a handler, so each visit keeps its own deadline, and the
   * AsyncLocalStorage behind them slows every promise of the process.
   */
  protected override async _runTaskFunction(): Promise<void> {
    const request = await this._fetchNextRequest();
    if (request) await this._runRequestHandler({ request } as Crawlee.BasicCrawlingContext);
  }

  protected override async _init(): Promise<void> {
    await super._init();
    const pool = this.autoscaledPool!;
    // Concurrency is fixed, so the system's load need not be summed up before each task.
    Object.assign(pool['systemStatus'], { getCurrentStatus: () => ({ isSystemIdle: true }) });
    const run = pool.run.bind(pool);
    // BasicCrawler adds its SIGINT listener in the statement before this call.
    pool.run = () => {
      process.off('SIGINT', process.listeners('SIGINT').at(-1)!);
      return run();
    };
  }
}

/** Loading Crawlee hooks every signal, for the sake of file locks that we never take. This lets go of them again. */
async function loadCrawlee(): Promise<typeof Crawlee> {
  const listenersBefore = process.listenerCount('SIGTERM');
  const crawlee = await import('@crawlee/basic');
  if (process.listenerCount('SIGTERM') > listenersBefore) {
    const require = createRequire(import.meta.url);
    const wayToHooks = ['@crawlee/basic', '@crawlee/core', '@crawlee/memory-storage', 'proper-lockfile'];
    const requireThere = wayToHooks.reduce((from, name) => createRequire(from.resolve(name)), require);
    (requireThere('signal-exit') as { unload(): void }).unload();
    // Node ignores this one, so that a write past a size limit fails. Letting go of it has made it deadly.
    if (process.platform !== 'win32') process.on('SIGXFSZ', () => {});
  }
  return crawlee;
}

/** No storage and no system monitor, whatever CRAWLEE_* variables or a crawlee.json say. */
function privateConfiguration(): Crawlee.Configuration {
  // Concurrency is fixed, so there is no use in starting `ps` to measure the memory, at first and then every second.
  const configuration = new Configuration({ persistStorage: false, memoryMbytes: Math.ceil(totalmem() / 2 ** 20) });
  configuration.useEventManager(Object.assign(new LocalEventManager(configuration), { isInitialized: () => true }));
  // Crawlee's own would empty ./storage, and leave a timer that holds the process for a second.
  configuration.useStorageClient({} as Crawlee.StorageClient);
  return configuration;
}
