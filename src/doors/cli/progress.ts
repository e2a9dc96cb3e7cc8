import type { CrawlWatcher, Progress } from '../../crawl/types.js';
import { counted, number } from '../../outputs/report/wording.js';
import { say } from './terminal.js';

const LIVE_LINE_EVERY_MS = 100;
const PLAIN_LINE_EVERY_MS = 5000;
const BAR = {
  format: '{bar} {line}',
  barsize: 24,
  barCompleteChar: '█',
  barIncompleteChar: '░',
  clearOnComplete: true,
  linewrap: true,
};

/** Shows how `work` goes: a live line on a terminal, and a plain line now and then anywhere else. */
export async function withProgress<Result>(
  signal: AbortSignal,
  work: (watcher: CrawlWatcher) => Promise<Result>,
): Promise<Result> {
  const isLive = process.stderr.isTTY && process.env.TERM !== 'dumb';
  const bar = isLive ? new (await import('cli-progress')).SingleBar(BAR) : undefined;
  const startedAt = Date.now();
  let lastLineAt = startedAt;
  const onProgress = ({ pages, done, pending }: Progress): void => {
    if (Date.now() - lastLineAt < (bar ? LIVE_LINE_EVERY_MS : PLAIN_LINE_EVERY_MS)) return;
    lastLineAt = Date.now();
    const seconds = Math.round((lastLineAt - startedAt) / 1000);
    const line = `${counted(pages, 'page')}, ${number(pending)} to go, ${seconds} s`;
    if (!bar) return say(line);
    if (!bar.isActive) bar.start(done + pending, done, { line });
    bar.setTotal(done + pending);
    bar.update(done, { line });
  };
  const onNotice = (message: string): void => {
    bar?.stop();
    say(message);
  };
  const onWarning = (message: string): void => onNotice(`warning: ${message}`);
  return work({ signal, onProgress, onNotice, onWarning }).finally(() => bar?.stop());
}
