import { setMaxListeners } from 'node:events';
import type { Access } from './fetch/access.js';
import { HttpClient } from './fetch/client.js';
import type { SavedCookie } from './fetch/cookie-file.js';
import type { PageOptions } from '../options/schema.js';
import { pageUrl } from '../url.js';
import { Politeness } from './politeness.js';
import type { Outcome } from './types.js';
import { LocalVisitor, type VisitorSettings } from './visitor.js';

export type PageOutcome = Exclude<Outcome, { kind: 'unchanged' | 'known' }>;

/** Reads single URLs outside a crawl, under the same robots.txt, pace and address guard. */
export class PageReader {
  private readonly closing = new AbortController();
  private readonly client: HttpClient;
  readonly politeness: Politeness;
  private readonly visitor: LocalVisitor;

  /** When `isolated`, each read has a cookie jar and a browser context of its own. */
  constructor(
    options: PageOptions,
    private readonly access: Access,
    private readonly settings: Pick<VisitorSettings, 'assetFolder' | 'isolated'> = {},
  ) {
    setMaxListeners(0, this.closing.signal);
    this.client = new HttpClient(access);
    this.politeness = new Politeness(this.client, options, this.closing.signal);
    this.visitor = new LocalVisitor({ options, access, client: this.client, ...settings });
  }

  /** @param cookies for this read alone, on top of the access's; only an isolated reader takes them. */
  async read(url: URL, signal = this.closing.signal, cookies: readonly SavedCookie[] = []): Promise<PageOutcome> {
    const client = this.settings.isolated
      ? new HttpClient({ ...this.access, cookies: [...this.access.cookies, ...cookies] }, this.client.routes)
      : this.client;
    const task = { url: pageUrl(url.href)!, purpose: 'start' } as const;
    // This gate remembers no earlier visit, so nothing comes back unchanged or known.
    return (await this.visitor.visit(task, this.politeness.gateForOnePage(signal), signal, client)) as PageOutcome;
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.visitor.close();
    await this.client.close();
  }
}
