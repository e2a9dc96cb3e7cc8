import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { explainDiskError } from '../../src/store/folder.js';
import { Store } from '../../src/store/index.js';
import { Sql } from '../../src/store/sql.js';
import { scratchFolder } from '../support/folders.js';

function table() {
  const sql = new Sql('');
  sql.db.exec('CREATE TABLE t (a)');
  return { sql, add: (value: unknown) => sql.run('INSERT INTO t VALUES (?)', value) };
}

test('undefined is null, a blob comes back as a Buffer, and a NUL does not end a text', () => {
  const { sql } = table();
  const row = sql.row('SELECT ? a, ? b, ? c, ? d', undefined, Buffer.from('é'), 'x\0y', 2 ** 53 - 1);
  expect(row).toEqual({ a: null, b: Buffer.from('é'), c: 'x\ufffdy', d: 2 ** 53 - 1 });
});

test('a transaction that throws leaves nothing', () => {
  const { sql, add } = table();
  sql.transaction(() => add('first'));
  const failing = () => {
    add('second');
    throw new Error('no');
  };
  expect(() => sql.transaction(failing)).toThrow('no');
  expect(sql.rows('SELECT a FROM t')).toEqual([{ a: 'first' }]);
});

test('a full disk is named, and leaves the database usable', () => {
  const { sql, add } = table();
  sql.db.exec('PRAGMA max_page_count = 10');
  expect(() => {
    try {
      sql.transaction(() => add('small') + add(Buffer.alloc(1e6)));
    } catch (error) {
      throw explainDiskError(error, 'site');
    }
  }).toThrow('The disk may be full');
  expect([sql.inTransaction, sql.value('SELECT count(*) FROM t')]).toEqual([false, 0]);
});

test('a folder is locked within one process too, and closing frees it at once and leaves no log', () => {
  const out = scratchFolder();
  const store = Store.open(out);
  store.transaction(() => store.beginRun());
  expect(() => Store.open(out)).toThrow('is locked');
  store.close();
  expect(readdirSync(join(out, '.state')).sort()).toEqual(['lock', 'state.db']);
  const again = Store.open(out);
  expect(again.run).toBe(1);
  again.close();

  writeFileSync(join(out, '.state/state.db'), 'x'.repeat(5000));
  expect(() => Store.open(out)).toThrow('is damaged');
});
