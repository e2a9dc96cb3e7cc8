import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Commits } from '../../src/store/commits.js';
import { Sql } from '../../src/store/sql.js';
import { scratchFolder } from '../support/folders.js';

function table(afterCommit = () => {}) {
  const path = join(scratchFolder(), 'state.db');
  const sql = new Sql(path);
  sql.useWal();
  sql.db.exec('CREATE TABLE t (a)');
  const reader = new Sql(path);
  return {
    commits: new Commits(sql, afterCommit),
    add: () => sql.run('INSERT INTO t VALUES (1)'),
    committed: () => reader.value('SELECT count(*) FROM t'),
  };
}

test('the shared transactions of one turn have one commit, and each ends only after it', async () => {
  let count = 0;
  const { commits, add, committed } = table(() => count++);
  const seen = [1, 2, 3].map(() => commits.shared(add).then(committed));
  expect(committed()).toBe(0);
  expect([await Promise.all(seen), count]).toEqual([[3, 3, 3], 1]);
});

test('a plain transaction commits at once, with those that wait', async () => {
  const { commits, add, committed } = table();
  const waiting = commits.shared(add);
  commits.transaction(add);
  expect(committed()).toBe(2);
  expect(await waiting).toBe(1);
});

test('a transaction that throws fails those that it took back', async () => {
  const { commits, add, committed } = table();
  const waiting = commits.shared(add);
  expect(() => commits.transaction(() => JSON.parse('{'))).toThrow(SyntaxError);
  await expect(waiting).rejects.toThrow(SyntaxError);
  expect(committed()).toBe(0);
});

test('files that cannot be written fail all that shared the commit', async () => {
  const { commits, add } = table(() => {
    throw new Error('the disk is full');
  });
  const endings = await Promise.allSettled([commits.shared(add), commits.shared(add)]);
  expect(endings).toMatchObject(Array(2).fill({ reason: { message: 'the disk is full' } }));
});
