import { FrontPage } from '../export/front-page.js';
import { linkTarget, markdownText, shortened } from '../export/markdown-text.js';
import { nameOf, type PageRow } from '../export/pages.js';
import { isIndex, locationOf, sortKeyOf } from '../export/location.js';
import { openScratch } from '../export/scratch.js';

const MAX_TEXT_LENGTH = 300;
const MAX_NAMED_SITES = 5;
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
  private readonly fronts = new Map<string, FrontPage>();

  add(row: PageRow): void {
    const location = locationOf(row);
    const { host, folders } = location;
    if (!this.fronts.has(host)) this.fronts.set(host, new FrontPage());
    this.fronts.get(host)!.consider(row);
    const parent = isIndex(location) && folders.length > 0 ? pathOf(folders.slice(0, -1)) : null;
    const values = [host, pathOf(folders), parent, sortKeyOf(location), lineFor(row)];
    this.sql.run('INSERT INTO entries VALUES (?, ?, ?, ?, ?)', ...values);
  }

  /** One site has a section for each folder, and several have one each. */
  *lines(): Generator<string> {
    const hasSeveral = this.fronts.size > 1;
    yield hasSeveral
      ? openingFor([...this.fronts.keys()].sort())
      : ([...this.fronts.values()][0] ?? new FrontPage()).opening;
    let current: string | undefined;
    const entries = this.sql.iterate<{ host: string; section: string; line: string }>(IN_SECTIONS);
    for (const { host, section, line } of entries) {
      const key = hasSeveral ? host : section;
      if (key !== current) yield `\n## ${markdownText(hasSeveral ? this.nameOfSite(host) : section)}\n\n`;
      current = key;
      yield line;
    }
  }

  close(): void {
    this.sql.close();
  }

  private nameOfSite(host: string): string {
    const title = shortened(this.fronts.get(host)!.title, MAX_TEXT_LENGTH);
    return host ? `${title} (${host})` : title;
  }
}

function openingFor(hosts: readonly string[]): string {
  const names = hosts.slice(0, MAX_NAMED_SITES).map((host) => markdownText(host || 'local files'));
  const title = new Intl.ListFormat('en-GB').format(hosts.length > names.length ? [...names, 'others'] : names);
  return `# ${title}\n\n> Markdown copies of pages from several sites, with a section for each\n`;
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
