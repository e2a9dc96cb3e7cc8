import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Records } from '../../src/store/records.js';
import { Sql } from '../../src/store/sql.js';
import { unpackSource } from '../../src/visit/source-format.js';
import { pinnedSheets } from '../../src/visit/styles/pins.js';
import { CACHE, type Container, type Page } from '../quality/corpus.js';

/** Holds a crawl's export of each site, under the site's name. */
export const EXPORTS = process.env.EXPORTS_DIR ?? join(CACHE, 'exports');

interface Entry extends Partial<Container> {
  readonly name: string;
  readonly generator?: string;
  readonly software?: string;
}

const entriesIn = (path: string): Entry[] =>
  JSON.parse(readFileSync(new URL(`../../../shared/${path}`, import.meta.url), 'utf8')) as Entry[];

const stateOf = (name: string): string => join(EXPORTS, name, '.state/state.db');

export const savedSites = (): Entry[] =>
  ['sites/sites.json', 'cms/cms.json'].flatMap(entriesIn).filter(({ name }) => existsSync(stateOf(name)));

/** The HTML pages of a site's export, each as the copy that the crawl kept: the server's or the browser's. */
export async function savedPages({ name, generator, software, content, navigation = [] }: Entry): Promise<Page[]> {
  const sql = new Sql(stateOf(name));
  const records = new Records(sql);
  const rulesOf = (id: string): string | undefined => sql.value('SELECT json FROM sheet_rules WHERE id = ?', id);
  const pages: Page[] = [];
  for (const { key: url, page } of records.scan('exported')) {
    if (page.source.type !== 'text/html') continue;
    const { bytes, headers, browser, sheets: pins } = await unpackSource(records.source(url)!);
    const styles = { sheets: pinnedSheets(pins, rulesOf).likely() };
    const resource =
      browser?.wasKept && browser.result.kind === 'rendered'
        ? { url, bytes: browser.result.bytes, contentType: 'text/html; charset=utf-8', isRendered: true }
        : { url, bytes, styles, contentType: headers['content-type'] };
    const group = (generator ?? software!).split(' ')[0]!;
    const truth = { container: { content: content!, navigation } };
    pages.push({ set: name, id: url, url, type: page.kind!, group, truth, resource: () => resource });
  }
  sql.close();
  return pages;
}
