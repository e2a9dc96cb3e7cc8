const SHORTEST_ALARM_MS = 20;

/** The time that one page has had in the browser, in milliseconds. It stands still while we keep the page waiting. */
export class PageClock {
  private elapsedMs = 0;
  private runningSince?: number = performance.now();

  get isStopped(): boolean {
    return this.runningSince === undefined;
  }

  set isStopped(isStopped: boolean) {
    this.elapsedMs = this.now();
    this.runningSince = isStopped ? undefined : performance.now();
  }

  now(): number {
    return this.elapsedMs + (this.runningSince === undefined ? 0 : performance.now() - this.runningSince);
  }

  /** Aborts when the clock shows `ms`. */
  alarmAt(ms: number): AbortSignal {
    const alarm = new AbortController();
    const look = (): void => {
      if (this.now() >= ms) alarm.abort();
      else setTimeout(look, Math.max(ms - this.now(), SHORTEST_ALARM_MS)).unref();
    };
    look();
    return alarm.signal;
  }
}
