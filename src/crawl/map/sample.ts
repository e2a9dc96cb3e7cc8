import type { Dispatch } from '../dispatch.js';
import type { Worklist } from '../frontier/loop.js';
import type { Entry } from '../frontier/queue.js';
import { assignNewcomers } from '../site/assign.js';
import { fingerprintOf } from '../site/passages.js';
import { bookResults } from '../site/results.js';
import { judgeAll } from '../site/rounds.js';
import type { CrawlState } from '../state.js';
import { groupOf, languageTagIn } from './groups.js';

/** A round that fits into this share of the remaining visits is taken whole, so a small site is simply crawled. */
const WHOLE_ROUND_SHARE = 0.75;
/** Of any other, this share is taken. The rest is kept for the rounds that it leads to. */
const THINNED_ROUND_SHARE = 0.4;
const SMALLEST_ROUND = 8;

const SCHEMA = `CREATE TABLE passed_over (url TEXT PRIMARY KEY, kin TEXT NOT NULL, tag TEXT NOT NULL, rank INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE drawn (kin TEXT NOT NULL)`;

// Each group gets visits by the root of its size, so small ones are seen too. Among equals, each language comes in turn.
const DRAW = `
  WITH placed AS (
    SELECT *, row_number() OVER (PARTITION BY kin ORDER BY rank) - 1 + coalesce(taken, 0) place, count(*) OVER (PARTITION BY kin) size
    FROM passed_over LEFT JOIN (SELECT kin, count(*) taken FROM drawn GROUP BY kin) USING (kin))
  SELECT url, kin FROM placed WHERE place < ?1 + coalesce(taken, 0)
  ORDER BY 1.0 * place * place / size, row_number() OVER (PARTITION BY tag, place ORDER BY size DESC, rank), size DESC, rank LIMIT ?1`;

/** The crawl's own work, thinned out to a number of visits. What it passes over looks done to the crawl. */
export class Sample implements Worklist {
  /** How long each visit took, in seconds. */
  readonly durations = new Map<string, number>();
  /** The family of each probe that was left unanswered. */
  readonly openProbes = new Map<string, string>();

  /** @param visitsLeft not counting URLs that are refused without a request. */
  constructor(
    private readonly dispatch: Dispatch,
    private readonly state: CrawlState,
    private visitsLeft: number,
  ) {
    state.store.sql.db.exec(SCHEMA);
    dispatch.keepsHostsInStep = true;
    this.thin();
  }

  hasReady(): boolean {
    return this.visitsLeft > 0 && this.dispatch.hasReady();
  }

  take(): string | undefined {
    const url = this.visitsLeft > 0 ? this.dispatch.take() : undefined;
    if (url) this.visitsLeft--;
    return url;
  }

  async handle(url: string): Promise<void> {
    const startedAt = performance.now();
    await this.dispatch.handle(url);
    if (this.state.store.records.get(url)?.reason === 'robots') this.visitsLeft++;
    else if (!this.durations.has(url)) this.durations.set(url, (performance.now() - startedAt) / 1000);
  }

  async refill(): Promise<boolean> {
    if (this.visitsLeft <= 0) return false;
    if (await this.dispatch.refill()) this.thin();
    else this.state.store.transaction(() => this.draw());
    return this.hasReady();
  }

  /** Every URL of the queue. Those that were passed over come with their group. */
  entries(): Iterable<Entry & { readonly passedOverIn: string | null }> {
    return this.state.store.sql.scan<Entry & { key: string; passedOverIn: string | null }>(
      'SELECT url AS key, queue.*, kin AS passedOverIn FROM queue LEFT JOIN passed_over USING (url) WHERE key > ?',
    );
  }

  /** Passes over all that is left, judges what has arrived, and puts the last links into their families. */
  close(): void {
    const { state } = this;
    const passOverAll = (): void => {
      for (const entry of [...state.queue.scan('active'), ...state.queue.scan('waiting')]) this.passOver(entry);
    };
    state.store.transaction(() => {
      passOverAll();
      Array.from(judgeAll(state));
      while (bookResults(state) || assignNewcomers(state));
      passOverAll();
    });
  }

  /** Probes and second looks stay, since they decide about many other URLs. */
  private thin(): void {
    const { store, queue, profile } = this.state;
    if (queue.counts.pending <= Math.max(this.visitsLeft * WHOLE_ROUND_SHARE, SMALLEST_ROUND)) return;
    store.transaction(() => {
      for (const entry of queue.scan('waiting'))
        if (!entry.counted && profile.probes.get(entry.url)?.state !== 'sent') this.passOver(entry);
      this.draw();
    });
  }

  private passOver(entry: Entry): void {
    const { store, queue, profile } = this.state;
    const { url } = entry;
    queue.put(url, 'done', entry, entry);
    if (entry.counted) return;
    const probe = profile.probes.get(url);
    if (probe?.state === 'sent') this.openProbes.set(url, probe.family);
    if (probe) profile.probes.end(probe, 'closed');
    const rank = fingerprintOf(url.slice(url.indexOf('/', 'https://'.length)));
    store.sql.run(
      'INSERT INTO passed_over VALUES (?, ?, ?, ?)',
      url,
      groupOf(entry, this.state),
      languageTagIn(url)?.tag ?? '',
      rank,
    );
  }

  private draw(): void {
    const { store, queue } = this.state;
    const count = Math.max(Math.ceil(this.visitsLeft * THINNED_ROUND_SHARE), SMALLEST_ROUND);
    for (const { url, kin } of store.sql.rows<{ url: string; kin: string }>(DRAW, count)) {
      const entry = queue.get(url)!;
      queue.put(url, 'waiting', entry, entry);
      store.sql.run('DELETE FROM passed_over WHERE url = ?', url);
      store.sql.run('INSERT INTO drawn VALUES (?)', kin);
    }
  }
}
