import type { Sql } from './sql.js';

interface Waiter {
  readonly resolve: () => void;
  readonly reject: (error: unknown) => void;
}

/** A store's transactions. Committing is a third of what storing a page costs, so pages that arrive together share it. */
export class Commits {
  private isInTransaction = false;
  private readonly waiters: Waiter[] = [];

  constructor(
    private readonly sql: Sql,
    private readonly afterCommit: () => void,
  ) {}

  /** All or nothing. */
  transaction<T>(work: () => T): T {
    if (this.isInTransaction) return work();
    const result = this.attempt(work);
    this.attempt(() => this.commit());
    return result;
  }

  /** The same, but committed with the others of this turn of the event loop. They all fail if one does. */
  async shared<T>(work: () => T): Promise<T> {
    const result = this.attempt(work);
    await new Promise<void>((resolve, reject) => {
      if (this.waiters.push({ resolve, reject }) === 1) setImmediate(() => this.commitForWaiters());
    });
    return result;
  }

  private commitForWaiters(): void {
    try {
      if (this.waiters.length > 0) this.attempt(() => this.commit());
    } catch {
      // They have been told.
    }
  }

  private commit(): void {
    this.sql.run('COMMIT');
    this.afterCommit();
    for (const { resolve } of this.waiters.splice(0)) resolve();
  }

  private attempt<T>(work: () => T): T {
    this.isInTransaction = true;
    try {
      if (!this.sql.inTransaction) this.sql.run('BEGIN');
      return work();
    } catch (error) {
      for (const { reject } of this.waiters.splice(0)) reject(error);
      this.sql.rollBack();
      throw error;
    } finally {
      this.isInTransaction = false;
    }
  }
}
