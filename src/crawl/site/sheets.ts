import { sheetKeyOf, type SheetAnswer } from '../../sheet.js';
import type { Store } from '../../store/index.js';
import type { ExportedRecord } from '../../store/records.js';
import { packSource, unpackSource } from '../../visit/source-format.js';
import { renewedPins } from '../../visit/styles/pins.js';
import type { Gate } from '../../visit/types.js';

// An answer is the id of a sheet's rules, or the word for why there are none.
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS sheet_rules (id TEXT PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS sheets (
    key TEXT PRIMARY KEY, lineage TEXT NOT NULL, answer TEXT NOT NULL, first_run INTEGER NOT NULL, run INTEGER NOT NULL)`;

const MAX_REMEMBERED = 1000;

/** The URL less the hash that a build puts after a sheet's name, as in `app.3f9a1c2e.css`. */
const lineageOf = (key: string): string =>
  key.replace(/(?<=[^/])[.-](?=[\w-]*[\dA-Z])[\w-]{8,}(?=(?:\.min)?\.css)/, '');

/** The site's style sheets, digested. A run asks for each once, so all of its pages get the same answer. */
export class SiteSheets {
  /** The digests of the sets of sheets that this run has found unchanged. */
  private readonly unchanged = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly isOwn: (url: string) => boolean,
  ) {
    store.sql.db.exec(SCHEMA);
  }

  rulesOf(id: string): string | undefined {
    return this.store.sql.value<string>('SELECT json FROM sheet_rules WHERE id = ?', id);
  }

  /** A sheet that cannot be had now is taken to be as it last was, so that an outage changes no page. */
  async get(url: string, download: (url: string) => Promise<SheetAnswer>): Promise<SheetAnswer> {
    const key = sheetKeyOf(url);
    const fresh = this.answerOfRun(key) ?? (await download(url));
    return this.answerOfRun(key) ?? this.put(key, typeof fresh === 'string' ? (this.lastRead(key) ?? fresh) : fresh);
  }

  /** A stored page's source under today's sheets. Undefined if they are as they were. */
  async restyled({ key, page }: ExportedRecord, gate: Gate): Promise<Uint8Array | undefined> {
    const digest = page.origin?.sheets;
    if (!digest || this.unchanged.has(digest)) return undefined;
    // A damaged source is told of when the page is next made from it.
    const source = await unpackSource(this.store.records.source(key)!).catch(() => undefined);
    const sheets = await renewedPins(source?.sheets, (url) => gate.sheet(url));
    if (sheets) return packSource({ ...source!, sheets });
    if (source && this.unchanged.size < MAX_REMEMBERED) this.unchanged.add(digest);
    return undefined;
  }

  private answerOfRun(key: string): SheetAnswer | undefined {
    const { sql, run } = this.store;
    return this.answerOf(sql.value<string>('SELECT answer FROM sheets WHERE key = ? AND run = ?', key, run));
  }

  private lastRead(key: string): SheetAnswer | undefined {
    const { sql, run } = this.store;
    const latest = `SELECT answer FROM sheets JOIN sheet_rules ON id = answer WHERE lineage = ? AND first_run < ?
      ORDER BY key = ? DESC, first_run DESC, key`;
    return this.answerOf(sql.value<string>(latest, lineageOf(key), run, key));
  }

  private answerOf(stored: string | undefined): SheetAnswer | undefined {
    const json = stored && this.rulesOf(stored);
    return json ? { id: stored, json } : (stored as SheetAnswer | undefined);
  }

  private put(key: string, answer: SheetAnswer): SheetAnswer {
    const { sql, run } = this.store;
    if (answer === 'failed' && this.isOwn(key))
      this.store.notes.addOneOfMany(
        `The style sheet ${key} could not be fetched, so its pages keep their hidden text until the next crawl.`,
        'More style sheets could not be fetched.',
      );
    const isRead = typeof answer === 'object';
    if (isRead) sql.run('INSERT OR IGNORE INTO sheet_rules VALUES (?, ?)', answer.id, answer.json);
    const upsert =
      'INSERT INTO sheets VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET answer = excluded.answer, run = excluded.run';
    sql.run(upsert, key, lineageOf(key), isRead ? answer.id : answer, run, run);
    return answer;
  }
}
