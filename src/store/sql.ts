import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';

const BATCH_ROWS = 200;
const BUSY_TIMEOUT_MS = 5000;

/** One SQLite database, with each statement prepared once. No other file knows which binding runs it. */
export class Sql {
  private readonly connection: DatabaseSyncInstance;
  private readonly statements = new Map<string, StatementSyncInstance>();
  private isInWalMode = false;

  /** @param path empty for a temporary file. */
  constructor(path: string, busyTimeoutMs = BUSY_TIMEOUT_MS) {
    this.connection = new DatabaseSync(path, { timeout: busyTimeoutMs });
  }

  /** For schemas and pragmas: any number of statements, without parameters. */
  get db(): { exec(source: string): void } {
    return this.connection;
  }

  get inTransaction(): boolean {
    return this.connection.isTransaction;
  }

  /** Makes commits cheap, and still safe against a kill. */
  useWal(): void {
    this.db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 8000');
    this.isInWalMode = true;
  }

  /** All or nothing. */
  transaction<T>(work: () => T): T {
    this.run('BEGIN');
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } catch (error) {
      this.rollBack();
      throw error;
    }
  }

  /** After some errors, such as a full disk, SQLite has done so already. */
  rollBack(): void {
    if (this.inTransaction) this.run('ROLLBACK');
  }

  /** Returns the number of rows changed. */
  run(source: string, ...values: unknown[]): number {
    return Number(this.prepared(source).run(...values.map(bindable)).changes);
  }

  row<Row>(source: string, ...values: unknown[]): Row | undefined {
    return withBuffers(this.prepared(source).get(...values.map(bindable))) as Row | undefined;
  }

  rows<Row>(source: string, ...values: unknown[]): Row[] {
    return this.prepared(source)
      .all(...values.map(bindable))
      .map(withBuffers) as Row[];
  }

  /** Streams the rows of one query, in any order. Unlike with `scan`, the caller must not write meanwhile. */
  *iterate<Row>(source: string, ...values: unknown[]): Generator<Row> {
    for (const row of this.prepared(source).iterate(...values.map(bindable))) yield withBuffers(row) as Row;
  }

  /** The first column of the first row. */
  value<Value>(source: string, ...values: unknown[]): Value | undefined {
    const row = this.row<Record<string, Value | null>>(source, ...values);
    return (row && Object.values(row)[0]) ?? undefined;
  }

  /**
   * Walks rows in batches, so that memory stays level and the caller may write between them.
   * `source` selects a `key` column and ends in `key > ?`.
   */
  *scan<Row extends { key: string }>(source: string, ...values: unknown[]): Generator<Row> {
    for (let after = ''; ;) {
      const batch = this.rows<Row>(`${source} ORDER BY key LIMIT ${BATCH_ROWS}`, ...values, after);
      yield* batch;
      if (batch.length < BATCH_ROWS) return;
      after = batch.at(-1)!.key;
    }
  }

  /**
   * The binding cannot finalise a statement, so the file stays open until the garbage collector has taken them all.
   * Locks and the write-ahead log must not wait for that.
   */
  close(): void {
    if (!this.connection.isOpen) return;
    try {
      this.rollBack();
      if (this.isInWalMode) this.db.exec('PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE');
    } catch {
      // The disk is full, or somebody is reading. The log stays, as after a kill, and the next run takes it up.
    }
    this.statements.clear();
    this.connection.close();
  }

  private prepared(source: string): StatementSyncInstance {
    let statement = this.statements.get(source);
    if (!statement) this.statements.set(source, (statement = this.connection.prepare(source)));
    return statement;
  }
}

/** The `code` of a system error, or the name of SQLite's primary result code, such as `SQLITE_FULL`. */
export function errorCodeOf(error: unknown): string {
  const { code, sqliteCodeName } = (error ?? {}) as { code?: unknown; sqliteCodeName?: unknown };
  return String(sqliteCodeName ?? code);
}

/** The binding refuses `undefined`, and would end a text at its first NUL. */
function bindable(value: unknown): unknown {
  return typeof value === 'string' && value.includes('\0') ? value.replaceAll('\0', '\ufffd') : (value ?? null);
}

function withBuffers(found: unknown): unknown {
  const row = found as Record<string, unknown> | undefined;
  for (const name in row) {
    const value = row[name];
    if (value instanceof Uint8Array) row[name] = Buffer.from(value.buffer, value.byteOffset, value.length);
  }
  return row;
}
