import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exampleOf } from '../../../bench/train/examples.js';
import { fitModel } from '../../../bench/train/fit-model.js';
import { labelsFromText } from '../../../bench/train/labels.js';
import { readModel, writeModel } from '../../../bench/train/store.js';
import { readHead } from '../../../src/convert/extract/head.js';
import { readLayout } from '../../../src/convert/extract/layout.js';
import { parseHtml } from '../../../src/convert/html/parse.js';
import { scratchFolder } from '../../support/folders.js';
import { extract, newsPage, PROSE } from './pages.js';

test('of two copies of a heading, the one among the content is labelled', () => {
  const page = `<a href="#w">Ledgers</a><p>a</p><p>b</p><p>c</p><p>d</p><h2>Ledgers</h2><p>${PROSE[0]}</p>`;
  const labels = labelsFromText(readLayout(readHead(parseHtml(page)).body), `Ledgers\n${PROSE[0]}`);
  expect([...labels]).toEqual([0, 0, 0, 0, 0, 1, 1]);
});

test('a model learns what it is shown, and survives being stored', async () => {
  // The opposite of the shipped model's choice, so that only training can explain the result.
  const html = newsPage();
  const truth = [2, 3, 4].map((at) => `Thanks for writing this, I went there ${at} years ago and loved it!`).join('\n');
  const page = { set: 'wcxb', id: '', url: '', type: '', truth, html: () => html };
  const examples = Array.from({ length: 40 }, (_, at) => exampleOf({ ...page, group: `host${at}` })!);
  const path = join(await scratchFolder(), 'model.json');
  writeModel(path, fitModel(examples));
  const { text } = extract(html, {}, { model: readModel(path) });
  expect(text).toContain('I went there 3 years ago');
  expect(text).not.toContain(PROSE[1]);
}, 120_000);
