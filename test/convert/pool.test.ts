import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ConversionPool } from '../../src/convert/pool/index.js';

const job = (content: string, name?: string) => ({ resource: { bytes: Buffer.from(content), name }, rules: {} });
const SLOW = job('a,b,c\n'.repeat(2_000_000), 'huge.csv');

function onePool() {
  const pool = new ConversionPool(1);
  onTestFinished(() => pool.close());
  return pool;
}

test('a deadline ends one job, and the time of the next starts only with its turn', async () => {
  const pool = onePool();
  const [slow, next] = await Promise.all([
    pool.convert(SLOW, { timeoutMs: 1500 }),
    pool.convert(job('<p>Next'), { timeoutMs: 1500 }),
  ]);
  expect(slow).toMatchObject({ kind: 'failed', reason: 'timeout' });
  expect(next).toMatchObject({ kind: 'converted', conversion: { markdown: 'Next' } });
});

test('an abort rejects with its reason', async () => {
  const stop = new AbortController();
  const converting = onePool().convert(SLOW, { timeoutMs: 60_000, signal: stop.signal });
  stop.abort(new Error('stop'));
  await expect(converting).rejects.toThrow('stop');
});

test('open pools, used or not, print nothing and let the process end', async () => {
  const script = `
    import { ConversionPool } from '${new URL('../../dist/convert/pool/index.js', import.meta.url)}';
    new ConversionPool(1);
    const resource = { bytes: Buffer.from('%PDF-1.4 junk %%EOF') };
    console.log((await new ConversionPool(1).convert({ resource, rules: {} }, { timeoutMs: 60000 })).kind);`;
  const output = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script]);
  expect(output).toEqual({ stdout: 'failed\n', stderr: '' });
});

test('the next pool takes over an idle thread, and never a busy one', async () => {
  const convertNext = async () => {
    const pool = new ConversionPool(1);
    expect(await pool.convert(job('<p>Next'), { timeoutMs: 60_000 })).toMatchObject({ kind: 'converted' });
    return pool;
  };
  await (await convertNext()).close();
  const started = vi.fn();
  process.on('worker', started);
  onTestFinished(() => void process.off('worker', started));

  const second = await convertNext();
  expect(started).toHaveBeenCalledTimes(0);
  void second.convert(SLOW, { timeoutMs: 60_000 });
  await second.close();
  await (await convertNext()).close();
  expect(started).toHaveBeenCalledTimes(1);
});
