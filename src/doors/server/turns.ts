interface Waiter {
  readonly origin: string;
  /** False turns it away. */
  readonly answer: (isAdmitted: boolean) => void;
}

/**
 * Shares out `slots` among callers so that an origin that hangs holds up only its own. An origin with no read under way
 * need not wait: as many slots again are kept spare for those.
 */
export class Turns {
  private readonly running: string[] = [];
  private readonly waiting: Waiter[] = [];

  constructor(
    private readonly slots: number,
    private readonly maxWaiting: number,
  ) {}

  /** Undefined when too many are waiting. */
  async run<Result>(origin: string, signal: AbortSignal, work: () => Promise<Result>): Promise<Result | undefined> {
    signal.throwIfAborted();
    let leave = (): void => {};
    const isAdmitted = await new Promise<boolean>((answer) => {
      const waiter = { origin, answer };
      signal.addEventListener('abort', (leave = () => this.dismiss(waiter, false)));
      this.waiting.push(waiter);
      this.admit();
      if (this.waiting.length > this.maxWaiting) this.dismiss(this.lastOfBusiestOrigin(), false);
    });
    signal.removeEventListener('abort', leave);
    if (!isAdmitted) return void signal.throwIfAborted();
    try {
      return await work();
    } finally {
      this.running.splice(this.running.indexOf(origin), 1);
      this.admit();
    }
  }

  private admit(): void {
    const { running, slots } = this;
    for (const waiter of [...this.waiting]) {
      if (running.length >= (running.includes(waiter.origin) ? slots : 2 * slots)) continue;
      running.push(waiter.origin);
      this.dismiss(waiter, true);
    }
  }

  private lastOfBusiestOrigin(): Waiter {
    const lengths = new Map<string, number>();
    for (const { origin } of this.waiting) lengths.set(origin, (lengths.get(origin) ?? 0) + 1);
    return this.waiting.reduce((last, next) => (lengths.get(next.origin)! >= lengths.get(last.origin)! ? next : last));
  }

  private dismiss(waiter: Waiter, isAdmitted: boolean): void {
    const at = this.waiting.indexOf(waiter);
    if (at >= 0) this.waiting.splice(at, 1);
    waiter.answer(isAdmitted);
  }
}
