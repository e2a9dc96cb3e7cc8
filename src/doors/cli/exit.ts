export const EXIT = { done: 0, fatal: 1, usage: 2, partial: 3, SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** npm passes on the Ctrl-C that the terminal has already sent us, so one key press can arrive twice. */
const ECHO_MS = 500;

/** Aborts at the first signal and sets its exit code. A later signal exits at once, which an export survives too. */
export function interruptSignal(): AbortSignal {
  const interruption = new AbortController();
  let firstAt = 0;
  for (const name of SIGNALS) {
    process.on(name, () => {
      if (interruption.signal.aborted && Date.now() - firstAt > ECHO_MS) process.exit(EXIT[name]);
      firstAt ||= Date.now();
      process.exitCode = EXIT[name];
      interruption.abort();
    });
  }
  return interruption.signal;
}
