import { extractContent } from '../../src/convert/extract/index.js';
import type { Model } from '../../src/convert/extract/model.js';
import { parseHtml } from '../../src/convert/html/parse.js';
import { toMarkdown } from '../../src/convert/markdown/index.js';
import type { Quality } from '../../src/model.js';
import { assessQuality, plainTextOf, surveyContent } from '../../src/convert/quality/index.js';
import { readBack } from '../../src/convert/quality/read-back.js';
import type { Page } from './corpus.js';
import { scorePage, type Score } from './measures.js';
import { readingOf } from './reading.js';

export interface Result {
  readonly page: Page;
  readonly score: Score;
  readonly quality: Quality;
}

/** Converts and scores the pages. With no `modelFor`, the shipped model chooses their content. */
export function measureProduct(pages: readonly Page[], modelFor?: (group: string) => Model): Result[] {
  return pages.flatMap((page) => {
    const { content, ...account } = extractContent(parseHtml(page.html()), {}, { model: modelFor?.(page.group) });
    const survey = surveyContent(content);
    const { markdown } = toMarkdown(content, { baseUrl: page.url, pageUrl: page.url });
    const quality = assessQuality({ ...account, survey, markdown, attempts: [{ step: 'main-content' }] });
    const score = scorePage(page, { ...readingOf(readBack(markdown)), text: plainTextOf(markdown) });
    // A copy, because samples of missing text are slices that would keep the page's source in memory.
    return score ? [{ page, score, quality: structuredClone(quality) }] : [];
  });
}
