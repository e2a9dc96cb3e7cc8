import type { Document } from 'domhandler';
import { extractContent, readMetadata } from './extract/index.js';
import { detach } from './extract/prune.js';
import { select } from './extract/selectors.js';
import { parseLeniently } from './html/cheerio.js';
import { parseHtml } from './html/parse.js';
import { encodeQueries } from './html/queries.js';
import { inspectPage, type Inspection } from './inspect/index.js';
import type { ContentRules, Metadata, SourceInfo } from '../model.js';
import { finishDraft, keepAll } from './draft.js';
import { placeFrames } from './frames.js';
import type { ConversionJob, ConversionResult } from './job.js';
import { paragraphsOf } from './plain-text.js';
import { flattenShadowRoots } from './shadow-roots.js';
import { descend, type Step } from './fallbacks.js';

const SRCDOC = /\ssrcdoc\s*=/i;
const SHADOW_ROOT = /shadowrootmode/i;

/** Converts a page's main content or, failing that, the whole page, or its plain text. */
export function convertPage(html: string, source: SourceInfo, job: ConversionJob, deadline: number): ConversionResult {
  const { resource, rules, frames = [] } = job;
  let known: { inspection: Inspection; metadata: Metadata } | undefined;
  const read = (document: Document): NonNullable<typeof known> =>
    (known ??= {
      inspection: inspectPage(document, resource.url, resource),
      metadata: readMetadata(document, resource.url),
    });

  // Extraction and writing both change the tree, so each step parses its own.
  const extracting = (name: 'main-content' | 'whole-page', stepRules: ContentRules): Step => ({
    name,
    run(attempts) {
      const document = parseHtml(html);
      encodeQueries(document, resource.queryEncoding);
      if (SHADOW_ROOT.test(html)) flattenShadowRoots(document);
      if (frames.length > 0 || SRCDOC.test(html)) placeFrames(document, resource.url, frames);
      return finishDraft({ source, ...read(document), extraction: extractContent(document, stepRules) }, job, attempts);
    },
  });
  const plainText: Step = {
    name: 'plain-text',
    run(attempts) {
      // Another parser, in case the first one was what failed.
      const document = parseLeniently(html);
      const page = read(document);
      for (const selector of rules.remove ?? []) detach(select(document, selector));
      return finishDraft({ source, ...page, extraction: keepAll(paragraphsOf(document)) }, job, attempts);
    },
  };

  const mainContent = rules.wholePage && !rules.selector ? [] : [extracting('main-content', rules)];
  const wholePage = extracting('whole-page', { remove: rules.remove, wholePage: true });
  return descend({
    steps: [...mainContent, wholePage, plainText],
    size: html.length,
    deadline,
    inspection: () => known!.inspection,
  });
}
