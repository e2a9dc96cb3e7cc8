// Loads the tables of the multi-byte encodings.
import '@exodus/bytes/encoding.js';
import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
import type { ParsedPage } from './parse.js';

const QUERY = /^((?:\s*https?:|(?!\s*[a-z][\w+.-]*:))[^?#]*\?)([^#]*[^\0-\x7f][^#]*)/i;
/** The characters that the URL standard escapes in a query, beside controls and all that is not ASCII. */
const ESCAPED = ` "#'<>`;
/** Pages in these send their queries in UTF-8, as the URL parser does. */
const UNICODE = /^(utf-|replacement)/i;

/** A browser sends a link's query in the encoding of its page, and the server reads it so. */
export function withEncodedQuery(reference: string, encoding = 'utf-8'): string {
  if (UNICODE.test(encoding)) return reference;
  return reference.replace(
    QUERY,
    (_, start: string, query: string) =>
      start + percentEncodeAfterEncoding(encoding, query.replace(/[\t\n\r]| +$/g, ''), ESCAPED),
  );
}

/** Escapes the queries of a page's links and images in place, so that all who resolve them agree. */
export function encodeQueries(page: ParsedPage, encoding = 'utf-8'): void {
  if (UNICODE.test(encoding)) return;
  for (const { attribs } of page.elements)
    for (const name of ['href', 'src'])
      if (attribs[name]?.includes('?')) attribs[name] = withEncodedQuery(attribs[name], encoding);
}
