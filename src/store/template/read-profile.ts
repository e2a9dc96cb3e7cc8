import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SitemillError } from '../../errors.js';
import type { TemplateProfile } from '../../template.js';
import { Sql } from '../sql.js';
import type { Learned } from './profiles.js';

/** The profile that an export has for a URL's origin, or else its only one. It takes no lock, and changes nothing. */
export function readProfile(root: string, url: string): TemplateProfile {
  const path = join(root, '.state', 'state.db');
  if (!existsSync(path)) throw new SitemillError('usage', `${root} is not an export: it has no .state/state.db.`);
  const sql = new Sql(path);
  try {
    const hasTable = sql.value(`SELECT 1 FROM sqlite_master WHERE name = 'profiles'`);
    const rows = hasTable ? sql.rows<{ site: string; learned: string }>('SELECT * FROM profiles') : [];
    const row = rows.length === 1 ? rows[0] : rows.find(({ site }) => site === URL.parse(url)?.origin);
    if (row) return (JSON.parse(row.learned) as Learned).profile;
    throw new SitemillError('usage', `${root} has no profile of this page's site. A crawl of that site learns one.`);
  } finally {
    sql.close();
  }
}
