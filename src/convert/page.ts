import type { ContentRules, SourceInfo } from '../model.js';
import { finishDraft, keepAll, type Draft } from './draft.js';
import { extractionOf, readMetadata, select, type Extraction } from './extract/index.js';
import { elementsMatching } from './extract/selectors.js';
import { descend, type Step } from './fallbacks.js';
import { parseLeniently } from './html/cheerio.js';
import { indexPage, type ParsedPage } from './html/parse.js';
import { inspectPage } from './inspect/index.js';
import type { ConversionJob, ConversionResult } from './job.js';
import { parsePage } from './parse-page.js';
import { paragraphsOf } from './plain-text.js';

function plainTextOf({ document }: ParsedPage, { remove = [] }: ContentRules): Extraction {
  return keepAll(paragraphsOf(document, new Set(remove.flatMap((selector) => elementsMatching(document, selector)))));
}

/** Converts a page's main content or, failing that, the whole page, or its plain text. */
export function convertPage(html: string, source: SourceInfo, job: ConversionJob, deadline: number): ConversionResult {
  const { resource, rules, frames } = job;
  let page: ParsedPage | undefined;
  let known: Pick<Draft, 'inspection' | 'metadata'> | undefined;
  const step = (name: Step['name'], extract: (page: ParsedPage) => Extraction): Step => ({
    name,
    run(attempts) {
      // The last step has no page only if parsing was what failed, so it takes another parser.
      page ??=
        name === 'plain-text'
          ? indexPage(parseLeniently(html), resource.url)
          : parsePage({ ...resource, html, frames });
      known ??= { inspection: inspectPage(page.document, resource.url, resource), metadata: readMetadata(page) };
      return finishDraft({ source, ...known, extraction: extract(page) }, job, attempts);
    },
  });
  const steps = [
    step('main-content', (page) => extractionOf(select(page, rules))),
    step('whole-page', (page) => extractionOf(select(page, { remove: rules.remove, wholePage: true }))),
    step('plain-text', (page) => plainTextOf(page, rules)),
  ].slice(rules.wholePage && !rules.selector ? 1 : 0);
  return descend({ steps, size: html.length, deadline, inspection: () => known!.inspection });
}
