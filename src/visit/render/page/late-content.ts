// Runs long timers early. What they add to the content stays; whatever else they show is taken back.
import { watchEffects, type Effect } from './effects.js';
import { recordEdits, takeEdits, undoEdits } from './journal.js';
import { preventDepartures } from './listeners.js';
import { htmlInstead } from './serialize.js';
import { doubts, type Steps } from './steps.js';
import { divertTimers, holdLongTimers, IDLE_RUNS_OF_A_POLL, type Timer } from './timers.js';

/** A timer, and when it would have run. */
interface DueTimer {
  readonly timer: Timer;
  readonly dueAt: number;
  /** The kinds of this timer and of those that led to it. */
  readonly lineage: readonly string[];
}

interface Run extends DueTimer, Effect {
  readonly edits: MutationRecord[];
}

/** Nobody makes a reader wait longer for content. Later timers end sessions, and must not run. */
const HORIZON_MS = 30_000;
const MAX_RUNS = 200;
/** In letters: what is more than a label, and what is more than a status line. */
const LONGEST_LABEL = 30;
const SHORTEST_PASSAGE = 60;
/** How much longer than the text that it replaces new content is. A paywall's notice may be longer than what it hides. */
const GROWTH_OVER_A_LINE = 2;
const GROWTH_OVER_A_PASSAGE = 8;
const KEPT_AS_IT_STOOD = 'A timer changes the content later; the page was kept as it first stood';
const met = new WeakSet<Timer>();
const now = Date.now.bind(Date);
let skippedMs = 0;
let runsLeft = MAX_RUNS;

const candidates = (): Timer[] => holdLongTimers().filter((timer) => timer.delay <= HORIZON_MS && !met.has(timer));
const sizeOf = (words: string[]): number => words.join('').length;
const grows = ({ gained, lost }: Effect): boolean => gained.length > lost.length;

function addsContent({ gained, displaced }: Effect): boolean {
  const [gain, loss] = [sizeOf(gained), sizeOf(displaced)];
  // One figure for another is a counter or a clock.
  if (gain === 0 || (/^\d+$/.test(gained.join('')) && /\d/.test(displaced.join('')))) return false;
  return gain >= loss * (loss < SHORTEST_PASSAGE ? GROWTH_OVER_A_LINE : GROWTH_OVER_A_PASSAGE);
}

/** Whether the page as a whole lost no more than its new content accounts for. Not every edit can be taken back. */
function isSound(outcome: Effect, kept: Run[]): boolean {
  const replaced = kept.filter(addsContent).flatMap(({ displaced }) => displaced);
  return sizeOf(outcome.displaced) <= sizeOf(replaced) + LONGEST_LABEL || addsContent(outcome);
}

/** Runs a timer, then those that it sets, and so on. Returns the runs, and the kinds that would have gone on. */
function* follow(first: Timer, observe: (due: DueTimer) => Run): Steps<{ runs: Run[]; endless: Set<string> }> {
  const queue: DueTimer[] = [{ timer: first, dueAt: first.delay, lineage: [first.kind] }];
  const runs: Run[] = [];
  const endless = new Set<string>();
  const next = (): DueTimer | undefined => queue.sort((a, b) => a.dueAt - b.dueAt).shift();
  for (let due = next(); due; due = next()) {
    const { timer, dueAt, lineage } = due;
    met.add(timer);
    if (!timer.isSet()) continue;
    const idleRuns = runs.filter((run) => run.timer.kind === timer.kind && !grows(run)).length;
    if (dueAt > HORIZON_MS || idleRuns >= IDLE_RUNS_OF_A_POLL || runsLeft-- <= 0) {
      endless.add(timer.kind);
      continue;
    }
    skippedMs = Math.max(skippedMs, dueAt);
    const stopDiverting = divertTimers((set) =>
      queue.push({ timer: set, dueAt: dueAt + set.delay, lineage: [...lineage, set.kind] }),
    );
    try {
      timer.run();
    } catch (error) {
      reportError(error);
    }
    yield 'drain';
    stopDiverting();
    if (timer.repeats) queue.push({ ...due, dueAt: dueAt + timer.delay });
    runs.push(observe(due));
    if (runs.at(-1)?.isNotice) break;
  }
  for (const { timer } of queue) {
    met.add(timer);
    if (timer.isSet()) endless.add(timer.kind);
  }
  return { runs, endless };
}

/** The runs whose edits belong to the content. */
function worthKeeping(all: Run[], endless: Set<string>): Run[] {
  const runs = all.filter(({ isNotice }) => !isNotice);
  // A message that a later timer takes away again is no content.
  const lasts = (run: Run): boolean => {
    const lostLater = new Set(runs.slice(runs.indexOf(run) + 1).flatMap(({ lost }) => lost));
    return run.gained.some((word) => !lostLater.has(word));
  };
  const recurring = runs.filter(({ lineage }) => lineage.some((kind) => endless.has(kind)));
  const single = runs.filter((run) => !recurring.includes(run));
  // The runs before it may have made room for the content.
  const kept = single.slice(0, single.findLastIndex((run) => addsContent(run) && lasts(run)) + 1);

  // A poll's first answer is content if it is a passage, and the next ones leave it as it is.
  const [answer, ...updates] = recurring.filter(({ isSeen }) => isSeen);
  const isConfirmed = updates.length === 0 && answer !== recurring.at(-1);
  if (answer && isConfirmed && addsContent(answer) && sizeOf(answer.gained) >= SHORTEST_PASSAGE) kept.push(answer);

  const isMissed = (run: Run): boolean =>
    single.includes(run) ? !addsContent(run) : run.lost.length === 0 && !kept.includes(run);
  if (runs.some((run) => sizeOf(run.gained) >= SHORTEST_PASSAGE && isMissed(run))) doubts.add(KEPT_AS_IT_STOOD);
  return kept;
}

/** Returns a function that tells what has happened since its last call. */
function observer(): (due: DueTimer) => Run {
  const nextEffect = watchEffects();
  const hasTriedToLeave = preventDepartures();
  recordEdits();
  return (due) => {
    const edits = takeEdits();
    const effect = nextEffect(edits.length > 0);
    return { ...due, ...effect, edits, isNotice: hasTriedToLeave() || effect.isNotice };
  };
}

/** Returns whether the page gained content. */
export function* runLateTimers(): Steps<boolean> {
  const outcome = watchEffects();
  const observe = observer();
  // A debounced function looks at the clock before it acts.
  Date.now = () => now() + skippedMs;
  const unwanted: Run[] = [];
  const wanted: Run[] = [];
  for (const timer of candidates().sort((a, b) => a.delay - b.delay)) {
    const { runs, endless } = yield* follow(timer, observe);
    const kept = worthKeeping(runs, endless);
    wanted.push(...kept);
    unwanted.push(...runs.filter((run) => run.isSeen && !kept.includes(run)));
    for (const popUp of kept.flatMap(({ popUps }) => popUps)) htmlInstead.set(popUp, '');
  }
  // Not before now: a framework that finds its elements gone would fail on the next timer.
  undoEdits(unwanted.flatMap(({ edits }) => edits));
  if (runsLeft < 0) doubts.add(`Only the first ${MAX_RUNS} of the page's timers were tried for late content`);
  if (wanted.length === 0) return false;
  if (isSound(outcome(true), wanted)) return true;
  doubts.add(KEPT_AS_IT_STOOD);
  return false;
}

/** Keeps long timers from running unwatched, and returns whether any is worth trying. */
export const holdLateTimers = (): boolean => candidates().length > 0;
