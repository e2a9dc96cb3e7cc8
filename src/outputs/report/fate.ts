import { SitemillError } from '../../errors.js';
import { nameOf } from '../export/pages.js';
import { checkedRows } from '../export/rows.js';
import { parseTypedUrl } from '../../options/parse.js';
import { pageUrl } from '../../url.js';
import type { ManifestRow } from '../../store/manifest.js';

const MAX_SIMILAR = 5;
const MAX_HOPS = 20;

/** A URL that has no row in the manifest. */
interface Absence {
  readonly url: string;
  readonly status: 'absent';
  readonly detail: string;
  /** Rows that differ only in scheme, www, case, query or ending. */
  readonly similar: readonly string[];
}

/** What became of one URL: its row and the rows that it redirects through, or why it has none. */
export type Fate = (ManifestRow & { readonly redirects: readonly ManifestRow[] }) | Absence;

/** @param typed a URL as a person types it, or the path of a converted file. */
export async function fateOf(root: string, typed: string): Promise<Fate> {
  const names = namesFor(typed);
  const row = await findRow(root, names);
  if (!row) return explainAbsence(root, names[1] ?? typed, names.slice(1));
  const journey = [row];
  for (let to = row.redirect_to; to && journey.length < MAX_HOPS; to = journey.at(-1)!.redirect_to) {
    const next = journey.some(({ url }) => url === to) ? undefined : await findRow(root, [to]);
    if (!next) break;
    journey.push(next);
  }
  return { ...row, redirects: journey.slice(1) };
}

/** The text as a path, and then the URLs that it may mean. */
function namesFor(typed: string): string[] {
  const path = typed.trim().replaceAll('\\', '/').replace(/^\.\//, '');
  try {
    const url = pageUrl(parseTypedUrl(typed).href)!;
    return typed.includes('://') ? [path, url] : [path, url, url.replace(/^https:/, 'http:')];
  } catch (error) {
    if (error instanceof SitemillError) return [path];
    throw error;
  }
}

/** The row for the earliest of `names` that has one. */
async function findRow(root: string, names: readonly string[]): Promise<ManifestRow | undefined> {
  const found: ManifestRow[] = [];
  for await (const row of checkedRows(root)) {
    const index = names.findIndex((name) => name === row.url || name === row.path || name === row.file);
    if (index === 0) return row;
    if (index > 0) found[index] ??= row;
  }
  return found.find(Boolean);
}

async function explainAbsence(root: string, url: string, meanings: readonly string[]): Promise<Absence> {
  const origins = meanings.map((meaning) => new URL(meaning).origin);
  const wanted = roughly(url);
  const similar: string[] = [];
  const met = { origin: false, crawl: false, limit: false };
  for await (const row of checkedRows(root)) {
    if (similar.length < MAX_SIMILAR && roughly(nameOf(row)) === wanted) similar.push(nameOf(row));
    met.origin ||= origins.some((origin) => row.url?.startsWith(`${origin}/`));
    met.crawl ||= row.depth !== undefined;
    met.limit ||= row.reason === 'max-pages' || row.reason === 'max-depth';
  }
  return { url, status: 'absent', detail: causeOfAbsence(origins[0], met), similar };
}

function causeOfAbsence(origin: string | undefined, met: Record<'origin' | 'crawl' | 'limit', boolean>): string {
  if (!met.crawl) return 'it was not among the inputs of `convert`, whose files go by their path inside the input';
  if (!origin) return 'it is not a whole http or https URL';
  if (!met.origin) {
    return `it is on another origin, ${origin}, and links that leave the site are neither followed nor recorded; give it as a start URL to export it`;
  }
  const limit = met.limit ? ', and --max-pages or --max-depth left pages unvisited that may' : '';
  return `no sitemap that was read lists it and no page that was visited links to it${limit}; give it as a start URL to export it`;
}

function roughly(name: string): string {
  return name
    .toLowerCase()
    .replace(/^https?:\/\/(www\.)?|[?#].*/g, '')
    .replace(/(\/index)?\.html?$|\/$/, '');
}
