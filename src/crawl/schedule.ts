import { setTimeout as sleep } from 'node:timers/promises';
import { Cron } from 'croner';
import { messageOf, SitemillError } from '../errors.js';

/** Timers stand still while a laptop sleeps, so the clock is read again this often. */
const MAX_SLEEP_MS = 30_000;

export interface Schedule {
  next(): Date;
}

export function parseSchedule(pattern: string, timezone: string | undefined): Schedule {
  try {
    const cron = new Cron(pattern.trim(), { timezone });
    const next = (): Date => {
      const date = cron.nextRun();
      if (!date) throw new Error('it names no time in the future');
      return date;
    };
    next();
    return { next };
  } catch (cause) {
    const example = 'Every night at three is --schedule "0 3 * * *" --timezone Europe/Berlin.';
    throw new SitemillError(
      'usage',
      `Wrong schedule "${pattern}": ${messageOf(cause).replace(/\.$/, '')}. ${example}`,
      { cause },
    );
  }
}

/** Runs `job` now and then on schedule until `signal` aborts. A time that passes during a run is left out. */
export async function repeat(
  schedule: Schedule,
  job: () => Promise<void>,
  { signal, onWait }: { signal: AbortSignal; onWait: (until: Date) => void },
): Promise<void> {
  while (!signal.aborted) {
    await job();
    if (signal.aborted) return;
    const due = schedule.next();
    onWait(due);
    while (!signal.aborted && Date.now() < due.getTime()) {
      await sleep(Math.min(due.getTime() - Date.now(), MAX_SLEEP_MS), undefined, { signal }).catch(() => {});
    }
  }
}
