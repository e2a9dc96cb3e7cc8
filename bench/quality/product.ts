import { finishDraft } from '../../src/convert/draft.js';
import { extractionOf, scorePage, selectScored, type Selection } from '../../src/convert/extract/index.js';
import type { Model } from '../../src/convert/extract/model.js';
import { parsePage } from '../../src/convert/parse-page.js';
import { plainTextOf } from '../../src/convert/quality/plain-text.js';
import { readBack } from '../../src/convert/quality/read-back.js';
import type { Rule } from '../../src/convert/extract/rules/index.js';
import type { Quality } from '../../src/model.js';
import type { Page } from './corpus.js';
import { scorerOf, type Score } from './measures.js';
import { readingOf } from './reading.js';

export interface Result {
  readonly page: Page;
  readonly score: Score;
  /** Absent where extraction kept nothing. */
  readonly quality?: Quality;
}

function convert({ url }: Page, selection: Selection): { markdown: string; quality?: Quality } {
  const draft = {
    source: { type: 'text/html', size: 0 },
    inspection: { baseUrl: url, links: [], hasWords: true, signals: { scripts: [], frames: [] } },
    metadata: {},
    extraction: extractionOf(selection),
  };
  const job = { resource: { url, bytes: new Uint8Array() }, rules: {} };
  return finishDraft(draft, job, [{ step: 'main-content' }])?.conversion ?? { markdown: '' };
}

/**
 * Parses and scores a page once, and gives a function that measures it under a table of rules. Tables that come to
 * the same verdicts share one result. With no `model`, the shipped one is used.
 */
export function measurerOf(page: Page, model?: Model): ((rules?: readonly Rule[]) => Result) | undefined {
  const scoreOf = scorerOf(page);
  if (!scoreOf) return undefined;
  const scored = scorePage(parsePage({ html: page.html(), url: page.url }), {}, model);
  const results = new Map<string, Result>();
  return (rules) => {
    const selection = selectScored(scored, rules);
    const { keep, barred, inGap } = selection.verdicts;
    const key = Buffer.concat([keep, barred, inGap]).toString('latin1');
    if (!results.has(key)) {
      const { markdown, quality } = convert(page, selection);
      const score = scoreOf({ ...readingOf(readBack(markdown)), text: plainTextOf(markdown) });
      // A copy, because samples of missing text are slices that would keep the page's source in memory.
      results.set(key, { page, score, quality: structuredClone(quality) });
    }
    return results.get(key)!;
  };
}

export const measureProduct = (pages: readonly Page[], modelFor?: (group: string) => Model): Result[] =>
  pages.flatMap((page) => measurerOf(page, modelFor?.(page.group))?.() ?? []);
