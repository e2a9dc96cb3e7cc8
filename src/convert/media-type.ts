import type { Resource } from '../model.js';
import { decode } from './decode.js';

export const HTML = 'text/html';
export const MARKDOWN = 'text/markdown';
export const PLAIN_TEXT = 'text/plain';
export const CSV = 'text/csv';
export const TSV = 'text/tab-separated-values';
export const JSON_DATA = 'application/json';
export const PDF = 'application/pdf';
export const DOCX = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document';
export const XLSX = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet';
export const PPTX = 'application/vnd.openxmlformats-officedocument.presentationml.presentation';
const UNKNOWN = 'application/octet-stream';

/** The extensions and other media types under which each supported type travels. */
const NAMES: Record<string, readonly string[]> = {
  [HTML]: ['html', 'htm', 'xhtml', 'shtml', 'application/xhtml+xml'],
  [MARKDOWN]: ['md', 'markdown', 'mdx', 'text/x-markdown'],
  [PLAIN_TEXT]: ['txt', 'text', 'rst', 'adoc'],
  [CSV]: ['csv', 'application/csv'],
  [TSV]: ['tsv'],
  [JSON_DATA]: ['json'],
  [PDF]: ['pdf'],
  [DOCX]: ['docx', 'docm', 'dotx', 'dotm'],
  [XLSX]: ['xlsx', 'xlsm', 'xltx', 'xltm'],
  [PPTX]: ['pptx', 'pptm', 'potx', 'potm', 'ppsx', 'ppsm'],
};
const TYPE_BY_NAME = new Map(Object.entries(NAMES).flatMap(([type, names]) => [type, ...names].map((n) => [n, type])));
const BINARY_TYPES = new Set([PDF, DOCX, XLSX, PPTX]);
/** Formats with a signature that are written in printable characters. Other signatures match text by accident. */
const PRINTABLE_FORMATS = new Set(['pdf', 'rtf', 'ps', 'eps']);

const OPENING_BYTES = 2048;
const PAGE_OPENING = /^\s*(?:<\?xml[^>]*>\s*)?(?:<!--(?:(?!-->).)*-->\s*)*<(?:!doctype\s+html|html|head|body)[\s>]/is;
const HTML_TAG = /^\s*<(?!\?xml|svg)[a-z!]|<\/(?:p|div|h[1-6]|li|td|a|span)>/i;
// eslint-disable-next-line no-control-regex
const BINARY_DATA = /[\0-\x08\x0e-\x1a\x1c-\x1f]/;

export type Detection = { readonly supported: boolean; readonly type: string; readonly label?: string };

/** The content decides. Text has no signature, so there the header and the name tell its kinds apart. */
export async function detectType(resource: Resource): Promise<Detection> {
  const opening = decode({ ...resource, bytes: resource.bytes.subarray(0, OPENING_BYTES) }, 'text').text;
  // Nearly every page ends here, and is spared loading the table of signatures.
  if (PAGE_OPENING.test(opening)) return { supported: true, type: HTML };

  const { fileTypeFromBuffer } = await import('file-type');
  // A cut archive makes the library throw; the reader of the stated type then names the cause.
  const found = await fileTypeFromBuffer(resource.bytes).catch(() => undefined);
  const stated = statedType(resource);
  const isBinary = BINARY_DATA.test(opening);
  if (found && (isBinary || PRINTABLE_FORMATS.has(found.ext))) {
    const isBareContainer = found.ext === 'zip' || found.ext === 'cfb';
    if (isBareContainer && stated && BINARY_TYPES.has(stated)) return { supported: true, type: stated };
    const type = TYPE_BY_NAME.get(found.ext);
    const label = found.ext === 'cfb' ? 'An old binary Office file' : found.ext.toUpperCase();
    return type ? { supported: true, type } : { supported: false, type: found.mime, label };
  }
  if (isBinary && !(stated && BINARY_TYPES.has(stated)) && !(stated === HTML && HTML_TAG.test(opening)))
    return { supported: false, type: UNKNOWN, label: 'Binary data' };
  const type = stated ?? (HTML_TAG.test(opening) ? HTML : PLAIN_TEXT);
  return { supported: TYPE_BY_NAME.has(type), type };
}

function statedType({ contentType, name, url }: Resource): string | undefined {
  const header = contentType?.split(';')[0]?.trim().toLowerCase();
  const path = name ?? URL.parse(url ?? '')?.pathname ?? '';
  const extension = /[^./\\]\.([a-z][a-z\d]*)$/i.exec(path)?.[1]?.toLowerCase();
  const byExtension = extension && TYPE_BY_NAME.get(extension);
  // Servers send these for whatever they do not know, and Windows calls every CSV file Excel's.
  const isVague = !header || header === PLAIN_TEXT || /octet-stream|download|ms-excel/.test(header);
  if (!isVague) return TYPE_BY_NAME.get(header) ?? header;
  if (byExtension) return byExtension;
  if (header === PLAIN_TEXT) return header;
  return extension && `.${extension}`;
}
