import { ASSET_FOLDER } from '../store/index.js';
import type { ExportedRecord } from '../store/records.js';
import { siteOf } from '../store/template/imprints.js';
import type { TemplateProfile } from '../template.js';
import type { VisitSettings } from '../visit/network.js';
import type { Session } from '../visit/session.js';
import type { SourceTask } from '../visit/tasks.js';
import type { Gate, NoPage, SourcedPage } from '../visit/types.js';
import type { CrawlState } from './state.js';

/** Makes an exported page again from its stored source. Only an image that the export lacks is requested, and only through a `gate`. */
export function fromSource(
  { key: url, page }: ExportedRecord,
  session: Session,
  state: CrawlState,
  gate?: Gate,
  template?: TemplateProfile,
  source = state.store.records.source(url)!,
): Promise<SourcedPage | NoPage> {
  const { store } = state;
  const storedImage = (image: string): string | undefined => {
    const name = page.imageAssets?.[image];
    return name && store.files.sizeOf(`assets/${name}`) > 0 ? name : undefined;
  };
  return remake({ url, source }, session, state, { gate, template, storedImage });
}

/** Makes a page from a source, under all that the crawl has learned unless `settings` names another profile. */
export function remake(
  task: SourceTask,
  session: Session,
  { store, sessionIds, sheets }: CrawlState,
  settings: Pick<VisitSettings, 'gate' | 'template' | 'storedImage'>,
): Promise<SourcedPage | NoPage> {
  return session.visit(task, {
    ...settings,
    template: settings.template ?? store.profiles.of(siteOf(task)),
    storedSheet: (id) => sheets.rulesOf(id),
    ignoredParams: sessionIds.of(task.url).ignored,
    assetFolder: ASSET_FOLDER,
  });
}
