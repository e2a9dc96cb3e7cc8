import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { convert } from '../src/files/index.js';
import { repackage } from '../src/outputs/export/index.js';
import { scratchFolder } from './support/folders.js';

// Only Windows refuses a rename for a moment, so here every other one is refused in its words.
vi.hoisted(() => {
  const fs = process.getBuiltinModule('node:fs');
  const { rename, renameSync } = fs;
  const refusal = Object.assign(new Error('EPERM: operation not permitted, rename'), { code: 'EPERM' });
  let calls = 0;
  const isRefused = () => calls++ % 2 === 0;
  Object.assign(fs, {
    renameSync(from, to) {
      if (isRefused()) throw refusal;
      renameSync(from, to);
    },
    rename: (from, to, done) => (isRefused() ? done(refusal) : rename(from, to, done)),
  });
  fs.promises.rename = () => Promise.reject(refusal);
  process.getBuiltinModule('node:module').syncBuiltinESMExports();
});

test('a rename that is refused for a moment is tried again', async () => {
  const [out, folder] = [scratchFolder(), scratchFolder()];
  await convert(Buffer.from('<h1>Title</h1><p>Text'), { out });
  await repackage(out, { format: 'chunks', out: join(folder, 'chunks.jsonl') }, { stdout: process.stdout });
  await repackage(out, { format: 'tree', out: join(folder, 'tree') }, { stdout: process.stdout });
  expect(readFileSync(join(folder, 'chunks.jsonl'), 'utf8')).toContain('# Title');
  expect(existsSync(join(folder, 'tree/stdin.md'))).toBe(true);
});
