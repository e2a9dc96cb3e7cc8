import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';
import { labelToName, legacyHookDecode } from '@exodus/bytes/encoding.js';
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer';
import type * as Jschardet from 'jschardet';
import type { Resource, Warning } from '../model.js';

/** A page's `<meta charset>` may follow long scripts. In other text it is an example, and only a byte order mark counts. */
const SNIFFED_BYTES = { html: 64 * 1024, text: 3 };
const STEP_BYTES = 512;
const CHARSET = /;\s*charset\s*=\s*["']?([^\s"';]+)/i;
const REPLACEMENT_CHARACTER = '\uFFFD';
/** The encodings among which browsers guess: the detector's name for each, and the web's. */
const GUESSES = new Map([
  ...'utf-8 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 iso8859-2 iso8859-5 koi8-r koi8-u gb18030'
    .split(' ')
    .map((name) => [name, name] as const),
  ['cp874', 'windows-874'],
  ['cp932', 'shift_jis'],
  ['cp949', 'euc-kr'],
  ['euc_jis_2004', 'euc-jp'],
  ['big5hkscs', 'big5'],
]);

type Syntax = keyof typeof SNIFFED_BYTES;

export interface Decoded {
  readonly text: string;
  readonly encoding: string;
  /** Says so when the encoding is a guess. */
  readonly warnings: readonly Warning[];
}

export function encodingOf(resource: Resource, syntax: Syntax): string {
  return declaredEncodingOf(resource, syntax) ?? guess(resource.bytes);
}

export function decode(resource: Resource, syntax: Syntax): Decoded {
  const declared = declaredEncodingOf(resource, syntax);
  const encoding = declared ?? guess(resource.bytes);
  const message = `No encoding is declared, so it was read as ${encoding}; if letters look wrong, use --encoding`;
  const warnings = declared || encoding === 'UTF-8' ? [] : [{ message, partial: false }];
  return { text: legacyHookDecode(resource.bytes, encoding), encoding, warnings };
}

/** Enough to tell markup from other text, without the cost of a guess. */
export function decodeOpening(resource: Resource, length: number): string {
  return legacyHookDecode(resource.bytes.subarray(0, length), declaredEncodingOf(resource, 'text'));
}

/** The Content-Type under which the bytes are read in the encoding that the user named. */
export function contentTypeIn(encoding: string | undefined, contentType: string | undefined): string | undefined {
  return encoding ? `${contentType?.split(';')[0] ?? ''}; charset=${encoding}` : contentType;
}

function declaredEncodingOf({ bytes, contentType = '' }: Resource, syntax: Syntax): string | undefined {
  const maxBytes = Math.min(bytes.length, SNIFFED_BYTES[syntax]);
  const sniffer = new Sniffer({ transportLayerEncodingLabel: CHARSET.exec(contentType)?.[1], maxBytes });
  // Given all at once, it would read on after it has its answer.
  for (let at = 0; at < maxBytes; at += STEP_BYTES) {
    sniffer.write(bytes.subarray(at, at + STEP_BYTES));
    if (sniffer.resultType !== ResultType.DEFAULT) return sniffer.encoding;
  }
  return undefined;
}

function guess(bytes: Uint8Array): string {
  // The detector takes 0.1 s to load and 10 ms a page.
  if (isUtf8(bytes)) return 'UTF-8';
  const { chardet } = createRequire(import.meta.url)('jschardet') as typeof Jschardet;
  // It is made for prose, and takes a few Chinese lines among much markup for a Western text.
  const lines = Buffer.from(bytes)
    .toString('latin1')
    .split(/[<>\n]/);
  const sample = Buffer.from(lines.filter((line) => /[\x80-\xff]/.test(line)).join('\n'), 'latin1');
  const { encoding } = chardet.detect(sample, { includeEncodings: GUESSES.keys(), compatNames: false });
  return labelToName(GUESSES.get(encoding ?? '') ?? 'windows-1252')!;
}

/** Names the characters that the wrong encoding cost, unless the source itself was written with that loss. */
export function encodingWarnings(markdown: string, { bytes }: Resource, encoding: string | undefined): Warning[] {
  if (!encoding || !markdown.includes(REPLACEMENT_CHARACTER)) return [];
  if (Buffer.from(bytes).includes(REPLACEMENT_CHARACTER)) return [];
  const other = /utf-8/i.test(encoding) ? 'windows-1252' : 'utf-8';
  const message = `Some characters are not valid ${encoding} and show as ${REPLACEMENT_CHARACTER}; convert it with --encoding, such as ${other}`;
  return [{ message, partial: true }];
}
