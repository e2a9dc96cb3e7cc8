import { decodeBuffer, getEncoding } from 'encoding-sniffer';
import type { Resource, Warning } from '../model.js';

/** Pages put their `<meta charset>` after long comments and scripts. */
const HTML_PRESCAN_BYTES = 64 * 1024;
const META_TAG_BYTES = 512;
/** In other text a `<meta>` is only an example, so nothing past a byte order mark is read. */
const TEXT_PRESCAN_BYTES = 3;
const CHARSET = /;\s*charset\s*=\s*["']?([^\s"';]+)/i;
const REPLACEMENT_CHARACTER = '\uFFFD';

export interface Decoded {
  readonly text: string;
  readonly encoding: string;
}

export function encodingOf({ bytes, contentType }: Resource, syntax: 'html' | 'text'): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return getEncoding(buffer, {
    transportLayerEncodingLabel: CHARSET.exec(contentType ?? '')?.[1],
    defaultEncoding: 'utf-8',
    maxBytes: syntax === 'html' ? prescanBytesOf(buffer) : TEXT_PRESCAN_BYTES,
  });
}

export function decode(resource: Resource, syntax: 'html' | 'text'): Decoded {
  const encoding = encodingOf(resource, syntax);
  return { text: decodeBuffer(Buffer.from(resource.bytes), { userEncoding: encoding, maxBytes: 0 }), encoding };
}

// The sniffer is slow and reads on to its limit, so that is set just past the last place worth reading.
function prescanBytesOf(page: Buffer): number {
  return page.toString('latin1', 0, HTML_PRESCAN_BYTES).toLowerCase().lastIndexOf('charset') + META_TAG_BYTES;
}

/** Names the characters that the wrong encoding cost, unless the source itself was written with that loss. */
export function encodingWarnings(markdown: string, { bytes }: Resource, encoding: string | undefined): Warning[] {
  if (!encoding || !markdown.includes(REPLACEMENT_CHARACTER)) return [];
  if (Buffer.from(bytes).includes(REPLACEMENT_CHARACTER)) return [];
  const other = /utf-8/i.test(encoding) ? 'windows-1252' : 'utf-8';
  const message = `Some characters are not valid ${encoding} and show as ${REPLACEMENT_CHARACTER}; convert it with --encoding, such as ${other}`;
  return [{ message, partial: true }];
}
