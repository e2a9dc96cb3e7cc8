// Scores saved exports against their content containers, with each page judged alone and under its site's profile.
import type { Model } from '../../src/convert/extract/model.js';
import { convertResource } from '../../src/convert/index.js';
import { digestOfEffect, effectOf } from '../../src/convert/template/effect.js';
import { learnTemplate } from '../../src/convert/template/learn.js';
import { Sql } from '../../src/store/sql.js';
import { Imprints, siteOf } from '../../src/store/template/imprints.js';
import { NO_TEMPLATE, type TemplateProfile } from '../../src/template.js';
import type { Page } from '../quality/corpus.js';
import { FIGURES, type Result } from '../quality/figures.js';
import { measurePage, type ModelFor } from '../quality/product.js';
import { printTable } from '../quality/table.js';
import { rescored } from './corrected.js';
import { EXPORTS, savedPages, savedSites } from './saved-pages.js';

type Measured = Result & { readonly markdown: string };

/** The results of the pages that have text in their container. The profile is learned from those. */
export async function measureTemplate(
  pages: readonly Page[],
  model: Model,
): Promise<{ alone: Measured[]; profiled: Measured[] }> {
  const sql = new Sql('');
  const imprints = new Imprints(sql);
  const imprinted = new Set<string>();
  const measure = (page: Page, template: TemplateProfile): Promise<Measured | undefined> =>
    measurePage(page, model, async (job, timeoutMs) => {
      // A blog's container holds its comments.
      const result = await convertResource({ ...job, template, rules: { comments: true } }, timeoutMs);
      if (result.kind !== 'converted' || !result.conversion.template) return result;
      imprints.put({ key: page.url, url: page.url, status: 'ok', run: 1 }, result.conversion);
      imprinted.add(page.url);
      return result;
    });
  const [alone, profiled]: [Measured[], Measured[]] = [[], []];
  for (const page of pages) {
    const result = await measure(page, NO_TEMPLATE);
    if (result) alone.push(result);
  }
  const { profile } = learnTemplate(imprints.pilotOf(siteOf(pages[0]!)).map(({ key }) => imprints.get(key)));
  for (const result of alone) {
    const { url } = result.page;
    const isTouched = imprinted.has(url) && digestOfEffect(effectOf(imprints.get(url), profile)) !== '';
    profiled.push(isTouched ? (await measure(result.page, profile))! : result);
  }
  sql.close();
  return { alone, profiled };
}

export async function printTemplateReport(modelFor: ModelFor): Promise<void> {
  const { Precision, Recall } = FIGURES.sites;
  const rows: string[][] = [];
  for (const site of savedSites()) {
    const pages = await savedPages(site);
    const { alone, profiled } = await measureTemplate(pages, modelFor(pages[0]!.group));
    // An API reference that was written from its OpenAPI document has no container.
    if (alone.length === 0) continue;
    const touched = profiled.filter(({ markdown }, at) => markdown !== alone[at]!.markdown).length;
    const corrected = profiled.map(rescored);
    const figures = [Precision!, Recall!].flatMap((figure) =>
      [alone, profiled, corrected].map((results) => figure(results)),
    );
    rows.push([site.name, String(alone.length), String(touched), ...figures.map((figure) => figure.toFixed(3))]);
  }
  if (rows.length === 0) return console.log(`${EXPORTS} holds no exports, so the sites' profiles were not scored.\n`);
  printTable(
    [
      'Site',
      'Pages',
      'Changed',
      'Precision alone',
      'with the profile',
      'corrected',
      'Recall alone',
      'with the profile',
      'corrected',
    ],
    rows,
  );
}
