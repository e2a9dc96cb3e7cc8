import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream';
import { DecodeStream } from 'encoding-sniffer';
import { messageOf, SitemillError } from '../../errors.js';
import { parseJson } from '../../json.js';
import type { Chunk } from './chunks.js';
import { openScratch } from './scratch.js';

export interface Deletion {
  readonly id: string;
  readonly deleted: true;
}

const CHUNK_KEYS =
  /^id,(deleted|url,(path,)?title,headings,text,tokens,retrieved_at,grade(,kind,language,published_at,modified_at,fields)?)$/;
/** What an index shows, links to and filters by. An id covers only the page and the text. */
const COMPARED = [
  'url',
  'title',
  'headings',
  'grade',
  'kind',
  'language',
  'published_at',
  'modified_at',
  'fields',
] as const;

/**
 * The chunks that `since` lacks or describes otherwise, and then a deletion for each of its ids that is gone.
 * So a chunk under a renamed heading comes again with the id that it had.
 */
export async function* changesSince(since: string, chunks: AsyncIterable<Chunk>): AsyncGenerator<Chunk | Deletion> {
  const old = openScratch(`CREATE TABLE ids (key TEXT PRIMARY KEY, ${COMPARED.join()}) WITHOUT ROWID`);
  const forget = (id: string): boolean => old.run('DELETE FROM ids WHERE key = ?', id) > 0;
  const insert = `INSERT OR REPLACE INTO ids VALUES (?${', ?'.repeat(COMPARED.length)})`;
  // A field that the old file leaves out is not in the index either, so it cannot be stale.
  const current = `SELECT 1 FROM ids WHERE key = ?${COMPARED.map((name) => ` AND ifnull(${name} = ?, true)`).join('')}`;
  try {
    // Read in order, a full export with later changes appended to it gives the ids that an index holds.
    for await (const { line, row } of rowsOf(since)) {
      if (typeof row?.id !== 'string') throw unusable(since, `line ${line} is not a JSON object with an "id"`);
      if (!row.deleted) old.run(insert, row.id, ...comparedOf(row));
      else if (!forget(row.id))
        throw unusable(since, `line ${line} deletes a chunk that it never had, so it holds only changes`);
    }
    for await (const chunk of chunks) {
      if (!old.value(current, chunk.id, ...comparedOf(chunk))) yield chunk;
      forget(chunk.id);
    }
    for (const { key } of old.scan('SELECT key FROM ids WHERE key > ?')) yield { id: key, deleted: true };
  } finally {
    old.close();
  }
}

function comparedOf(row: Partial<Record<(typeof COMPARED)[number], unknown>>): (string | undefined)[] {
  return COMPARED.map((name) => JSON.stringify(row[name]));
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
      if (text.trim()) yield { line, row: parseJson(text.trim()) as Record<string, unknown> | undefined };
    }
  } catch (cause) {
    throw new SitemillError('usage', `Cannot read ${path}: ${messageOf(cause)}.`, { cause });
  } finally {
    input.destroy();
  }
}

function unusable(path: string, cause: string): SitemillError {
  return new SitemillError('usage', `Cannot compare with ${path}: ${cause}. Give --since a full chunks export.`);
}
