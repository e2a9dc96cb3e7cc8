// Exports keep these blobs for ever, so a change of layout needs a new version, and the old ones must still be read.
//
// Version 1: "SMS", the byte 1, then one Brotli stream of a line of JSON and the bodies: as sent, as rendered, and each
// frame's. The JSON is a `PageSource` in which each `bytes` is the length of its body.
import { promisify } from 'node:util';
import { brotliCompress, brotliCompressSync, brotliDecompress, constants } from 'node:zlib';
import type { RenderResult } from './render/index.js';
import type { SheetPins } from './styles/pins.js';

const SIGNATURE = Buffer.from('SMS\x01');
/** Level 0 takes a third of the time, and level 2 is the first that finds the sent copy again in the rendered one. */
const QUALITY = { sentOnly: 0, withRendered: 2 };
/** Handing less to the threads of zlib costs as much as compressing it. */
const THREAD_WORTHY_BYTES = 128 * 1024;

export interface SentFrame {
  readonly url: string;
  readonly contentType: string;
  readonly bytes: Uint8Array;
}

/** What the browser made of the page. A rendered page's `bytes` are its HTML in UTF-8. */
export type RenderedPart =
  | (Omit<Extract<RenderResult, { kind: 'rendered' }>, 'html'> & { readonly bytes: Uint8Array })
  | Exclude<RenderResult, { kind: 'rendered' }>;

/** All that the network and the browser gave for one page. */
export interface PageSource {
  readonly url: string;
  /** Those of the response that conversion reads. */
  readonly headers: Readonly<Record<string, string>>;
  readonly bytes: Uint8Array;
  /** By `src`: the frame, or why it failed, or nothing when a rule or a dead link left it out. */
  readonly frames: readonly { readonly src: string; readonly frame?: SentFrame | string }[];
  readonly sheets?: SheetPins;
  readonly browser?: {
    readonly result: RenderedPart;
    /** In which it read the page. */
    readonly encoding: string;
    /** Whether its copy was the one kept. */
    readonly wasKept: boolean;
  };
}

export async function packSource(source: PageSource): Promise<Uint8Array> {
  // A Buffer that reached JSON.stringify would first be copied into an array of numbers.
  const head = JSON.stringify(source, (_, value: { bytes?: Uint8Array } | undefined) =>
    value?.bytes ? { ...value, bytes: value.bytes.length } : value,
  );
  const plain = Buffer.concat([Buffer.from(`${head}\n`), ...partsOf(source).map(({ bytes }) => bytes)]);
  const quality = source.browser ? QUALITY.withRendered : QUALITY.sentOnly;
  const params = { [constants.BROTLI_PARAM_QUALITY]: quality, [constants.BROTLI_PARAM_SIZE_HINT]: plain.length };
  // With room for all of the output, the main thread is woken once.
  const chunkSize = Math.max(constants.Z_DEFAULT_CHUNK, plain.length >> 1);
  const compress = plain.length < THREAD_WORTHY_BYTES ? brotliCompressSync : promisify(brotliCompress);
  return Buffer.concat([SIGNATURE, await compress(plain, { params, chunkSize })]);
}

export async function unpackSource(packed: Uint8Array): Promise<PageSource> {
  if (!SIGNATURE.equals(packed.subarray(0, SIGNATURE.length))) throw new Error('it is of an unknown format');
  const plain = await promisify(brotliDecompress)(packed.subarray(SIGNATURE.length));
  let end = plain.indexOf('\n') + 1;
  const source = JSON.parse(plain.toString('utf8', 0, end)) as PageSource;
  for (const part of partsOf(source)) Object.assign(part, { bytes: plain.subarray(end, (end += Number(part.bytes))) });
  return source;
}

function partsOf(source: PageSource): { readonly bytes: Uint8Array }[] {
  const parts = [source, source.browser?.result, ...source.frames.map(({ frame }) => frame)];
  return parts.filter((part) => typeof part === 'object' && 'bytes' in part);
}
