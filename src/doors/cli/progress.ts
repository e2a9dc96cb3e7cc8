import { SingleBar } from 'cli-progress';
import type { Progress } from '../../crawl/types.js';
import { counted, say } from './terminal.js';

const LIVE_LINE_EVERY_MS = 100;
const PLAIN_LINE_EVERY_MS = 5000;

/** A live line on a terminal, and a plain line now and then anywhere else. */
export class ProgressDisplay {
  private readonly startedAt = Date.now();
  private lastLineAt = this.startedAt;
  private bar?: SingleBar;

  update({ pages, done, pending }: Progress): void {
    const isLive = process.stderr.isTTY && process.env.TERM !== 'dumb';
    if (Date.now() - this.lastLineAt < (isLive ? LIVE_LINE_EVERY_MS : PLAIN_LINE_EVERY_MS)) return;
    this.lastLineAt = Date.now();
    const seconds = Math.round((this.lastLineAt - this.startedAt) / 1000);
    const line = `${counted(pages, 'page')}, ${pending.toLocaleString('en')} to go, ${seconds} s`;
    if (!isLive) return say(line);
    if (!this.bar) {
      this.bar = new SingleBar({
        format: '{bar} {line}',
        barsize: 24,
        barCompleteChar: '█',
        barIncompleteChar: '░',
        clearOnComplete: true,
        linewrap: true,
      });
      this.bar.start(done + pending, done, { line });
    }
    this.bar.setTotal(done + pending);
    this.bar.update(done, { line });
  }

  say(message: string): void {
    this.stop();
    say(message);
  }

  stop(): void {
    this.bar?.stop();
    this.bar = undefined;
  }
}
