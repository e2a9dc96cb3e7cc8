/** Rejects as soon as `signal` aborts, for work that takes no signal and may never end. */
export function until<Result>(signal: AbortSignal, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Whether `work` succeeds within `limitMs`. */
export function succeedsWithin(limitMs: number, work: Promise<unknown>): Promise<boolean> {
  return until(AbortSignal.timeout(limitMs), work).then(
    () => true,
    () => false,
  );
}
