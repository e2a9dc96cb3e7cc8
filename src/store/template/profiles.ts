import { NO_TEMPLATE, type Quote, type TemplateProfile } from '../../template.js';
import type { Sql } from '../sql.js';
import type { PilotRow } from './imprints.js';

const SCHEMA = 'CREATE TABLE IF NOT EXISTS profiles (site TEXT PRIMARY KEY, learned TEXT NOT NULL)';

/** A site's profile, and where it came from. */
export interface Learned {
  readonly profile: TemplateProfile;
  readonly pilot: readonly PilotRow[];
  /** The run that chose the pilot. */
  readonly run: number;
  /** The converter that learned it. */
  readonly build: string;
  /** A few pages that together show all that the site's pages have in common, each with its part of that. */
  readonly showings: readonly { readonly key: string; readonly quoted: readonly number[] }[];
  /** Absent until those pages have been quoted. */
  readonly quotes?: readonly Quote[];
}

export class Profiles {
  private readonly known = new Map<string, TemplateProfile>();

  constructor(private readonly sql: Sql) {
    sql.db.exec(SCHEMA);
  }

  of(site: string): TemplateProfile {
    if (!this.known.has(site)) this.known.set(site, this.learnedOf(site)?.profile ?? NO_TEMPLATE);
    return this.known.get(site)!;
  }

  learnedOf(site: string): Learned | undefined {
    const learned = this.sql.value<string>('SELECT learned FROM profiles WHERE site = ?', site);
    return learned === undefined ? undefined : (JSON.parse(learned) as Learned);
  }

  put(site: string, learned: Learned): void {
    this.sql.run('INSERT OR REPLACE INTO profiles VALUES (?, ?)', site, JSON.stringify(learned));
    this.known.set(site, learned.profile);
  }
}
