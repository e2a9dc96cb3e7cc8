import type { Element } from 'domhandler';
import type { Extraction } from './extract/index.js';
import { imageSourceOf } from './html/embeds.js';
import { HEADING_TAGS } from './html/markup.js';
import { findElements, textOf } from './html/walk.js';
import type { Inspection } from './inspect/index.js';
import type { KindExtraction } from './kinds/index.js';
import { build, write, type MarkdownOptions } from './markdown/index.js';
import type { Asset, Attempt, Conversion, Metadata, SourceInfo } from '../model.js';
import { audit, type Choice } from './quality/audit.js';
import { gradeOf } from './quality/grade.js';
import { surveyContent } from './quality/survey.js';
import { oneLine } from './text/spaces.js';
import { wordsOf } from './text/words.js';
import { encodingWarnings } from './decode.js';
import { definedTermsOf, withEntries } from './entries.js';
import { anchorsOf, headingsOf } from './headings.js';
import { imageOfDataUrl, unsavedWarning, type Image } from './image.js';
import { findSlots, markedTargets } from './image-slots.js';
import type { ConversionJob, ConversionResult } from './job.js';

/** Content that has been chosen, and is ready to be written. */
export interface Draft {
  readonly source: SourceInfo;
  readonly extraction: KindExtraction & Pick<Choice, 'definitions'> & Pick<Conversion, 'template'>;
  readonly inspection: Inspection;
  readonly metadata: Metadata;
  /** The images that came inside the page or document, by the source that stands for each in the content. */
  readonly embedded?: ReadonlyMap<string, Image>;
  /** Takes the writer's place, for content that is Markdown already. */
  readonly passThrough?: (options: MarkdownOptions) => string;
  readonly leftOut?: string;
}

/** An extraction that leaves nothing out. */
export function keepAll(content: Element): Extraction {
  const words = wordsOf(textOf(content)).length;
  return { content, visibleWords: words, keptWords: words, dropped: [], warnings: [] };
}

export async function dataImagesOf(content: Element): Promise<Map<string, Image>> {
  const sources = new Set(findElements(content, ({ name }) => name === 'img').map(imageSourceOf));
  const images = new Map<string, Image>();
  for (const src of sources) if (src && /^data:/i.test(src)) images.set(src, await imageOfDataUrl(src));
  return images;
}

/** Writes the Markdown and its account. Gives undefined when it comes out empty. */
export function finishDraft(
  draft: Draft,
  job: ConversionJob,
  attempts: readonly Attempt[],
): Extract<ConversionResult, { kind: 'converted' }> | undefined {
  const { source, extraction, inspection, embedded, passThrough } = draft;
  const { content, kind = 'other', comments, metadata = draft.metadata, template } = extraction;
  const survey = surveyContent(content);
  const anchors = anchorsOf(content, survey.index.headings);
  const terms = definedTermsOf(content, survey.index);
  const { baseUrl } = inspection;
  const pageUrl = job.resource.url;
  const mayBeSaved = (src: string): boolean => 'name' in (embedded?.get(src) ?? {});
  const tree = build(content, { baseUrl, pageUrl, mayBeSaved }, survey.index);

  const warnings = [...(job.warnings ?? []), ...extraction.warnings];
  const linked = job.savesImages ? tree.images.filter((src) => !embedded?.has(src) && !/^data:/i.test(src)) : [];
  const imageTargets = new Map(markedTargets(linked));
  const assets: Asset[] = [];
  for (const src of tree.images) {
    const image = embedded?.get(src);
    if (image && 'cause' in image) warnings.push(unsavedWarning(src, image));
    else if (image) {
      assets.push(image);
      imageTargets.set(src, `${job.assetFolder}${image.name}`);
    }
  }
  const marked = passThrough?.({ baseUrl, pageUrl, imageTargets }) ?? write(tree, imageTargets);
  const { markdown, imageSlots } = findSlots(marked, linked);
  if (!/\S/.test(markdown)) return undefined;

  warnings.push(...encodingWarnings(markdown, job.resource, source.encoding));
  const losses = audit(survey, markdown, extraction, attempts);
  const title = metadata.title ?? firstHeadingOf(content);
  const conversion = {
    markdown,
    headings: withEntries(headingsOf(anchors), terms),
    kind,
    comments,
    metadata: title ? { ...metadata, title } : metadata,
    links: inspection.links,
    signals: inspection.signals,
    quality: gradeOf(losses, warnings),
    losses,
    warnings,
    source,
    attempts,
    assets,
    imageSlots,
    template,
    leftOut: draft.leftOut ?? '',
    isSelectorUnmatched: warnings.some((warning) => warning.isUnmatchedSelector),
  };
  return { kind: 'converted', conversion };
}

function firstHeadingOf(content: Element): string | undefined {
  const headings = findElements(content, ({ name }) => HEADING_TAGS.has(name));
  return headings.map((heading) => oneLine(textOf(heading))).find(Boolean);
}
