import type { Block } from '../../src/convert/extract/block.js';
import { readHead, type Head } from '../../src/convert/extract/head.js';
import { findTitle } from '../../src/convert/extract/landmarks.js';
import type { Layout } from '../../src/convert/extract/layout.js';
import { Role } from '../../src/convert/extract/roles.js';
import { readBody } from '../../src/convert/extract/noscript.js';
import { parsePage } from '../../src/convert/parse-page.js';
import { htmlOf, labelledPages, sample, SETS, sitePages, sites, type Page } from '../quality/corpus.js';
import {
  labelsFromContainer,
  labelsFromPassages,
  labelsFromPrice,
  labelsFromText,
  type SparseLabels,
} from './labels.js';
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
/** What a page weighs or, in the last two sets, a labelled block. The small sets are labelled with more care. */
const SET_WEIGHTS: Readonly<Record<string, number>> = {
  wcxb: 1,
  articles: 3,
  news: 3,
  forums: 1,
  segments: 0.2,
  products: 0.05,
};
/** A manual's pages are much alike. */
const MANUAL_WEIGHT = 0.3;
/** A label or heading matters more than its few words say. */
const BLOCK_BONUS = 3;
const MIN_PASSAGE_SIZE = 10;
const MAX_OMITTED_SHARE = 0.25;
const OMITTED_WEIGHT = 0.2;

function trainingPages(): Page[] {
  const isUsable = (page: Page): boolean => {
    const { length } = page.resource().bytes;
    return length >= MIN_PAGE_LENGTH && length <= MAX_MANUAL_PAGE_LENGTH;
  };
  const documentation = [...sites().map(sitePages), ...manuals()].flatMap((pages) =>
    sample(sample(pages, PAGES_PER_MANUAL * 8).filter(isUsable), PAGES_PER_MANUAL),
  );
  return [...SETS.flatMap(labelledPages), ...documentation];
}

/** Scores are means over pages, so a word counts for more where the content is short. */
function weigh({ blocks }: Layout, labels: Float32Array, leastSize: number): SparseLabels | undefined {
  const contentSize = blocks.reduce((sum, { size }, at) => sum + size * labels[at]!, 0);
  if (contentSize < leastSize) return undefined;
  const pageSize = blocks.reduce((sum, { size }) => sum + size, 0);
  const scale = 1 / (0.7 * contentSize + 0.15 * pageSize + 80);
  return {
    labels,
    weights: Float32Array.from(blocks, ({ size }) => size && Math.min(size + BLOCK_BONUS, 150) * scale),
  };
}

/** The true text of an article has no headline or captions. A reader wants them, so they teach nothing. */
function spareCaptions({ blocks }: Layout, { labels, weights }: SparseLabels, title: number): void {
  const first = title >= 0 ? title : labels.findIndex((label) => label > 0.5);
  const last = labels.findLastIndex((label) => label > 0.5);
  for (let at = Math.max(first, 0); at < last; at++) {
    const { context, linkSize, size } = blocks[at]!;
    if (at === title || (context & Role.figure && linkSize < size / 2 && labels[at]! < 0.5)) weights[at] = 0;
  }
}

/**
 * Some true texts stop halfway, or hold a few of a page's posts or items. Where much is left out that the same part of
 * the template made as what is in, it is weak evidence of boilerplate.
 */
function doubtOmissions({ blocks, boxes }: Layout, { labels, weights }: SparseLabels): void {
  const content = blocks.filter((_, at) => labels[at]! > 0.5);
  const paths = new Set(content.filter(({ size }) => size >= MIN_PASSAGE_SIZE).map(({ box }) => boxes[box]!.path));
  const texts = new Set(content.map(({ hash }) => hash));
  const isOmitted = ({ box, hash }: Block, at: number): boolean =>
    labels[at]! <= 0.5 && paths.has(boxes[box]!.path) && !texts.has(hash);
  const sizeOf = (some: readonly Block[]): number => some.reduce((sum, { size }) => sum + size, 0);
  if (sizeOf(blocks.filter(isOmitted)) < sizeOf(content) * MAX_OMITTED_SHARE) return;
  blocks.forEach((block, at) => (weights[at]! *= isOmitted(block, at) ? OMITTED_WEIGHT : 1));
}

function labelsOf({ set, truth }: Page, layout: Layout, head: Head): SparseLabels | undefined {
  const title = findTitle(layout, head);
  if (truth.with) return labelsFromPassages(layout, truth);
  if (truth.price) return title < 0 ? undefined : labelsFromPrice(layout, truth.price, title);
  const labelled = weigh(layout, labelsFromText(layout, truth.text!), Math.max(1, truth.text!.length / 20));
  if (labelled && (set === 'news' || set === 'articles')) spareCaptions(layout, labelled, title);
  if (labelled) doubtOmissions(layout, labelled);
  return labelled;
}

/** Undefined when the truth is not in the HTML, as on a page that scripts fill. */
export function exampleOf(page: Page): Example | undefined {
  const { page: parsed, layout } = readBody(parsePage({ html: htmlOf(page) }), {});
  const { blocks, boxes } = layout;
  const head = structuredClone(readHead(parsed));
  const { container } = page.truth;
  const labelled = container
    ? weigh(layout, labelsFromContainer(layout, parsed.document, container), 1)
    : labelsOf(page, layout, head);
  if (!labelled) return undefined;
  const weights = labelled.weights.map((weight) => weight * (SET_WEIGHTS[page.set] ?? MANUAL_WEIGHT));
  // The text is a slice of the page's source, and would keep all of it in memory.
  for (const block of blocks) block.text = '';
  return { group: page.group, head, layout: { blocks, boxes }, labels: labelled.labels, weights };
}

export const readExamples = (): Example[] => trainingPages().flatMap((page) => exampleOf(page) ?? []);
