import { ASSET_FOLDER } from '../store/index.js';
import type { ExportedRecord } from '../store/records.js';
import type { Session } from '../visit/session.js';
import type { Gate, NoPage, SourcedPage } from '../visit/types.js';
import type { CrawlState } from './state.js';

/** Makes an exported page again from its stored source. Only an image that the export lacks is requested, and only through a `gate`. */
export function fromSource(
  { key: url, page }: ExportedRecord,
  session: Session,
  { store, sessionIds, sheets }: CrawlState,
  gate?: Gate,
): Promise<SourcedPage | NoPage> {
  const storedImage = (image: string): string | undefined => {
    const name = page.imageAssets?.[image];
    return name && store.files.sizeOf(`assets/${name}`) > 0 ? name : undefined;
  };
  const task = { url, source: store.records.source(url)! };
  return session.visit(task, {
    gate,
    storedImage,
    storedSheet: (id) => sheets.rulesOf(id),
    ignoredParams: sessionIds.of(url).ignored,
    assetFolder: ASSET_FOLDER,
  });
}
