import { load } from 'cheerio';
import type { Document } from 'domhandler';

/** Parses as a browser does, bad markup included. */
export function parseHtml(html: string): Document {
  return load(html).root()[0] as Document;
}
