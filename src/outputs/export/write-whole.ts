import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { messageOf, SitemillError } from '../../errors.js';
import { rename } from '../../rename.js';

const BUFFER_BYTES = 256 * 1024;

/** Streams `parts` to a file that appears whole or not at all. */
export async function writeWhole(path: string, parts: AsyncIterable<string>, signal?: AbortSignal): Promise<void> {
  const draft = join(dirname(path), `.sitemill-draft-${randomUUID()}`);
  try {
    await mkdir(dirname(path), { recursive: true });
    await pipeline(parts, createWriteStream(draft, { highWaterMark: BUFFER_BYTES }), { signal });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw explainWriteError(error, path);
  }
}

export function explainWriteError(error: unknown, path: string): unknown {
  if (!(error instanceof Error && 'syscall' in error)) return error;
  const message = `Cannot write ${path}: ${messageOf(error)}. Check the path, its permissions and the free space.`;
  return new SitemillError('fatal', message, { cause: error });
}
