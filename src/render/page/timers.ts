import type { Changes } from './changes.js';

export interface Timers {
  any(): boolean;
  /** Whether a timer is set that may yet bring content. */
  awaited(): boolean;
  /** A timer that runs once for each scroll or press is an answer to it, not a poll. */
  noteAction(): void;
}

/** Follows the page's timers, to tell those that may yet bring content from those that only poll or animate. */
export function watchTimers(changes: Changes): Timers {
  /** Longer ones are time-outs and reminders, unless the page says that it is loading. */
  const LONGEST_AWAITED_MS = 3000;
  const IDLE_RUNS_OF_A_POLL = 2;
  const KIND_LENGTH = 200;
  const pending = new Map<number, { kind: string; delay: number }>();
  const idleRuns = new Map<string, number>();
  const polls = new Set<string>();
  let changesAtLastRun = 0;

  function noteRun(kind: string): void {
    if (changes.count() !== changesAtLastRun) idleRuns.clear();
    changesAtLastRun = changes.count();
    const runs = (idleRuns.get(kind) ?? 0) + 1;
    idleRuns.set(kind, runs);
    if (runs >= IDLE_RUNS_OF_A_POLL) polls.add(kind);
  }

  type Schedule = (handler: TimerHandler, delay?: number, ...rest: unknown[]) => number;
  function tracked(schedule: Schedule, repeats: boolean): Schedule {
    return (handler, delay = 0, ...rest) => {
      const kind = `${delay} ${String(handler).slice(0, KIND_LENGTH)}`;
      const run = (): void => {
        if (!repeats) pending.delete(id);
        noteRun(kind);
        if (typeof handler === 'function') Reflect.apply(handler, window, rest);
        else window.eval(handler);
      };
      const id = schedule(run, delay);
      pending.set(id, { kind, delay: Number(delay) || 0 });
      return id;
    };
  }

  const cancel = window.clearTimeout.bind(window);
  const clear = (id?: number): void => {
    pending.delete(Number(id));
    cancel(id);
  };
  Object.assign(window, {
    setTimeout: tracked(window.setTimeout.bind(window), false),
    setInterval: tracked(window.setInterval.bind(window), true),
    clearTimeout: clear,
    clearInterval: clear,
  });

  return {
    any: () => pending.size > 0,
    awaited: () => [...pending.values()].some(({ kind, delay }) => delay <= LONGEST_AWAITED_MS && !polls.has(kind)),
    noteAction() {
      idleRuns.clear();
      const running = new Set([...pending.values()].map(({ kind }) => kind));
      for (const kind of polls) if (!running.has(kind)) polls.delete(kind);
    },
  };
}
