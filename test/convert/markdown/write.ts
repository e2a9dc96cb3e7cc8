import { parseHtml } from '../../../src/convert/html/parse.js';
import { findElements } from '../../../src/convert/html/walk.js';
import { toMarkdown } from '../../../src/convert/markdown/index.js';
import { assessQuality, surveyContent } from '../../../src/convert/quality/index.js';

export const PAGE_URL = 'https://example.com/docs/page';

export const bodyOf = (html) =>
  findElements(parseHtml(`<!doctype html><body>${html}`), ({ name }) => name === 'body')[0];

export const write = (html, options = { baseUrl: PAGE_URL, pageUrl: PAGE_URL }) => toMarkdown(bodyOf(html), options);

/** The account of `html`, with its Markdown changed by `damage` and the rest of the evidence by `evidence`. */
export function account(html, { damage = (markdown) => markdown, ...evidence } = {}) {
  return assessQuality({
    survey: surveyContent(bodyOf(html)),
    markdown: damage(write(html).markdown),
    visibleWords: 100,
    keptWords: 100,
    dropped: [],
    warnings: [],
    attempts: [{ step: 'main-content' }],
    ...evidence,
  });
}
