interface Waiter {
  readonly origin: string;
  /** False turns it away. */
  readonly answer: (isAdmitted: boolean) => void;
}

/**
 * Shares out `places` among callers so that an origin that hangs holds up only its own. An origin with no read under way
 * need not wait: as many places again are kept spare for those.
 */
export class Turns {
  private readonly running: string[] = [];
  private readonly waiting: Waiter[] = [];

  constructor(
    private readonly places: number,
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
      if (this.waiting.length > this.maxWaiting) this.dismiss(this.lastOfLongestLine(), false);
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
    const { running, places } = this;
    for (const waiter of [...this.waiting]) {
      if (running.length >= (running.includes(waiter.origin) ? places : 2 * places)) continue;
      running.push(waiter.origin);
      this.dismiss(waiter, true);
    }
  }

  private lastOfLongestLine(): Waiter {
    const lengths = new Map<string, number>();
    for (const { origin } of this.waiting) lengths.set(origin, (lengths.get(origin) ?? 0) + 1);
    return this.waiting.reduce((last, next) => (lengths.get(next.origin)! >= lengths.get(last.origin)! ? next : last));
  }

  private dismiss(waiter: Waiter, isAdmitted: boolean): void {
    const place = this.waiting.indexOf(waiter);
    if (place >= 0) this.waiting.splice(place, 1);
    waiter.answer(isAdmitted);
  }
}
