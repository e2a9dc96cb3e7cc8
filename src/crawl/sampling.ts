import { hash } from 'node:crypto';
import { MOUNT } from '../convert/inspect/shapes.js';
import type { Queue } from './frontier/queue.js';
import type { Sql } from '../store/sql.js';
import type { RenderAdvice, Rendering, SentTraits } from '../visit/types.js';
import { chooseSamples, SAMPLE_EVERY, type Lookalikes } from './sample-choice.js';

/** Pages up to this size cost the browser about the same. Larger ones are samples only where no smaller one will do. */
const SMALL_PAGE_BYTES = 32 * 1024;
/** A page this large takes seconds, and is never a sample by chance. */
const BOOK_BYTES = 512 * 1024;
/** One of a kind that is past this size, and has no place to fill, is not worth a sample. */
const TOME_BYTES = 2 * 1024 * 1024 + 1;
/** Bounds the memory that choosing takes on a site where no two pages are alike. */
const MAX_GROUPS = 20_000;

/** A template's name is a digest of its URL shape, then one of its scripts, each this long. */
const HALF = 12;
/** So much of the first half stands for the section, and the rest for the depth. */
const SECTION = 8;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS templates (template TEXT PRIMARY KEY, needsBrowser INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS scripted (url TEXT PRIMARY KEY, template TEXT NOT NULL, lookedInRun INTEGER) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS members ON scripted (template, url);
  CREATE TABLE IF NOT EXISTS page_shapes (
    url TEXT PRIMARY KEY, shapes TEXT NOT NULL, rank INTEGER NOT NULL, readsData INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS launch_failures (run INTEGER PRIMARY KEY, cause TEXT NOT NULL);`;

/**
 * Finds out which complete-looking pages need the browser. Pages of one template behave alike, so a few of each are
 * rendered, and one that gains by it sends all the others. No choice depends on the order in which pages arrive. The
 * findings stay with the export.
 */
export class Sampling {
  hasBrowser = true;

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
    const digest = (part: unknown, length: number): string => hash('sha1', JSON.stringify(part)).slice(0, length);
    const place = [folder, section, [...searchParams.keys()].sort()];
    return digest(place, SECTION) + digest(segments.length, HALF - SECTION) + digest(scripts, HALF);
  }

  /**
   * Most samples are chosen when the queue has run dry, and cost a second request. These cannot wait, or tell early that
   * a large template needs the browser: a start page, one URL in a hundred, and a probe with a mount point, which
   * would pass for a copy of other pages while that is empty.
   */
  plan(url: string, { scripts, shapes, size }: SentTraits, role?: 'start' | 'probe'): RenderAdvice | undefined {
    const template = this.templateOf(url, scripts);
    if (this.sql.value('SELECT needsBrowser FROM templates WHERE template = ?', template) === 1) return 'render';
    const isDue =
      (lotOf(url) % SAMPLE_EVERY === 0 && size < BOOK_BYTES) ||
      (role === 'start' && !this.sql.value('SELECT lookedInRun FROM scripted WHERE url = ?', url)) ||
      (role === 'probe' && shapes.some((shape) => shape.startsWith(MOUNT)) && !this.hasShown(template, shapes));
    return isDue && this.hasBrowser ? 'sample' : undefined;
  }

  needsBrowser(url: string): boolean {
    return this.sql.value('SELECT needsBrowser FROM scripted JOIN templates USING (template) WHERE url = ?', url) === 1;
  }

  note(
    url: string,
    { scripts, shapes = [], size = 0, finding, launchFailure, readsData }: Rendering,
    run: number,
  ): void {
    if (scripts.length === 0 || finding === 'shell') return this.forget(url);
    if (finding === 'no-browser' && this.hasBrowser) {
      this.hasBrowser = false;
      if (launchFailure) this.sql.run('INSERT OR REPLACE INTO launch_failures VALUES (?, ?)', run, launchFailure);
      else this.onNoBrowser();
    }
    const template = this.templateOf(url, scripts);
    const isShown = finding !== undefined && finding !== 'no-browser';
    const shapeList = JSON.stringify(shapes);
    this.sql.run(
      `INSERT INTO scripted VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET template = excluded.template,
         lookedInRun = coalesce(excluded.lookedInRun, iif(template = excluded.template
           AND ? = (SELECT shapes FROM page_shapes WHERE url = excluded.url), lookedInRun, NULL))`,
      ...[url, template, isShown ? run : null, shapeList],
    );
    this.sql.run(
      `INSERT INTO page_shapes VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET shapes = excluded.shapes,
         rank = excluded.rank, readsData = iif(?, excluded.readsData, readsData)`,
      ...[url, shapeList, rankOf(size, lotOf(url)), Number(readsData === true), Number(isShown)],
    );
    if (finding === 'adds-content') this.sendToBrowser(template);
  }

  /** Why the browser did not start for a sample of this run, before a resume or since. */
  launchFailureIn(run: number): string | undefined {
    return this.sql.value('SELECT cause FROM launch_failures WHERE run = ?', run);
  }

  forget(url: string): void {
    this.sql.run('DELETE FROM scripted WHERE url = ?', url);
    this.sql.run('DELETE FROM page_shapes WHERE url = ?', url);
  }

  /** When the queue has run dry: queues the pages that need the browser after all, or else more samples. */
  queueRevisits(run: number): boolean {
    const gaveOnlyLinks = 'SELECT DISTINCT byScriptOf AS template FROM queue WHERE byScriptOf IS NOT NULL AND counted';
    for (const { template } of this.sql.rows<{ template: string }>(gaveOnlyLinks)) this.sendToBrowser(template);
    return this.hasBrowser && (this.queueRedos(run) || this.queueSamples());
  }

  private hasShown(template: string, shapes: readonly string[]): boolean {
    const source = `SELECT 1 FROM scripted JOIN page_shapes USING (url)
      WHERE template = ? AND lookedInRun IS NOT NULL AND shapes = ? AND NOT readsData`;
    return this.sql.value(source, template, JSON.stringify(shapes)) !== undefined;
  }

  private sendToBrowser(template: string): void {
    this.sql.run('INSERT OR REPLACE INTO templates (template, needsBrowser) VALUES (?, 1)', template);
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
    const pages = 'scripted JOIN page_shapes USING (url) JOIN queue USING (url)';
    const isUntried = 'lookedInRun IS NULL AND look IS NULL';
    const groups = this.sql
      .rows<{ template: string; list: string; pages: number; shown: number; failed: number; readsData: number }>(
        `SELECT template, shapes list, count(*) pages, count(lookedInRun) shown, max(readsData) readsData,
           total(lookedInRun IS NULL AND look IS NOT NULL) failed
         FROM ${pages} LEFT JOIN templates USING (template) WHERE counted AND needsBrowser IS NOT 1
         GROUP BY template, shapes HAVING count(*) > 1 OR shown OR shapes != '[]' OR min(rank) < ${rankOf(TOME_BYTES, 0)}
         ORDER BY min(iif(${isUntried}, rank, NULL)), template, shapes LIMIT ${MAX_GROUPS}`,
      )
      .map(({ template, list, readsData, ...counts }): Lookalikes => ({
        ...counts,
        section: template.slice(0, SECTION),
        urlShape: template.slice(0, HALF),
        scripts: template.slice(HALF),
        shapes: JSON.parse(list) as string[],
        readsData: readsData === 1,
      }));
    let queued = false;
    for (const [{ urlShape, scripts, shapes }, count] of chooseSamples(groups, this.queue.counts.pages)) {
      const samples = this.sql.rows<{ url: string }>(
        `SELECT url FROM ${pages} WHERE template = ? AND shapes = ? AND counted AND ${isUntried}
         ORDER BY rank, url LIMIT ?`,
        ...[urlShape + scripts, JSON.stringify(shapes), count],
      );
      for (const { url } of samples) queued = this.queue.revisit(url, 'sample') || queued;
    }
    return queued;
  }
}

/** Samples are taken in this order. */
function rankOf(size: number, lot: number): number {
  return Math.max(0, Math.ceil(Math.log2(size / SMALL_PAGE_BYTES))) * 2 ** 32 + lot;
}

/** A number that the URL alone decides, and that is the same for a site's mirror. */
function lotOf(url: string): number {
  return hash('sha1', url.slice(url.indexOf('/', 'https://'.length)), 'buffer').readUInt32BE();
}
