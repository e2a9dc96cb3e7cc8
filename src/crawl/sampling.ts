import { hash } from 'node:crypto';
import type { Queue } from './frontier/queue.js';
import type { Sql } from '../store/sql.js';
import { adviceOf, SAMPLE_EVERY } from '../visit/render-plan.js';
import type { RenderAdvice, Rendering } from '../visit/types.js';

const FIRST_SAMPLES = 3;
/** Samples beyond the first of each URL shape and each set of scripts stay within this share of the site, or this many on a small one. */
const SAMPLE_SHARE = 0.04;
const SMALL_SITE_SAMPLES = 5;

/** A template's name is a digest of its URL shape, then one of its scripts, each this long. */
const HALF = 12;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS templates (
    template TEXT PRIMARY KEY, seen INTEGER NOT NULL DEFAULT 0, needsBrowser INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS sharing ON templates (substr(template, ${HALF + 1}));
  CREATE TABLE IF NOT EXISTS scripted (url TEXT PRIMARY KEY, template TEXT NOT NULL, lookedInRun INTEGER) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS members ON scripted (template, url);
  CREATE TABLE IF NOT EXISTS launch_failures (run INTEGER PRIMARY KEY, cause TEXT NOT NULL);`;

/**
 * Finds out which complete-looking pages need the browser. Pages of one template behave alike, so a few of each are
 * rendered, and one that gains by it sends all the others. The findings stay with the export.
 */
export class Sampling {
  private hasBrowser = true;

  /** @param folders the scope's folders, below which the shape of a URL begins. */
  constructor(
    private readonly sql: Sql,
    private readonly queue: Queue,
    private readonly folders: () => readonly string[],
    private readonly onNoBrowser: () => void,
  ) {
    sql.db.exec(SCHEMA);
  }

  /** A page's section, depth and query keys, and the scripts that it carries. */
  templateOf(url: string, scripts: readonly string[]): string {
    const { origin, pathname, searchParams } = new URL(url);
    const folder = this.folders().find((root) => url.startsWith(root)) ?? `${origin}/`;
    const segments = (origin + pathname).slice(folder.length).replace(/\/$/, '').split('/');
    const section = segments.length > 1 ? segments[0]!.replace(/\d+/g, '0') : '';
    const shape = [folder, section, segments.length, [...searchParams.keys()].sort()];
    return [shape, scripts].map((part) => hash('sha1', JSON.stringify(part)).slice(0, HALF)).join('');
  }

  plan(url: string, scripts: readonly string[]): RenderAdvice | undefined {
    const template = this.templateOf(url, scripts);
    const { seen, needsBrowser } = this.sql.row<{ seen: number; needsBrowser: number }>(
      'INSERT INTO templates (template, seen) VALUES (?, 1) ON CONFLICT DO UPDATE SET seen = seen + 1 RETURNING *',
      template,
    )!;
    const isFamiliar = seen === 1 && this.isFamiliar(template);
    return adviceOf({ seen, needsBrowser: needsBrowser === 1, isFamiliar, hasBrowser: this.hasBrowser });
  }

  needsBrowser(url: string): boolean {
    return this.sql.value('SELECT needsBrowser FROM scripted JOIN templates USING (template) WHERE url = ?', url) === 1;
  }

  note(url: string, { scripts, finding, launchFailure }: Rendering, run: number): void {
    if (scripts.length === 0 || finding === 'shell') return this.forget(url);
    if (finding === 'no-browser' && this.hasBrowser) {
      this.hasBrowser = false;
      if (launchFailure) this.sql.run('INSERT OR REPLACE INTO launch_failures VALUES (?, ?)', run, launchFailure);
      else this.onNoBrowser();
    }
    const template = this.templateOf(url, scripts);
    this.sql.run(
      `INSERT INTO scripted VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET template = excluded.template,
         lookedInRun = coalesce(excluded.lookedInRun, iif(template = excluded.template, lookedInRun, NULL))`,
      ...[url, template, finding && finding !== 'no-browser' ? run : null],
    );
    if (finding === 'adds-content') this.sendToBrowser(template);
  }

  /** Why the browser did not start for a sample of this run, before a resume or since. */
  launchFailureIn(run: number): string | undefined {
    return this.sql.value('SELECT cause FROM launch_failures WHERE run = ?', run);
  }

  forget(url: string): void {
    this.sql.run('DELETE FROM scripted WHERE url = ?', url);
  }

  /** When the queue has run dry: queues the pages that need the browser after all, or else more samples. */
  queueRevisits(run: number): boolean {
    const gaveOnlyLinks = 'SELECT DISTINCT byScriptOf AS template FROM queue WHERE byScriptOf IS NOT NULL AND counted';
    for (const { template } of this.sql.rows<{ template: string }>(gaveOnlyLinks)) this.sendToBrowser(template);
    return this.hasBrowser && (this.queueRedos(run) || this.queueSamples());
  }

  /** Whether other templates have this one's URL shape and its scripts, and none of those needs the browser. */
  private isFamiliar(template: string): boolean {
    const [shape, scripts] = halvesOf(template);
    const verdictOf = (kin: string, value: string): number | undefined =>
      this.sql.value(`SELECT max(needsBrowser) FROM templates WHERE ${kin} AND template != ?`, value, template);
    return (
      verdictOf('template GLOB ?', `${shape}*`) === 0 && verdictOf(`substr(template, ${HALF + 1}) = ?`, scripts) === 0
    );
  }

  private sendToBrowser(template: string): void {
    this.sql.run('INSERT INTO templates VALUES (?, 0, 1) ON CONFLICT DO UPDATE SET needsBrowser = 1', template);
  }

  private queueRedos(run: number): boolean {
    const unseen = this.sql.scan<{ key: string }>(
      `SELECT url AS key FROM scripted JOIN templates USING (template) JOIN queue USING (url)
       WHERE needsBrowser AND lookedInRun IS NOT ? AND look IS NOT 'render' AND key > ?`,
      run,
    );
    let queued = false;
    for (const { key } of unseen) queued = this.queue.revisit(key, 'render') || queued;
    return queued;
  }

  private queueSamples(): boolean {
    const groups = this.sql.rows<{ template: string; pages: number; samples: number; untried: number }>(
      `SELECT template, count(*) pages, total(lookedInRun IS NOT NULL OR look IS NOT NULL) samples,
         total(lookedInRun IS NULL AND look IS NULL) untried
       FROM scripted JOIN queue USING (url) LEFT JOIN templates USING (template)
       WHERE counted AND needsBrowser IS NOT 1 GROUP BY template ORDER BY template`,
    );
    const allowed = Math.max(SMALL_SITE_SAMPLES, Math.floor(this.queue.counts.pages * SAMPLE_SHARE));
    let spare = allowed - groups.reduce((sum, { samples }) => sum + samples, 0);
    const sampledHalves = new Set(groups.flatMap(({ template, samples }) => (samples > 0 ? halvesOf(template) : [])));
    const wanting = groups
      .filter(
        ({ pages, samples, untried }) => untried > 0 && samples < FIRST_SAMPLES + Math.floor(pages / SAMPLE_EVERY),
      )
      .sort(
        (a, b) => Math.sign(a.samples) - Math.sign(b.samples) || b.pages / (b.samples + 1) - a.pages / (a.samples + 1),
      );
    let queued = false;
    for (const { template, samples, untried } of wanting) {
      const isOwed =
        samples === 0 && !(halvesOf(template).every((half) => sampledHalves.has(half)) && this.isFamiliar(template));
      if (spare-- <= 0 && !isOwed) continue;
      for (const half of halvesOf(template)) sampledHalves.add(half);
      // Steps of the golden ratio spread the samples over the group, starting from its far end.
      const offset = Math.floor((1 - (((samples - 1) * 0.618 + 1) % 1)) * (untried - 1));
      const url = this.sql.value<string>(
        `SELECT url FROM scripted JOIN queue USING (url) WHERE template = ? AND counted AND lookedInRun IS NULL
         AND look IS NULL ORDER BY length(url), url LIMIT 1 OFFSET ?`,
        ...[template, offset],
      );
      queued = this.queue.revisit(url!, 'sample') || queued;
    }
    return queued;
  }
}

function halvesOf(template: string): [shape: string, scripts: string] {
  return [template.slice(0, HALF), template.slice(HALF)];
}
