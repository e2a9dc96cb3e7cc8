import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream';
import { DecodeStream } from 'encoding-sniffer';
import { messageOf, SitemillError } from '../../errors.js';
import type { Chunk } from './chunks.js';
import { openScratch } from './scratch.js';

export interface Deletion {
  readonly id: string;
  readonly deleted: true;
}

const CHUNK_KEYS = /^id,(deleted|url,(path,)?title,headings,text,tokens,retrieved_at,grade)$/;

/** The chunks that `since` lacks, and then a deletion for each of its ids that is gone. */
export async function* changesSince(since: string, chunks: AsyncIterable<Chunk>): AsyncGenerator<Chunk | Deletion> {
  const old = openScratch('CREATE TABLE ids (key TEXT PRIMARY KEY) WITHOUT ROWID');
  const forget = (id: string): boolean => old.run('DELETE FROM ids WHERE key = ?', id) > 0;
  try {
    // Read in order, a full export with later changes appended to it gives the ids that an index holds.
    for await (const { line, row } of rowsOf(since)) {
      if (typeof row?.id !== 'string') throw unusable(since, `line ${line} is not a JSON object with an "id"`);
      if (!row.deleted) old.run('INSERT OR IGNORE INTO ids VALUES (?)', row.id);
      else if (!forget(row.id))
        throw unusable(since, `line ${line} deletes a chunk that it never had, so it holds only changes`);
    }
    for await (const chunk of chunks) if (!forget(chunk.id)) yield chunk;
    for (const { key } of old.scan('SELECT key FROM ids WHERE key > ?')) yield { id: key, deleted: true };
  } finally {
    old.db.close();
  }
}

/** False for a file to which anything was added, such as embeddings. */
export async function isOurChunkFile(path: string): Promise<boolean> {
  for await (const { row } of rowsOf(path)) if (!CHUNK_KEYS.test(Object.keys(row ?? {}).join())) return false;
  return true;
}

async function* rowsOf(path: string): AsyncGenerator<{ line: number; row?: Record<string, unknown> }> {
  const input = pipeline(createReadStream(path), new DecodeStream({ defaultEncoding: 'utf-8' }), () => {});
  let line = 0;
  try {
    for await (const text of createInterface({ input, crlfDelay: Infinity })) {
      line++;
      if (text.trim()) yield { line, row: parsed(text.trim()) };
    }
  } catch (cause) {
    throw new SitemillError('usage', `Cannot read ${path}: ${messageOf(cause)}.`, { cause });
  } finally {
    input.destroy();
  }
}

function parsed(text: string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(text) as Record<string, unknown>;
  } catch {
    return undefined;
  }
}

function unusable(path: string, cause: string): SitemillError {
  return new SitemillError('usage', `Cannot compare with ${path}: ${cause}. Give --since a full chunks export.`);
}
