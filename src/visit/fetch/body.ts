import { pipeline, type Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';

/** For one response or sitemap, after decompression. */
export const MAX_BODY_BYTES = 50 * 1024 * 1024;

const DECODERS: Record<string, () => Transform> = {
  gzip: createUnzip,
  'x-gzip': createUnzip,
  deflate: createUnzip,
  br: createBrotliDecompress,
};

/** Reads a body, decompressed, and stops as soon as it passes `maxBytes`. */
export async function readBody(
  body: Readable,
  contentEncoding: string | undefined,
  maxBytes: number,
): Promise<{ bytes: Buffer; isCut: boolean }> {
  const decoder = DECODERS[contentEncoding?.trim().toLowerCase() ?? ''];
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of (decoder ? pipeline(body, decoder(), () => {}) : body) as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, maxBytes)), isCut: size > maxBytes };
}
