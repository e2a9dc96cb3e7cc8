import type { Store } from '../../store/index.js';
import { Chains } from './chains.js';
import { Corpus } from './corpus.js';
import { Families } from './families.js';
import { NotFound } from './not-found.js';
import { Probes } from './probes.js';

/** What a run has learned of a site's URLs. Each run learns it afresh and in the same order, so a recrawl ends as a first crawl would. */
export class UrlProfile {
  readonly families: Families;
  readonly probes: Probes;
  readonly chains: Chains;
  readonly corpus: Corpus;
  readonly notFound: NotFound;

  constructor({ sql, records }: Store) {
    this.families = new Families(sql);
    this.probes = new Probes(sql);
    this.chains = new Chains(sql);
    this.notFound = new NotFound(records);
    this.corpus = new Corpus(sql, (url) => records.get(url)?.page && records.body(url));
  }

  clear(): void {
    for (const part of [this.families, this.probes, this.chains, this.corpus]) part.clear();
  }
}
