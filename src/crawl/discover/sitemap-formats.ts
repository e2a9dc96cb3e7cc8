import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { decodeBuffer } from 'encoding-sniffer';
import { Parser } from 'htmlparser2';

export interface SitemapEntry {
  readonly loc: string;
  readonly lastmod?: string;
}

/** For each element that holds one entry, its children with the URL and with the date. */
const ENTRY_FIELDS: Record<string, { loc: string; lastmod: string }> = {
  url: { loc: 'loc', lastmod: 'lastmod' },
  sitemap: { loc: 'loc', lastmod: 'lastmod' },
  item: { loc: 'link', lastmod: 'pubdate' },
  entry: { loc: 'link', lastmod: 'updated' },
};
const ROOTS = ['urlset', 'sitemapindex', 'rss', 'feed', 'rdf'];

export interface Sitemap {
  readonly pages: SitemapEntry[];
  readonly children: SitemapEntry[];
  /** It stops before its closing tag. The entry in which it stops is left out. */
  readonly isCut?: boolean;
}

/** Reads a sitemap, an index, a list of URLs or a feed, gzipped or not. Throws with the cause for anything else. */
export async function parseSitemap(bytes: Buffer, maxBytes: number): Promise<Sitemap> {
  const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
  const plain = isGzip ? await unpack(bytes, maxBytes) : bytes;
  const text = decodeBuffer(plain, { defaultEncoding: 'utf-8' }).trim();
  if (text.startsWith('<')) return parseXml(text);
  const pages = (text.match(/^[ \t]*https?:\/\/.+/gim) ?? []).map((line) => ({ loc: line.trim() }));
  if (pages.length === 0) throw new Error('it lists no URLs');
  return { pages, children: [] };
}

async function unpack(bytes: Buffer, maxOutputLength: number): Promise<Buffer> {
  return promisify(gunzip)(bytes, { maxOutputLength }).catch((error: unknown) => {
    throw error instanceof RangeError
      ? new Error(`it unpacks past the limit of ${maxOutputLength / 2 ** 20} MB`)
      : error;
  });
}

function parseXml(xml: string): Sitemap {
  const sitemap: Sitemap = { pages: [], children: [] };
  const open: string[] = [];
  let root: string | undefined;
  let entry: { depth: number; name: string; fields: Record<string, string> } | undefined;
  const localName = (name: string): string => name.slice(name.indexOf(':') + 1).toLowerCase();

  const handlers: ConstructorParameters<typeof Parser>[0] = {
    onopentag(tag, { href, rel = 'alternate' }) {
      const name = localName(tag);
      root ??= name;
      open.push(name);
      if (!entry && Object.hasOwn(ENTRY_FIELDS, name)) entry = { depth: open.length, name, fields: {} };
      else if (entry?.name === 'entry' && name === 'link' && href && rel === 'alternate') entry.fields.link ??= href;
    },
    ontext(text) {
      // Only the entry's own children count: an image's <loc> lies deeper.
      if (entry?.depth === open.length - 1) entry.fields[open.at(-1)!] = (entry.fields[open.at(-1)!] ?? '') + text;
    },
    onclosetag() {
      if (entry?.depth === open.length) {
        const names = ENTRY_FIELDS[entry.name]!;
        const loc = entry.fields[names.loc]?.trim();
        const list = entry.name === 'sitemap' ? sitemap.children : sitemap.pages;
        if (loc) list.push({ loc, lastmod: entry.fields[names.lastmod]?.trim() });
        entry = undefined;
      }
      open.pop();
    },
  };
  // `end` would close what is open, and so pass half a URL off as a whole one.
  new Parser(handlers, { xmlMode: true }).write(xml);
  if (!ROOTS.includes(root ?? '')) throw new Error(`it is not a sitemap or a feed, but starts with <${root}>`);
  return { ...sitemap, isCut: open.length > 0 };
}
