import { urlOf } from '../link.js';
import type { Store } from '../store/index.js';
import type { PageRecord } from '../store/record.js';
import { unpackSource } from '../visit/source-format.js';
import type { CrawledPage, StoredSource } from './types.js';

/** A stored page as a program gets it. Its source is unpacked only for a program that asks. */
export function crawledPageOf(record: PageRecord, store: Store): CrawledPage {
  const { key, page } = record;
  const packed = store.records.source(key);
  const readSource = async (): Promise<StoredSource | undefined> => {
    if (!packed) return undefined;
    const { bytes, headers, browser } = await unpackSource(packed);
    const rendered = browser?.result.kind === 'rendered' ? Buffer.from(browser.result.bytes).toString() : undefined;
    return { bytes, contentType: headers['content-type'], renderedHtml: rendered };
  };
  const data = {
    ...store.rowOf(record),
    metadata: page!.metadata,
    links: [...new Set(store.records.links(key).map(urlOf))],
    markdown: store.records.body(key),
  };
  // Not enumerable, so that the page can still be cloned and posted to a thread.
  return Object.defineProperty(data, 'readSource', { value: readSource }) as unknown as CrawledPage;
}
