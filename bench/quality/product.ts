import { decodeModel, type Model } from '../../src/convert/extract/model.js';
import storedModel from '../../src/convert/extract/model.json' with { type: 'json' };
import { convertResource } from '../../src/convert/index.js';
import { plainTextOf } from '../../src/convert/quality/plain-text.js';
import { readBack } from '../../src/convert/quality/read-back.js';
import type { Metadata } from '../../src/model.js';
import type { Page } from './corpus.js';
import type { Result } from './figures.js';
import { scorerOf } from './measures.js';
import { readingOf } from './reading.js';

export type ModelFor = (group: string) => Model;

const modelInUse = decodeModel(storedModel);
const shipped = { ...modelInUse };
export const shippedModel: ModelFor = () => shipped;

/** A busy machine must not change a score. */
const TIMEOUT_MS = 600_000;

/** Scores the whole conversion of a page, as a user gets it. Undefined for a page that has no truth. */
export async function measurePage(
  page: Page,
  model: Model,
  convert = convertResource,
): Promise<(Result & { markdown: string }) | undefined> {
  const scoreOf = scorerOf(page);
  if (!scoreOf) return undefined;
  Object.assign(modelInUse, model);
  const result = await convert({ resource: page.resource(), rules: {} }, TIMEOUT_MS);
  const { markdown = '', metadata = {}, quality } = result.kind === 'converted' ? result.conversion : {};
  const { title, author, product }: Metadata & { product?: { price?: string } } = metadata;
  const score = scoreOf({
    text: plainTextOf(markdown),
    h1: plainTextOf(/^# .*/m.exec(markdown)?.[0] ?? ''),
    codeBlocks: page.truth.container ? readingOf(readBack(markdown)).codeBlocks : [],
    title,
    author,
    price: product?.price,
  });
  // A copy, because samples of missing text are slices that would keep the page's source in memory.
  return { page, score, ...structuredClone({ quality, markdown }) };
}

export async function measureProduct(
  pages: readonly Page[],
  modelFor: ModelFor,
): Promise<(Result & { markdown: string })[]> {
  const results = [];
  for (const page of pages) results.push(await measurePage(page, modelFor(page.group)));
  return results.filter((result) => result !== undefined);
}
