import { buffer } from 'node:stream/consumers';
import yauzl, { type Entry } from 'yauzl';
import { messageOf } from '../../../errors.js';
import { bufferOf, TooLargeError } from '../content.js';

const MIB = 1024 * 1024;
const MAX_ENTRIES = 100_000;
const MAX_ENTRY_BYTES = 128 * MIB;
const MAX_TOTAL_BYTES = 512 * MIB;

/** A ZIP file, whose entries are named without regard to case and inflated only when read. */
export interface Archive {
  has(name: string): boolean;
  sizeOf(name: string): number;
  read(name: string): Promise<Buffer>;
  chunks(name: string): AsyncIterable<Buffer>;
}

export async function openArchive(bytes: Uint8Array): Promise<Archive> {
  // The limits are checked on declared sizes, and `validateEntrySizes` stops an entry as soon as it passes its own.
  const zip = await yauzl
    .fromBufferPromise(bufferOf(bytes), { lazyEntries: true, validateEntrySizes: true })
    .catch((cause) => {
      throw new Error('It is cut short, damaged or not an Office file: it has no ZIP directory', { cause });
    });
  if (zip.entryCount > MAX_ENTRIES)
    throw new TooLargeError(`The archive has more than ${MAX_ENTRIES.toLocaleString('en')} entries`);

  const entries = new Map<string, Entry>();
  let total = 0;
  for await (const entry of zip.eachEntry()) {
    total += entry.uncompressedSize;
    if (entry.uncompressedSize > MAX_ENTRY_BYTES)
      throw new TooLargeError(`${entry.fileName} in the archive is larger than ${MAX_ENTRY_BYTES / MIB} MiB`);
    if (total > MAX_TOTAL_BYTES) throw new TooLargeError(`The archive holds more than ${MAX_TOTAL_BYTES / MIB} MiB`);
    entries.set(entry.fileName.toLowerCase(), entry);
  }

  async function* chunks(name: string): AsyncGenerator<Buffer> {
    const entry = entries.get(name.toLowerCase());
    if (!entry) throw new Error(`It is damaged: ${name} is missing from the archive`);
    try {
      yield* (await zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>;
    } catch (cause) {
      throw new Error(`It is damaged: ${name} cannot be read (${messageOf(cause)})`, { cause });
    }
  }
  // An image that a thousand slides share is inflated and held once.
  const inflated = new Map<string, Promise<Buffer>>();
  return {
    has: (name) => entries.has(name.toLowerCase()),
    sizeOf: (name) => entries.get(name.toLowerCase())?.uncompressedSize ?? 0,
    chunks,
    read(name) {
      const key = name.toLowerCase();
      if (!inflated.has(key)) inflated.set(key, buffer(chunks(name)));
      return inflated.get(key)!;
    },
  };
}
