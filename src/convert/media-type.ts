import type { Resource } from '../model.js';
import { decodeOpening } from './decode.js';
import { bufferOf } from './documents/content.js';

const OFFICE = 'application/vnd.openxmlformats-officedocument';

export const MEDIA_TYPES = {
  html: 'text/html',
  markdown: 'text/markdown',
  text: 'text/plain',
  csv: 'text/csv',
  tsv: 'text/tab-separated-values',
  json: 'application/json',
  pdf: 'application/pdf',
  docx: `${OFFICE}.wordprocessingml.document`,
  xlsx: `${OFFICE}.spreadsheetml.sheet`,
  pptx: `${OFFICE}.presentationml.presentation`,
} as const;

export type Format = keyof typeof MEDIA_TYPES;

/** The other extensions and media types under which each format travels. */
const ALIASES: Record<Format, readonly string[]> = {
  html: ['htm', 'xhtml', 'shtml', 'application/xhtml+xml'],
  markdown: ['md', 'mdx', 'text/x-markdown'],
  text: ['txt', 'rst', 'adoc'],
  csv: ['application/csv', 'text/x-csv'],
  tsv: ['tab'],
  json: [],
  pdf: ['application/x-pdf'],
  docx: ['docm', 'dotx', 'dotm'],
  xlsx: ['xlsm', 'xltx', 'xltm'],
  pptx: ['pptm', 'potx', 'potm', 'ppsx', 'ppsm'],
};
const FORMAT_BY_NAME = new Map<string | undefined, Format>(
  (Object.keys(ALIASES) as Format[]).flatMap((format) =>
    [format, MEDIA_TYPES[format], ...ALIASES[format]].map((name) => [name, format]),
  ),
);
const BINARY_FORMATS = new Set<Format | undefined>(['pdf', 'docx', 'xlsx', 'pptx']);
/** RTF and PostScript are written in printable characters. Other signatures match text only by accident. */
const PRINTABLE_SIGNATURE = /^(?:\{\\rtf|%!)/;
/** Servers send these for whatever they do not know, and Windows calls every CSV file Excel's. */
const VAGUE_TYPE = /^$|^text\/plain$|octet-stream|download|ms-excel/;
/** Extensions under which saved pages, and parts of them, keep their server's name. */
const SERVER_PAGE = /^(php\d?|aspx?|jsp|cfm|cgi|do|xls|doc)$/;
/** An encrypted Office file is wrapped like an old binary one, around a stream of this name. */
const ENCRYPTED_STREAM = Buffer.from('EncryptedPackage', 'utf16le');

const OPENING_BYTES = 2048;
const PAGE_OPENING = /^\s*(?:<\?xml[^>]*>\s*)?(?:<!--(?:(?!-->).)*-->\s*)*<(?:!doctype\s+html|html|head|body)[\s>]/is;
const HTML_TAG = /^\s*<(?!svg)[a-z!]|<\/(?:p|div|h[1-6]|li|td|a|span)>/i;
// eslint-disable-next-line no-control-regex
const BINARY_DATA = /[\0-\x08\x0e-\x1a\x1c-\x1f]/g;
/** Text picks up the odd control character; a tenth of binary data is such bytes. */
const MAX_CONTROL_SHARE = 0.03;

/** The content decides. Text has no signature, so there the header and the name tell its kinds apart. */
export async function detectFormat(resource: Resource): Promise<Format | { readonly unsupported: string }> {
  const opening = decodeOpening(resource, OPENING_BYTES);
  if (PAGE_OPENING.test(opening)) return 'html';
  if (opening.startsWith('%PDF-')) return 'pdf';

  const claim = claimOf(resource);
  const stated = FORMAT_BY_NAME.get(claim);
  const controls = opening.match(BINARY_DATA)?.length ?? 0;
  const isBinary = controls > 0;
  const found = isBinary || PRINTABLE_SIGNATURE.test(opening) ? await signatureOf(resource.bytes) : undefined;
  if (found?.ext === 'cfb') {
    if (bufferOf(resource.bytes).includes(ENCRYPTED_STREAM))
      throw new Error('It is encrypted; save a copy without the password');
    return { unsupported: 'The old binary Office format' };
  }
  if (found && !(found.ext === 'zip' && BINARY_FORMATS.has(stated)))
    return FORMAT_BY_NAME.get(found.ext) ?? { unsupported: found.ext.toUpperCase() };

  const hasTags = HTML_TAG.test(opening);
  if (BINARY_FORMATS.has(stated)) return hasTags && !isBinary && !opening.includes('%PDF-') ? 'html' : stated!;
  if (controls > (stated ? MAX_CONTROL_SHARE * opening.length : 0))
    return { unsupported: 'Binary data of an unknown kind' };
  if (stated) return stated;
  if (claim && !SERVER_PAGE.test(claim)) return { unsupported: claim.includes('/') ? claim : claim.toUpperCase() };
  return hasTags ? 'html' : 'text';
}

/** Undefined for a cut archive too, on which the library throws; the reader of the stated format then names the cause. */
export async function signatureOf(bytes: Uint8Array): Promise<{ ext: string; mime: string } | undefined> {
  const { fileTypeFromBuffer } = await import('file-type');
  return fileTypeFromBuffer(bytes).catch(() => undefined);
}

/** The media type or the extension that the resource came with. */
function claimOf({ contentType, name, url }: Resource): string | undefined {
  const header = contentType?.split(';')[0]!.trim().toLowerCase() ?? '';
  if (!VAGUE_TYPE.test(header)) return header;
  const path = name ?? URL.parse(url ?? '')?.pathname ?? '';
  const extension = /[^./\\]\.([a-z][a-z\d]*)$/i.exec(path)?.[1]?.toLowerCase();
  return header === MEDIA_TYPES.text && !FORMAT_BY_NAME.has(extension) ? header : extension;
}
