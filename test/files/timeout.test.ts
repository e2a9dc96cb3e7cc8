import { expect, test } from 'vitest';
import { convert } from '../../src/index.js';
import { secondsFor } from '../../src/visit/saved/index.js';

test('by default, a large file has time in step with its size', () => {
  const options = { timeout: 30, hasDefaultTimeout: true };
  expect([1000, 40 * 2 ** 20].map((size) => secondsFor(size, options))).toEqual([30, 630]);
});

test('a timeout that the user gives is hard, however large the file', async () => {
  const text = Buffer.from('- see https://a.test/\n'.repeat(100_000));
  expect(await convert(text, { timeout: 0.05 })).toMatchObject({ status: 'failed', reason: 'timeout' });
});
