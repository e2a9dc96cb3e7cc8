import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { ManifestRow } from '../../store/manifest.js';
import { openScratch } from '../export/scratch.js';
import { isPage } from '../export/pages.js';
import { locationOf, type SiteLocation } from '../export/location.js';
import { number } from './wording.js';

const MAX_SITES = 50;
const MAX_SUBFOLDERS = 20;
const MAX_DEPTH = 8;
/** A folder with this share of its site's URLs is broken down further. */
const LARGE_SHARE = 1 / 3;

const SCHEMA =
  'CREATE TABLE urls (site TEXT, path TEXT, pages REAL, bytes REAL); CREATE INDEX paths ON urls (site, path)';
const SUMS = 'count(*) urls, round(total(pages)) pages, round(total(bytes)) bytes';
const SUBFOLDERS = `
  SELECT ?2 || substr(rest, 1, instr(rest, '/')) folder, ${SUMS}
  FROM (SELECT *, substr(path, length(?2) + 1) rest FROM urls WHERE site = ?1 AND path >= ?2 AND path < ?2 || char(0x10ffff))
  WHERE instr(rest, '/') GROUP BY 1 HAVING urls > 1 ORDER BY urls DESC, folder LIMIT ${MAX_SUBFOLDERS}`;

export interface Share {
  readonly urls: number;
  readonly pages: number;
  /** Of Markdown. */
  readonly bytes: number;
}

/** A folder with all that lies below it. */
export interface FolderShare extends Share {
  readonly folder: string;
}

export interface SiteShare extends Share {
  /** The host, or nothing for converted files. */
  readonly site: string;
  /** The largest first, each followed by its own if it is large. */
  readonly folders: readonly FolderShare[];
}

/** Sums URLs up by site and folder, in level memory. */
class Breakdown {
  private readonly sql = openScratch(SCHEMA);

  /** @param pages 1 for a page, and its chance of being one for a URL that was not visited. */
  add({ host, folders }: SiteLocation, bytes: number, pages = 1): void {
    this.sql.run('INSERT INTO urls VALUES (?, ?, ?, ?)', host, ['', ...folders, ''].join('/'), pages, bytes);
  }

  /** A page whose file is missing has no size. */
  addRow(row: ManifestRow, root: string): void {
    if (isPage(row)) this.add(locationOf(row), statSync(join(root, row.file), { throwIfNoEntry: false })?.size ?? 0);
  }

  get sites(): SiteShare[] {
    const source = `SELECT site, ${SUMS} FROM urls GROUP BY site ORDER BY urls DESC, site LIMIT ${MAX_SITES}`;
    return this.sql
      .rows<Share & { site: string }>(source)
      .map((site) => ({ ...site, folders: this.foldersIn(site, '/', 0) }));
  }

  close(): void {
    this.sql.close();
  }

  private foldersIn(site: Share & { site: string }, parent: string, depth: number): FolderShare[] {
    return this.sql.rows<FolderShare>(SUBFOLDERS, site.site, parent).flatMap((row) => {
      const isLarge = row.urls >= site.urls * LARGE_SHARE && depth < MAX_DEPTH;
      const below = isLarge ? this.foldersIn(site, row.folder, depth + 1) : [];
      // A folder that only holds another says nothing.
      return below[0]?.urls === row.urls ? below : [{ ...row }, ...below];
    });
  }
}

/** Runs `fill`, and gives the sums of what it added. */
export async function breakDown(fill: (breakdown: Breakdown) => void | Promise<void>): Promise<SiteShare[]> {
  const breakdown = new Breakdown();
  try {
    await fill(breakdown);
    return breakdown.sites;
  } finally {
    breakdown.close();
  }
}

/** The rows of a table: each site, and then its folders with how many listed folders each lies in. */
export function breakdownRows(sites: readonly SiteShare[]): (Share & { name: string; level: number })[] {
  return sites.flatMap(({ site, folders, ...share }) => [
    { ...share, name: site || 'Converted files', level: 0 },
    ...folders.map((row) => ({
      ...row,
      name: row.folder,
      level: folders.filter(({ folder }) => row.folder.startsWith(folder)).length,
    })),
  ]);
}

export function size(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1) / 0.9995) / 3), 3);
  const value = bytes / 1000 ** power;
  return `${number(Number(value.toFixed(value < 10 ? 1 : 0)))} ${['B', 'kB', 'MB', 'GB'][power]}`;
}
