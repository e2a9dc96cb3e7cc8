import type { Element } from 'domhandler';
import type { Passage } from './documents/index.js';
import type { Extraction } from './extract/index.js';
import { HEADING_TAGS } from './html/markup.js';
import { findElements, textOf } from './html/walk.js';
import type { Inspection } from './inspect/index.js';
import { build, write } from './markdown/index.js';
import type { Asset, Attempt, Conversion, Metadata, SourceInfo, Warning } from '../model.js';
import { audit } from './quality/audit.js';
import { gradeOf, type Losses } from './quality/grade.js';
import { surveyContent } from './quality/survey.js';
import { oneLine } from './text/spaces.js';
import { wordsOf } from './text/words.js';
import { encodingWarnings } from './decode.js';
import { anchorsOf, headingsOf } from './headings.js';
import type { ConversionJob } from './job.js';
import { passThrough } from './pass-through.js';

/** Content that has been chosen, and is ready to be written. */
export interface Draft {
  readonly source: SourceInfo;
  readonly extraction: Extraction;
  readonly inspection: Inspection;
  readonly metadata: Metadata;
  /** The images that came inside a document, by the source that stands for each in the content. */
  readonly assets?: ReadonlyMap<string, Asset>;
  readonly passages?: readonly Passage[];
}

/** A conversion with what it was graded from, so that `gradeOf` can grade it again with another warning. */
export interface AuditedConversion extends Conversion {
  readonly losses: Losses;
  readonly warnings: readonly Warning[];
}

/** An extraction that leaves nothing out. */
export function keepAll(content: Element): Extraction {
  const words = wordsOf(textOf(content)).length;
  return { content, visibleWords: words, keptWords: words, dropped: [], warnings: [] };
}

/** Writes the Markdown and its account. Gives undefined when it comes out empty. */
export function finishDraft(
  draft: Draft,
  job: ConversionJob,
  attempts: readonly Attempt[],
): AuditedConversion | undefined {
  const { source, inspection, assets = new Map<string, Asset>(), passages } = draft;
  const { content, ...extraction } = draft.extraction;
  const survey = surveyContent(content);
  const anchors = anchorsOf(content, survey.index.headings);
  const imageTargets = new Map(job.imageTargets);
  for (const [src, { name }] of assets) imageTargets.set(src, `${job.assetFolder}${name}`);
  const options = { baseUrl: inspection.baseUrl, pageUrl: job.resource.url, imageTargets };
  const tree = build(content, { ...options, mayBeSaved: (src) => imageTargets.has(src) }, survey.index);
  const markdown = passages ? passThrough(passages, options) : write(tree, imageTargets);
  if (!/\S/.test(markdown)) return undefined;

  const warnings = [
    ...(job.warnings ?? []),
    ...extraction.warnings,
    ...encodingWarnings(markdown, job.resource, source.encoding),
  ];
  const losses = audit(survey, markdown, { ...extraction, attempts });
  const title = draft.metadata.title ?? firstHeadingOf(content);
  return {
    markdown,
    headings: headingsOf(anchors),
    metadata: title ? { ...draft.metadata, title } : draft.metadata,
    links: inspection.links,
    signals: inspection.signals,
    quality: gradeOf(losses, warnings),
    losses,
    warnings,
    source,
    attempts,
    assets: tree.images.flatMap((src) => assets.get(src) ?? []),
    images: tree.images.filter((src) => !assets.has(src)),
    isSelectorUnmatched: warnings.some((warning) => warning.isUnmatchedSelector),
  };
}

function firstHeadingOf(content: Element): string | undefined {
  const headings = findElements(content, ({ name }) => HEADING_TAGS.has(name));
  return headings.map((heading) => oneLine(textOf(heading))).find(Boolean);
}
