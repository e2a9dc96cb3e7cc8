import { hash } from 'node:crypto';
import type { Sql } from '../../../store/sql.js';
import { nameOf, type PageRow } from '../pages.js';
import { locationOf } from '../location.js';

const MAX_NAME_BYTES = 80;
/** Leaves room, within Windows' 260 characters, for the name and the folder that the tree is in. */
const MAX_FOLDER_LENGTH = 100;
/** Forbidden on Windows, special in Obsidian's links, or invisible. */
const UNSAFE = /[<>:"/\\|?*#^[\]%&\s\p{C}]+/gu;
const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³])(?=\.|$)/i;
const PAGE_EXTENSION = /\.(x?html?|md|markdown)$/i;

/** Gives each page a readable path that no other has, even where case and Unicode form are ignored. */
export class TreeNames {
  constructor(
    private readonly sql: Sql,
    private readonly namesHosts: boolean,
  ) {
    sql.db.exec(`
      CREATE TABLE taken (folded TEXT PRIMARY KEY, path TEXT, digest TEXT) WITHOUT ROWID;
      CREATE TABLE paths (file TEXT PRIMARY KEY, path TEXT) WITHOUT ROWID`);
    this.folder('', 'assets');
  }

  /** False when the page shares the path of a copy of itself, as `/` and `/index.html` do. */
  assign(page: PageRow): boolean {
    const { host, folders, name, query } = locationOf(page);
    const folder = (this.namesHosts && host ? [host, ...folders] : folders).reduce(
      (above, next) => this.folder(above, next),
      '',
    );
    const stem = folder + safeName([name.replace(PAGE_EXTENSION, '') || 'index', query].filter(Boolean).join('-'));
    const digest = page.content_digest ?? page.file;
    const holder = this.holderOf(`${stem}.md`);
    const isShared = holder?.digest === digest;
    let path = isShared ? holder.path : `${stem}.md`;
    while (!isShared && this.holderOf(path)) path = `${stem}-${shortHash(nameOf(page) + path)}.md`;
    this.sql.run('INSERT OR IGNORE INTO taken VALUES (?, ?, ?)', folded(path), path, digest);
    this.sql.run('INSERT OR IGNORE INTO paths VALUES (?, ?)', page.file, path);
    return !isShared;
  }

  /** The tree's path for a file of the export. */
  pathOf(file: string | undefined): string | undefined {
    return this.sql.value<string>('SELECT path FROM paths WHERE file = ?', file);
  }

  /** Folders that differ only in case are one, spelled as the first was. */
  private folder(above: string, name: string): string {
    // Only files end in .md, so no folder can collide with one.
    const path = `${above}${safeName(name).replace(/\.(md)$/i, '-$1')}/`;
    if (path.length > MAX_FOLDER_LENGTH) return above;
    this.sql.run('INSERT OR IGNORE INTO taken VALUES (?, ?, NULL)', folded(path), path);
    return this.holderOf(path)!.path;
  }

  private holderOf(path: string): { path: string; digest: string } | undefined {
    return this.sql.row('SELECT path, digest FROM taken WHERE folded = ?', folded(path));
  }
}

function safeName(name: string): string {
  const plain = name
    .normalize('NFC')
    .replace(UNSAFE, '-')
    .replace(/^\.+|\.+$/g, '_')
    .replace(DEVICE, '$&_');
  if (Buffer.byteLength(plain) <= MAX_NAME_BYTES) return plain;
  const start = Buffer.from(plain).toString('utf8', 0, MAX_NAME_BYTES - 9);
  return `${start.replace(/\ufffd+$/, '')}-${shortHash(name)}`;
}

function folded(path: string): string {
  return path.normalize('NFD').toLowerCase().toUpperCase().normalize('NFD');
}

function shortHash(text: string): string {
  return hash('sha256', text).slice(0, 8);
}
