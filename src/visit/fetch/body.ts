import { finished, type Readable } from 'node:stream';
import { constants } from 'node:zlib';
import { fetch, type Dispatcher } from 'undici';

/** For one response or sitemap, after decompression. */
export const MAX_BODY_BYTES = 50 * 1024 * 1024;

/** Reads a body, decompressed, and stops as soon as it passes `maxBytes`. */
export async function readBody(
  body: Readable,
  contentEncoding: string | undefined,
  maxBytes: number,
): Promise<{ bytes: Buffer; isCut: boolean }> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of await decoded(body, contentEncoding)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, maxBytes)), isCut: size > maxBytes };
}

async function decoded(body: Readable, contentEncoding = ''): Promise<AsyncIterable<Uint8Array>> {
  if (!contentEncoding) return body;
  return /^(x-)?gzip$/i.test(contentEncoding.trim()) ? gunzipped(body) : decodedByFetch(body, contentEncoding);
}

/** Browsers ignore what follows a gzip stream, and so does pako 1. Node's zlib and later pakos refuse it. */
async function* gunzipped(body: AsyncIterable<Buffer>): AsyncGenerator<Uint8Array> {
  const { default: pako } = await import('pako');
  const inflater = new pako.Inflate();
  const output: Uint8Array[] = [];
  inflater.onData = (chunk) => void output.push(chunk as Uint8Array);
  for await (const chunk of body) {
    inflater.push(chunk, constants.Z_SYNC_FLUSH);
    if (inflater.err) throw Object.assign(new Error(inflater.msg), { code: 'Z_DATA_ERROR' });
    yield* output.splice(0);
  }
}

/**
 * undici's `fetch` decodes the other encodings as browsers do. It is handed the body and makes no request: its own requests cost twice
 * the CPU, add headers and refuse some ports.
 */
async function decodedByFetch(body: Readable, contentEncoding: string): Promise<AsyncIterable<Uint8Array>> {
  // It may fail before `fetch` asks for it.
  body.on('error', () => {});
  const dispatch: Dispatcher['dispatch'] = (_request, handler) => {
    handler.onConnect!(() => body.destroy());
    handler.onHeaders!(200, [Buffer.from('content-encoding'), Buffer.from(contentEncoding)], () => body.resume(), '');
    body.on('data', (chunk: Buffer) => handler.onData!(chunk) || body.pause());
    finished(body, (error) => (error ? handler.onError!(error) : handler.onComplete!([])));
    return true;
  };
  return (await fetch('http://body.invalid/', { dispatcher: { dispatch } as Dispatcher })).body!;
}
