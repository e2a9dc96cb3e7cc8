import { FrontPage } from '../export/front-page.js';
import { linkTarget, markdownText, shortened } from '../export/markdown-text.js';
import { nameOf, type PageRow } from '../export/pages.js';
import { isIndex, placeOf, sortKeyOf } from '../export/place.js';
import { openScratch } from '../export/scratch.js';

const MAX_TEXT_LENGTH = 300;
const BRACKETS: Record<string, string> = { '\\[': '&#91;', '\\]': '&#93;' };

const SCHEMA = `
  CREATE TABLE entries (host TEXT, folder TEXT, parent TEXT, sort TEXT, line TEXT);
  CREATE INDEX folders ON entries (host, folder)`;

// On many sites every page is the index of a folder of its own. Such a page is listed in the folder above.
const IN_SECTIONS = `
  SELECT host, line, iif(parent IS NULL OR EXISTS (
      SELECT 1 FROM entries other WHERE other.host = entry.host AND other.rowid != entry.rowid
      AND other.folder >= entry.folder AND other.folder < entry.folder || char(0x10ffff)
    ), folder, parent) AS section
  FROM entries entry ORDER BY host, section, sort, rowid`;

/** The index of an export. It holds no time or count, so it changes only where the site's pages do. */
export class LlmsTxt {
  private readonly sql = openScratch(SCHEMA);
  private readonly front = new FrontPage();

  add(row: PageRow): void {
    this.front.consider(row);
    const place = placeOf(row);
    const { host, folders } = place;
    const parent = isIndex(place) && folders.length > 0 ? pathOf(folders.slice(0, -1)) : null;
    const values = [host, pathOf(folders), parent, sortKeyOf(place), lineFor(row)];
    this.sql.run('INSERT INTO entries VALUES (?, ?, ?, ?, ?)', ...values);
  }

  *lines(): Generator<string> {
    yield this.front.opening;
    const namesHosts = this.sql.value<number>('SELECT count(DISTINCT host) FROM entries')! > 1;
    let current: string | undefined;
    const entries = this.sql.iterate<{ host: string; section: string; line: string }>(IN_SECTIONS);
    for (const { host, section, line } of entries) {
      const heading = namesHosts ? host + section : section;
      if (heading !== current) yield `\n## ${markdownText((current = heading))}\n\n`;
      yield line;
    }
  }

  close(): void {
    this.sql.close();
  }
}

function pathOf(folders: readonly string[]): string {
  return ['', ...folders, ''].join('/');
}

function lineFor(row: PageRow): string {
  const text = (said = ''): string => markdownText(shortened(said, MAX_TEXT_LENGTH));
  const description = text(row.description);
  // The format's reference parser ends a title at the first bracket, escaped or not.
  const title = (text(row.title) || text(nameOf(row))).replace(/\\./g, (escape) => BRACKETS[escape] ?? escape);
  return `- [${title}](${linkTarget(row.file)})${description && `: ${description}`}\n`;
}
