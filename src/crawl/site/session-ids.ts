import type { CrawlOptions } from '../../options/schema.js';
import type { Records } from '../../store/records.js';
import type { SessionIds } from '../../visit/session-check.js';
import { optionsAt } from '../../options/sites.js';
import { hostOf } from '../frontier/hosts.js';

/** The names that each site of an export was found to use for session ids. Later runs start from them. */
export class LearnedSessionIds {
  private readonly ignored: Record<string, readonly string[] | undefined>;
  /** Looked into again by each run, which costs one request. */
  private readonly stable = new Map<string, readonly string[]>();

  constructor(
    private readonly records: Records,
    private readonly options: Pick<CrawlOptions, 'ignoreParam' | 'resetRules' | 'sites'>,
    private readonly isSignedIn: (url: string) => boolean,
  ) {
    this.ignored = (options.resetRules ? undefined : records.meta('sessionIds')) ?? {};
  }

  of(url: string): SessionIds {
    const site = hostOf(url);
    const ignored = [...(optionsAt(url, this.options).ignoreParam ?? []), ...(this.ignored[site] ?? [])];
    return { ignored, stable: this.stable.get(site) ?? [], isSignedIn: this.isSignedIn(url) };
  }

  learn(url: string, { ignored, stable }: SessionIds): void {
    const site = hostOf(url);
    this.ignored[site] = [...new Set([...(this.ignored[site] ?? []), ...ignored])];
    this.stable.set(site, [...(this.stable.get(site) ?? []), ...stable]);
    this.save();
  }

  save(): void {
    this.records.setMeta('sessionIds', this.ignored);
  }
}
