import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { parseSitemap } from '../../../src/crawl/discover/sitemap-formats.js';

const PAGE = 'https://example.com/é?a=1&b=2';
const XML = `<?xml version="1.0"?>\n<urlset><url>\n<image:image><image:loc>https://example.com/i.png</image:loc></image:image>
  <loc>\n https://example.com/é?a=1&#38;b=2 </loc></url></urlset>`;

test.each([
  ['XML', Buffer.from(XML)],
  ['gzip', gzipSync(XML)],
  ['UTF-16', Buffer.from(`\ufeff${XML}`, 'utf16le')],
  [
    'XML with prefixes and a bare ampersand',
    Buffer.from(`\ufeff <s:urlset><s:url><s:loc>${PAGE}</s:loc></s:url></s:urlset>`),
  ],
  ['text', Buffer.from(`# pages\r\n${PAGE} \r\n\r\n`)],
  [
    'RSS',
    Buffer.from(
      `<rss><channel><link>https://example.com/</link><item><link><![CDATA[${PAGE}]]></link></item></channel></rss>`,
    ),
  ],
  [
    'Atom',
    Buffer.from(
      `<feed><entry><link rel="edit" href="/edit"/><link href="${PAGE.replace('&', '&amp;')}"/></entry></feed>`,
    ),
  ],
])('%s', async (_name, bytes) => {
  expect((await parseSitemap(bytes, 1e6)).pages.map(({ loc }) => loc)).toEqual([PAGE]);
});

test('a page in place of a sitemap is refused with the cause', async () => {
  await expect(parseSitemap(Buffer.from('<html><p>Hello'), 1e6)).rejects.toThrow('starts with <html>');
});
