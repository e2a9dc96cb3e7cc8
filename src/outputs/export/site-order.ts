import { setImmediate as breathe } from 'node:timers/promises';
import { bodyOfPageFile } from '../../store/page-file.js';
import type { Catalogue } from './catalogue.js';
import { nameLinkedBy, rewriteLinks } from './links.js';
import { readPageFile, type PageRow } from './pages.js';
import { locationOf } from './location.js';

/** A link that opens a line, a list item, a heading or a table row is an entry; one in a sentence is a reference. */
const ENTRY_START = /^(?:<tr><td><a href="|[\s>#|*_+\d.)\\-]*!?\[(?:\\.|[^\]\\])*)$/;
const MAY_LIST = /^(?:<tr><td><a |[^\p{L}[\n]{0,400}\[)/mu;
const MAX_ENTRY_LENGTH = 400;
const RANK_WIDTH = 5;
/** Below this, a chain of "next" links goes on in the order of its names. */
const MAX_LEVELS = 16;

/**
 * The export's original pages as a reader meets them: a page follows the nearest table of contents that lists it.
 * Those that none lists come folder by folder.
 */
export async function* inSiteOrder(root: string, catalogue: Catalogue): AsyncGenerator<PageRow> {
  const { sql } = catalogue;
  // A rank is a path through the tables of contents, so sorting by it puts each page after the one that lists it.
  sql.db.exec('CREATE TABLE ranks (key TEXT UNIQUE, file TEXT UNIQUE)');
  let placed = 0;
  const place = (file: string, under: string): void => {
    const rank = under + placed.toString(36).padStart(RANK_WIDTH, '0');
    placed += sql.run('INSERT OR IGNORE INTO ranks VALUES (?, ?)', rank, file);
  };
  let read = 0;
  for (const unlisted of catalogue.pages()) {
    if (!unlisted.duplicate_of) place(unlisted.file, '');
    while (read < placed) {
      const { key, file } = sql.row<{ key: string; file: string }>('SELECT * FROM ranks WHERE rowid = ?', ++read)!;
      if (key.length === MAX_LEVELS * RANK_WIDTH) continue;
      let under = key;
      for (const entry of entriesOf(catalogue.pageIn(file)!, root, catalogue)) {
        const rank = sql.value<string>('SELECT key FROM ranks WHERE file = ?', entry);
        if (rank === undefined) place(entry, under);
        // A book lists its parts and chapters, and a part its chapters and their sections: these follow the chapter.
        else if (rank > under && parentOf(rank) === parentOf(key)) under = rank;
      }
      await breathe();
    }
  }
  for (const { file } of sql.scan<{ key: string; file: string }>('SELECT * FROM ranks WHERE key > ?'))
    yield catalogue.pageIn(file)!;
}

function parentOf(rank: string): string {
  return rank.slice(0, -RANK_WIDTH);
}

/** The files of the pages that `page` lists, in its own folder or below. */
function entriesOf(page: PageRow, root: string, catalogue: Catalogue): string[] {
  const names = new Set<string | undefined>();
  const body = bodyOfPageFile(readPageFile(root, page));
  // Parsing is needed only to tell links from code, and most pages list nothing at all.
  if (!MAY_LIST.test(body)) return [];
  rewriteLinks(body, (target, before) => {
    if (before.length <= MAX_ENTRY_LENGTH && ENTRY_START.test(before)) names.add(nameLinkedBy(target, page));
    return undefined;
  });
  const { folders } = locationOf(page);
  return [...names].flatMap((name) => {
    const listed = catalogue.pageIn(catalogue.fileNamed(name) ?? '');
    const original = listed?.duplicate_of ? catalogue.pageIn(`pages/${listed.duplicate_of}`) : listed;
    const below = original && locationOf(original).folders;
    return below && folders.every((folder, index) => folder === below[index]) ? original.file : [];
  });
}
