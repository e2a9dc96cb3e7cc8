import type { ContentRules, SourceInfo } from '../model.js';
import { dataImagesOf, finishDraft, keepAll, type Draft } from './draft.js';
import { readMetadata, type Extraction } from './extract/index.js';
import { elementsMatching } from './extract/selectors.js';
import { descend, type Step } from './fallbacks.js';
import { withFields } from './fields.js';
import { parseLeniently } from './html/cheerio.js';
import { indexPage, type ParsedPage } from './html/parse.js';
import { inspect, type Inspection } from './inspect/index.js';
import type { ConversionJob, ConversionResult } from './job.js';
import { extractByKind } from './kinds/index.js';
import { needsSheets, parsePage } from './parse-page.js';
import { paragraphsOf } from './plain-text.js';
import { extractInTemplate } from './template/index.js';
import { asHtml } from './xhtml.js';

function plainExtractionOf({ document }: ParsedPage, { remove = [] }: ContentRules): Extraction {
  return keepAll(paragraphsOf(document, new Set(remove.flatMap((selector) => elementsMatching(document, selector)))));
}

/** A frame from another origin is seldom admitted, and a page with no words may be bound for the browser instead. */
function needsFrames({ signals, hasWords }: Inspection, { triedFrames, resource }: ConversionJob): boolean {
  if (!triedFrames || !hasWords) return false;
  const isOwn = (src: string): boolean => new URL(src).origin === URL.parse(resource.url ?? '')?.origin;
  return signals.frames.some((src) => isOwn(src) && !triedFrames.includes(src));
}

function leftOutOf(page: ParsedPage, { dropped }: Extraction): string {
  const texts = dropped.filter(({ reason }) => reason !== 'hidden').map(({ text }) => text);
  return texts
    .concat(
      page.asides ?? [],
      page.all('img').map(({ attribs }) => attribs.alt ?? ''),
    )
    .join('\n');
}

/** Converts a page's main content or, failing that, the whole page, or its plain text. */
export function convertPage(
  html: string,
  source: SourceInfo,
  job: ConversionJob,
  deadline: number,
): Promise<ConversionResult> {
  const { resource, rules, frames, template } = job;
  let page: ParsedPage | undefined;
  let known: Pick<Draft, 'inspection' | 'metadata'> | undefined;
  const step = (name: Step['name'], extract: (page: ParsedPage) => Draft['extraction']): Step => ({
    name,
    async run(attempts, inTime) {
      // The last step has no page only if parsing was what failed, so it takes another parser.
      const parsed = (page ??= inTime(() =>
        name === 'plain-text'
          ? indexPage(parseLeniently(asHtml(html, resource)), resource.url)
          : parsePage({ ...resource, html, frames }),
      ));
      known ??= inTime(() => ({ inspection: inspect(parsed, resource, job.isSaved), metadata: readMetadata(parsed) }));
      const { links, signals } = known.inspection;
      if (needsSheets(parsed, resource))
        return { kind: 'empty', detail: 'Its style sheets have not been read', links, signals, needsSheets: true };
      if (needsFrames(known.inspection, job))
        return { kind: 'empty', detail: 'Its frames are not in place', links, signals, needsFrames: true };
      const extraction = inTime(() => extract(parsed));
      const embedded = job.savesImages ? await dataImagesOf(extraction.content) : undefined;
      const leftOut = signals.scripts.length > 0 && !job.isSaved ? leftOutOf(parsed, extraction) : undefined;
      const draft = { source, ...known, extraction, embedded, leftOut };
      return inTime(() => finishDraft(withFields(draft, parsed, rules), job, attempts));
    },
  });
  const extractUnder = (page: ParsedPage, chosen: ContentRules): Draft['extraction'] => {
    const { metadata, inspection } = known!;
    if (!template) return extractByKind(page, chosen, metadata);
    return extractInTemplate(page, chosen, metadata, template, { baseUrl: inspection.baseUrl });
  };
  const steps = [
    step('main-content', (page) => extractUnder(page, rules)),
    step('whole-page', (page) => extractUnder(page, { remove: rules.remove, wholePage: true })),
    step('plain-text', (page) => plainExtractionOf(page, rules)),
  ].slice(rules.wholePage && !rules.selector ? 1 : 0);
  return descend({ steps, size: html.length, deadline, inspection: () => known!.inspection });
}
