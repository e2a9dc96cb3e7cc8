import { readHead, type Head } from '../../src/convert/extract/head.js';
import type { Layout } from '../../src/convert/extract/layout.js';
import { readBody } from '../../src/convert/extract/noscript.js';
import { parsePage } from '../../src/convert/parse-page.js';
import { htmlOf, labelledPages, sample, sitePages, sites, type Page } from '../quality/corpus.js';
import { labelsFromContainer, labelsFromText } from './labels.js';
import { manuals, MIN_PAGE_LENGTH } from './manuals.js';

/** A labelled page, without its DOM. */
export interface Example {
  readonly group: string;
  readonly head: Head;
  readonly layout: Layout;
  readonly labels: Float32Array;
  /** What a mistake on each block costs. */
  readonly weights: Float32Array;
}

const PAGES_PER_MANUAL = 30;
const MAX_MANUAL_PAGE_LENGTH = 400_000;
/** A manual's pages are much alike, and the article set is small but labelled with care. */
const SET_WEIGHTS: Readonly<Record<string, number>> = { wcxb: 1, articles: 2 };
const MANUAL_WEIGHT = 0.3;
/** A label or heading matters more than its few words say. */
const BLOCK_BONUS = 2;

export function trainingPages(): Page[] {
  const isUsable = (page: Page): boolean => {
    const { length } = page.resource().bytes;
    return length >= MIN_PAGE_LENGTH && length <= MAX_MANUAL_PAGE_LENGTH;
  };
  const documentation = [...sites().map(sitePages), ...manuals()].flatMap((pages) =>
    sample(sample(pages, PAGES_PER_MANUAL * 8).filter(isUsable), PAGES_PER_MANUAL),
  );
  return [...labelledPages('wcxb'), ...labelledPages('articles'), ...documentation];
}

/** Undefined when the truth is not in the HTML, as on a page that scripts fill. */
export function exampleOf(page: Page): Example | undefined {
  const { page: parsed, layout } = readBody(parsePage({ html: htmlOf(page) }), {});
  const { blocks, boxes } = layout;
  const { container, text = '' } = page.truth;
  const labels = container ? labelsFromContainer(layout, parsed.document, container) : labelsFromText(layout, text);
  const contentSize = blocks.reduce((sum, { size }, at) => sum + size * labels[at]!, 0);
  if (contentSize < (container ? 1 : text.length / 20)) return undefined;

  // Scores are means over pages, so a word counts for more where the content is short.
  const pageSize = blocks.reduce((sum, { size }) => sum + size, 0);
  const scale = (SET_WEIGHTS[page.set] ?? MANUAL_WEIGHT) / (0.7 * contentSize + 0.15 * pageSize + 80);
  const weights = Float32Array.from(blocks, ({ size }) => size && Math.min(size + BLOCK_BONUS, 150) * scale);
  // The text is a slice of the page's source, and would keep all of it in memory.
  for (const block of blocks) block.text = '';
  return { group: page.group, head: structuredClone(readHead(parsed)), layout: { blocks, boxes }, labels, weights };
}

export const readExamples = (): Example[] => trainingPages().flatMap((page) => exampleOf(page) ?? []);
