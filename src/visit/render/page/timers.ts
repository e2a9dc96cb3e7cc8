// Follows the page's timers, to tell those that may yet bring content from those that only poll or animate.
import { changeCount } from './changes.js';

export interface Timer {
  /** The same for timers that one line of script sets. */
  readonly kind: string;
  readonly delay: number;
  readonly repeats: boolean;
  isSet(): boolean;
  run(): void;
}

const LONGEST_AWAITED_MS = 3000;
/** A shorter one only lets other work in. */
const SHORTEST_DIVERTED_MS = 20;
export const IDLE_RUNS_OF_A_POLL = 2;
const KIND_LENGTH = 200;
export const setUntrackedTimeout = window.setTimeout.bind(window);
const cancel = window.clearTimeout.bind(window);
const pending = new Map<number, Timer>();
const held = new WeakSet<Timer>();
const idleRuns = new Map<string, number>();
const polls = new Set<string>();
let changesAtLastRun = 0;
let onSet: ((id: number, timer: Timer) => void) | undefined;

function noteRun(kind: string): void {
  if (changeCount() !== changesAtLastRun) idleRuns.clear();
  changesAtLastRun = changeCount();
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
    const timer: Timer = { kind, delay: Number(delay) || 0, repeats, run, isSet: () => pending.has(id) };
    pending.set(id, timer);
    onSet?.(id, timer);
    return id;
  };
}

function hold(id: number, timer: Timer): void {
  cancel(id);
  held.add(timer);
}

const clear = (id?: number): void => {
  pending.delete(Number(id));
  cancel(id);
};
Object.assign(window, {
  setTimeout: tracked(setUntrackedTimeout, false),
  setInterval: tracked(window.setInterval.bind(window), true),
  clearTimeout: clear,
  clearInterval: clear,
});

const isLong = ({ delay }: Timer): boolean => delay > LONGEST_AWAITED_MS;
const running = (): Timer[] => [...pending.values()].filter((timer) => !held.has(timer));

export const hasTimers = (): boolean => pending.size > 0;

/** Whether a timer is set that may yet bring content. */
export const awaitsTimer = (): boolean => running().some((timer) => !isLong(timer) && !polls.has(timer.kind));

/** A timer that runs once for each scroll or press is an answer to it, not a poll. */
export function noteAction(): void {
  idleRuns.clear();
  const kinds = new Set(running().map(({ kind }) => kind));
  for (const kind of polls) if (!kinds.has(kind)) polls.delete(kind);
}

/** The timers that are too long to wait for. Those that run once are taken off the clock, for the caller to run. */
export function holdLongTimers(): Timer[] {
  for (const [id, timer] of pending) if (isLong(timer) && !timer.repeats) hold(id, timer);
  return [...pending.values()].filter(isLong);
}

/** Until the returned function is called, new timers go to `take` and not on the clock. */
export function divertTimers(take: (timer: Timer) => void): () => void {
  // A short poll goes on by itself, and is no effect of what the caller does.
  const unrelated = new Set(running().map(({ kind }) => kind));
  onSet = (id, timer) => {
    if (timer.delay < SHORTEST_DIVERTED_MS || unrelated.has(timer.kind)) return;
    hold(id, timer);
    take(timer);
  };
  return () => (onSet = undefined);
}
