import { parseHtml } from '../../../src/convert/html/parse.js';
import { findElements } from '../../../src/convert/html/walk.js';
import { toMarkdown } from '../../../src/convert/markdown/index.js';
import { audit } from '../../../src/convert/quality/audit.js';
import { gradeOf } from '../../../src/convert/quality/grade.js';
import { surveyContent } from '../../../src/convert/quality/survey.js';

export const PAGE_URL = 'https://example.com/docs/page';

export const bodyOf = (html) =>
  findElements(parseHtml(`<!doctype html><body>${html}`), ({ name }) => name === 'body')[0];

export const write = (html, options = { baseUrl: PAGE_URL, pageUrl: PAGE_URL }) => toMarkdown(bodyOf(html), options);

/** The account of `html`, with its Markdown changed by `damage` and the rest of the evidence by `evidence`. */
export function account(
  html,
  { damage = (markdown) => markdown, warnings = [], attempts = [{ step: 'main-content' }], ...evidence } = {},
) {
  const choice = { visibleWords: 100, keptWords: 100, dropped: [], ...evidence };
  return gradeOf(audit(surveyContent(bodyOf(html)), damage(write(html).markdown), choice, attempts), warnings);
}
