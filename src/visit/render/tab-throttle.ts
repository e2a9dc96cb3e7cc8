import { availableParallelism, cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';

const MIN_IDLE_SHARE = 0.1;
const CHECK_EVERY_MS = 100;
/** The pages in the tabs may be waiting for their hosts while other programs use the processor. */
const LONGEST_HOLD_MS = 10_000;

/** Returns a function that tells what share of the processor's time was idle since its last call. */
function watchIdleShare(): () => number {
  let last = { idle: 0, all: 0 };
  return () => {
    const now = { idle: 0, all: 0 };
    for (const { times } of cpus()) {
      now.idle += times.idle;
      now.all += times.idle + times.user + times.nice + times.sys + times.irq;
    }
    const share = now.all > last.all ? (now.idle - last.idle) / (now.all - last.all) : 1;
    last = now;
    return share;
  };
}

/**
 * Holds a page back while the tabs in use already keep the processor busy. One more would finish nothing sooner, and
 * would bring each of the others nearer to its deadline.
 */
export class TabThrottle {
  private readonly line = new PQueue({ concurrency: 1 });
  private inUse = 0;
  private onLeave?: () => void;

  /** @param unheld So many tabs are always allowed. */
  constructor(
    private readonly unheld = availableParallelism() + 1,
    private readonly idleShare = watchIdleShare(),
  ) {}

  enter(): Promise<void> {
    return this.line.add(async () => {
      if (this.inUse >= this.unheld) await this.waitForRoom();
      this.inUse++;
    });
  }

  leave(): void {
    this.inUse--;
    this.onLeave?.();
  }

  private async waitForRoom(): Promise<void> {
    this.idleShare();
    for (const start = performance.now(); performance.now() - start < LONGEST_HOLD_MS;) {
      const leaving = new Promise<boolean>((resolve) => (this.onLeave = () => resolve(true)));
      const hasLeft = await Promise.race([leaving, sleep(CHECK_EVERY_MS, false)]);
      if (this.inUse < this.unheld || (!hasLeft && this.idleShare() >= MIN_IDLE_SHARE)) return;
    }
  }
}
