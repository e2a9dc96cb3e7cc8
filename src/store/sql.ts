import type { Database, Statement } from 'better-sqlite3';

const BATCH_ROWS = 200;

/** Runs SQL on one database, preparing each statement once. */
export class Sql {
  private readonly statements = new Map<string, Statement>();
  readonly transaction: <T>(work: () => T) => T;

  constructor(readonly db: Database) {
    this.transaction = db.transaction((work: () => unknown) => work()) as <T>(work: () => T) => T;
  }

  /** Returns the number of rows changed. */
  run(source: string, ...values: unknown[]): number {
    return this.prepared(source).run(...values).changes;
  }

  row<Row>(source: string, ...values: unknown[]): Row | undefined {
    return this.prepared(source).get(...values) as Row | undefined;
  }

  rows<Row>(source: string, ...values: unknown[]): Row[] {
    return this.prepared(source).all(...values) as Row[];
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

  private prepared(source: string): Statement {
    let statement = this.statements.get(source);
    if (!statement) this.statements.set(source, (statement = this.db.prepare(source)));
    return statement;
  }
}
