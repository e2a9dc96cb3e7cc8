import { setImmediate as breathe } from 'node:timers/promises';
import { SitemillError } from '../../errors.js';
import { nameOf, originalPages, readPageFile, type PageRow } from '../export/pages.js';
import { openScratch } from '../export/scratch.js';
import { sectionUrl } from '../export/sections.js';
import type { Sql } from '../../store/sql.js';
import { bodyOfPageFile } from '../../store/page-file.js';
import { wordsOf } from '../../convert/text/words.js';
import { passagesOf } from './passages.js';

const MAX_TERMS = 32;
const EXCERPT_LENGTH = 400;
const EXCERPT_LEAD = 100;
const LINK = /!?\[((?:\\.|[^[\]\\]){0,500})\]\((?:\\.|[^\\)]){0,2000}\)/g;

// The index gets the words apart, and one for each character of scripts without spaces, so a phrase finds any run of them.
const SCHEMA = `
  CREATE TABLE passages (url TEXT, title TEXT, section TEXT, part INTEGER, grade TEXT, text TEXT);
  CREATE VIRTUAL TABLE words USING fts5(title, section, text, content = '',
    tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'")`;

const BEST_FIRST = `
  SELECT passages.* FROM (
    SELECT rowid, bm25(words, 2, 5, 1) AS score FROM words WHERE words MATCH ? ORDER BY score, rowid LIMIT ? OFFSET ?
  ) AS found JOIN passages ON passages.rowid = found.rowid ORDER BY score, found.rowid`;

export interface Hit {
  readonly url: string;
  readonly title?: string;
  readonly section: string;
  readonly part: number;
  readonly grade?: string;
  readonly text: string;
}

/** Full-text search over the sections of one export. It lives in a temporary file, so the export is only read. */
export class SearchIndex {
  /** Pages whose files could not be read. */
  unread = 0;
  private readonly sql: Sql = openScratch(SCHEMA);

  static async of(root: string): Promise<SearchIndex> {
    const index = new SearchIndex();
    for await (const row of originalPages(root)) {
      index.add(root, row);
      await breathe();
    }
    return index;
  }

  /** Passages with every term, or failing that with any. Quotes keep a phrase together; nothing else is syntax. */
  search(query: string, limit: number, offset: number): { total: number; isExact: boolean; hits: Hit[] } {
    const terms = (query.match(/"[^"]+"|[^\s"，、。]+/g) ?? [])
      .map(wordsIn)
      .filter((words) => words.length > 0)
      .slice(0, MAX_TERMS);
    const everyTerm = terms.map(phrase).join(' AND ');
    const exact = this.count(everyTerm);
    const loose = terms.flatMap(neighbours).slice(0, MAX_TERMS);
    const match = exact > 0 ? everyTerm : loose.map(phrase).join(' OR ');
    const total = exact || this.count(match);
    const found = total > 0 ? this.sql.rows<Hit>(BEST_FIRST, match, limit, offset) : [];
    const hits = found.map((hit) => ({ ...hit, text: excerptOf(hit.text, [...terms, ...loose]) }));
    return { total, isExact: exact > 0, hits };
  }

  close(): void {
    this.sql.close();
  }

  private count(match: string): number {
    return match ? this.sql.value<number>('SELECT count(*) FROM words WHERE words MATCH ?', match)! : 0;
  }

  private add(root: string, row: PageRow): void {
    let markdown: string;
    try {
      markdown = bodyOfPageFile(readPageFile(root, row));
    } catch (error) {
      if (!(error instanceof SitemillError)) throw error;
      return void this.unread++;
    }
    for (const { section, text, part } of passagesOf(markdown, row.headings)) {
      const url = row.path === undefined ? sectionUrl(nameOf(row), section) : row.path;
      const [trail, shown] = [section.headings.join(' > '), text.replace(LINK, '$1')];
      this.sql.run(
        'INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?)',
        url,
        row.title,
        trail,
        part,
        row.quality?.grade,
        shown,
      );
      const columns = [row.title ?? '', trail, shown].map((column) => wordsIn(column).join(' '));
      this.sql.run('INSERT INTO words (rowid, title, section, text) VALUES (last_insert_rowid(), ?, ?, ?)', ...columns);
    }
  }
}

/** Korean has spaces, but joins its particles to the word, so its syllables stand apart too. */
function wordsIn(text: string): string[] {
  return wordsOf(text.normalize('NFKC').replace(/\p{sc=Hangul}/gu, ' $& '));
}

function phrase(words: readonly string[]): string {
  return `"${words.join(' ')}"`;
}

/** Each pair of neighbouring words. In a question written without spaces, these stand in for its terms. */
function neighbours(words: readonly string[]): string[][] {
  return words.length < 2 ? [[...words]] : words.slice(1).map((word, index) => [words[index]!, word]);
}

/** The text around the earliest of `terms` that it holds. */
function excerptOf(text: string, terms: readonly (readonly string[])[]): string {
  const places = terms.map((words) => text.search(new RegExp(words.join('[^\\p{L}\\p{N}]{0,4}'), 'iu')));
  const start = Math.max(0, (places.find((place) => place >= 0) ?? 0) - EXCERPT_LEAD);
  const excerpt = text.slice(start, start + EXCERPT_LENGTH).replace(/\p{Cs}/gu, '');
  return `${start > 0 ? '…' : ''}${excerpt}${start + EXCERPT_LENGTH < text.length ? '…' : ''}`;
}
