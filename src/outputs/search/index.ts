import PQueue from 'p-queue';
import { messageOf } from '../../errors.js';
import type { SearchOptions } from '../../options/export.js';
import { errorCodeOf, type Sql } from '../../store/sql.js';
import { withFragment } from '../export/sections.js';
import { evidenceIn, POOL, type Evidence } from './candidates.js';
import { excerptOf } from './excerpt.js';
import { discardIndexFile, openIndexFile, openTemporaryIndex } from './index-file.js';
import { parseQuery } from './query.js';
import { rank } from './rank.js';
import { update, type UpdateWatcher } from './update.js';

const DAMAGED = /^SQLITE_(CORRUPT|NOTADB)/;
const CANNOT_KEEP =
  /^(E(ROFS|ACCES|PERM|NOSPC|DQUOT|EXIST|NOTDIR|BUSY|NOENT)|SQLITE_(READONLY|CANTOPEN|FULL|IOERR|BUSY|PERM))/;

/** A section that answers a query. What is unknown is null. */
export interface SearchResult {
  /** The page, with the section's anchor. For a converted file, its path takes the place of the URL. */
  readonly url: string;
  readonly title: string | null;
  readonly headings: readonly string[];
  /** The section's Markdown, with links as plain text. Of a very long section, the piece that matched. */
  readonly text: string;
  readonly excerpt: string;
  /** Which piece that is, from 1. */
  readonly part: number;
  readonly kind: string | null;
  readonly grade: string | null;
  /** The folder of the export. */
  readonly export: string;
}

export interface Found {
  readonly results: SearchResult[];
  /** How many sections were ranked, which is at most `POOL`. */
  readonly total: number;
  readonly warnings: readonly string[];
}

type Request = Partial<SearchOptions> & UpdateWatcher & { readonly limit: number };

/** Searches exports, each through an index that it first brings up to date. */
export class Searcher {
  /** The indexes of exports that cannot keep their own. */
  private readonly temporary = new Map<string, Sql>();
  // SQLite waits for a lock without yielding, so two searches of one process must not meet.
  private readonly queue = new PQueue({ concurrency: 1 });

  search(roots: readonly string[], typed: string, request: Request): Promise<Found> {
    return this.queue.add(async () => {
      const { limit, offset = 0 } = request;
      const query = parseQuery(typed);
      const warnings: string[] = [];
      const sources: { root: string; evidence: Evidence }[] = [];
      for (const root of roots) {
        const evidence = await this.withIndex(root, warnings, async (sql) => {
          const { unread } = await update(sql, root, request);
          if (unread > 0)
            warnings.push(`Page files of ${root} that could not be read, and were not searched: ${unread}`);
          return sql.transaction(() => evidenceIn(sql, query, request));
        });
        sources.push({ root, evidence });
      }
      for (const option of sources[0]?.evidence.unmatched ?? [])
        if (sources.every(({ evidence }) => evidence.unmatched.includes(option)))
          warnings.push(`${option} matched no page.`);
      const ranked = rank(sources, query).slice(0, POOL);
      const results = ranked.slice(offset, offset + limit).map(({ source, candidate }) => {
        const { page, fragment, headings, text, part } = candidate;
        const { title = null, kind = null, grade = null } = page;
        const url = page.path === undefined ? withFragment(page.url!, fragment) : page.path + fragment;
        return { url, title, headings, text, excerpt: excerptOf(text, query), part, kind, grade, export: source.root };
      });
      return { results, total: ranked.length, warnings };
    });
  }

  async close(): Promise<void> {
    await this.queue.onIdle();
    for (const sql of this.temporary.values()) sql.close();
  }

  private async withIndex<T>(root: string, warnings: string[], work: (sql: Sql) => Promise<T>): Promise<T> {
    if (!this.temporary.has(root)) {
      try {
        return await withIndexFile(root, work).catch((error: unknown) => {
          if (!DAMAGED.test(errorCodeOf(error))) throw error;
          discardIndexFile(root);
          return withIndexFile(root, work);
        });
      } catch (error) {
        if (!CANNOT_KEEP.test(errorCodeOf(error))) throw error;
        warnings.push(`The index cannot be kept in ${root} (${messageOf(error)}), so a temporary one was built.`);
        this.temporary.set(root, openTemporaryIndex());
      }
    }
    return work(this.temporary.get(root)!);
  }
}

async function withIndexFile<T>(root: string, work: (sql: Sql) => Promise<T>): Promise<T> {
  const sql = openIndexFile(root);
  try {
    return await work(sql);
  } finally {
    sql.close();
  }
}
