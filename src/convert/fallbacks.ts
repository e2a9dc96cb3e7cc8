import { createContext, Script, type Context } from 'node:vm';
import { messageOf, SitemillError } from '../errors.js';
import type { Attempt } from '../model.js';
import type { Inspection } from './inspect/index.js';
import type { ConversionResult } from './job.js';

/** Each step may use this share of the time that is left, so that the ones after it still get some. */
const SHARE_OF_TIME_LEFT = 0.65;
/** Watching the clock costs a thread, so it is spared where even the worst markup would be done in time. */
const SLOWEST_CHARACTERS_PER_MS = 5;

const CALL_OF_WORK = new Script('work()');
/** Kept, as making one takes longer than converting a small page. */
let watched: Context | undefined;

/** Runs `work`, and throws when the step's time runs out. */
type InTime = <Result>(work: () => Result) => Result;

export interface Step {
  readonly name: Attempt['step'];
  /** Gives undefined when nothing came out. `attempts` ends with this step. */
  run(
    attempts: readonly Attempt[],
    inTime: InTime,
  ): Promise<ConversionResult | undefined> | ConversionResult | undefined;
}

interface Descent {
  readonly steps: readonly Step[];
  /** In characters of HTML. */
  readonly size: number;
  readonly deadline: number;
  /** What the steps have learnt of the page; an empty one still has links and signals. */
  inspection(this: void): Inspection;
}

/** Tries each step in turn, until one neither throws, nor runs out of time, nor comes out empty. */
export async function descend({ steps, size, deadline, inspection }: Descent): Promise<ConversionResult> {
  const attempts: Attempt[] = [];
  let reason: 'timeout' | 'conversion-failed' | undefined;
  for (const step of steps) {
    const allowedMs = (deadline - performance.now()) * SHARE_OF_TIME_LEFT;
    const end = performance.now() + allowedMs;
    const inTime: InTime = (work) => (size < allowedMs * SLOWEST_CHARACTERS_PER_MS ? work() : runUntil(end, work));
    let error = 'it found no text or image';
    try {
      const result = await step.run([...attempts, { step: step.name }], inTime);
      if (result) return result;
    } catch (thrown) {
      // No lower step can mend the user's own mistake, such as a wrong selector.
      if (thrown instanceof SitemillError) throw thrown;
      const timedOut = (thrown as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
      reason = timedOut ? 'timeout' : 'conversion-failed';
      error = timedOut ? 'it ran out of time' : messageOf(thrown);
    }
    attempts.push({ step: step.name, error });
  }
  if (reason)
    return { kind: 'failed', reason, detail: attempts.map(({ step, error }) => `${step}: ${error}`).join('; ') };
  const { links, signals } = inspection();
  return { kind: 'empty', detail: 'It holds no text or image', links, signals };
}

/** A script's timeout is the only way to interrupt synchronous code and keep its thread. */
function runUntil<Result>(end: number, work: () => Result): Result {
  const timeout = Math.max(1, Math.floor(end - performance.now()));
  (watched ??= createContext()).work = work;
  try {
    return CALL_OF_WORK.runInContext(watched, { timeout, displayErrors: false }) as Result;
  } finally {
    watched.work = undefined;
  }
}
