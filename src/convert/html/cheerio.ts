import { createRequire } from 'node:module';
import type * as Cheerio from 'cheerio/slim';
import type { Document, Element } from 'domhandler';

// Most pages need neither of these, and conversion cannot wait for an import.
function load(source: string | Document): Cheerio.CheerioAPI {
  return (createRequire(import.meta.url)('cheerio/slim') as typeof Cheerio).load(source);
}

/** The elements that a CSS selector matches, in document order. Throws for one that is not valid. */
export function matchesOf(source: string | Document, selector: string): Element[] {
  return load(source).root().find(selector).toArray();
}

/** Parses without a browser's repairs, for markup that defeats `parseHtml`. */
export function parseLeniently(html: string): Document {
  return load(html).root()[0]!;
}
