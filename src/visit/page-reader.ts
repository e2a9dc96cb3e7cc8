import { setMaxListeners } from 'node:events';
import type { Access } from '../fetch/access.js';
import { HttpClient } from '../fetch/client.js';
import type { PageOptions } from '../options/schema.js';
import { pageUrl } from '../page-url.js';
import { Courtesy } from './courtesy.js';
import type { Outcome } from './types.js';
import { LocalVisitor } from './visitor.js';

export type PageOutcome = Exclude<Outcome, { kind: 'unchanged' | 'known' }>;

/** Reads single URLs outside a crawl, under the same robots.txt, pace and address guard. */
export class PageReader {
  private readonly closing = new AbortController();
  private readonly client: HttpClient;
  private readonly courtesy: Courtesy;
  private readonly visitor: LocalVisitor;

  constructor(options: PageOptions, access: Access, assetFolder?: string) {
    setMaxListeners(0, this.closing.signal);
    this.client = new HttpClient(access);
    this.courtesy = new Courtesy(this.client, options, this.closing.signal);
    this.visitor = new LocalVisitor({ options, access, client: this.client, assetFolder });
  }

  async read(url: URL, signal = this.closing.signal): Promise<PageOutcome> {
    const task = { url: pageUrl(url.href)!, purpose: 'start' } as const;
    // This gate remembers no earlier visit, so nothing comes back unchanged or known.
    return (await this.visitor.visit(task, this.courtesy.gateForOnePage(signal), signal)) as PageOutcome;
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.visitor.close();
    await this.client.close();
  }
}
