import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exampleOf } from '../../../bench/train/examples.js';
import { fitModel } from '../../../bench/train/fit-model.js';
import { labelsFromText } from '../../../bench/train/labels.js';
import { readModel, writeModel } from '../../../bench/train/store.js';
import { readLayout } from '../../../src/convert/extract/layout.js';
import { parseIndexed } from '../../../src/convert/html/parse.js';
import { decodeModel } from '../../../src/convert/extract/model.js';
import stored from '../../../src/convert/extract/model.json' with { type: 'json' };
import { scratchFolder } from '../../support/folders.js';
import { extract, newsPage, PROSE } from './pages.js';

test('of two copies of a heading, the one among the content is labelled', () => {
  const page = `<a href="#w">Ledgers</a><p>a</p><p>b</p><p>c</p><p>d</p><h2>Ledgers</h2><p>${PROSE[0]}</p>`;
  const labels = labelsFromText(readLayout(parseIndexed(page).body), `Ledgers\n${PROSE[0]}`);
  expect([...labels]).toEqual([0, 0, 0, 0, 0, 1, 1]);
});

test('a model learns what it is shown, and survives being stored', async () => {
  // The opposite of the shipped model's choice, so that only training can explain the result.
  const html = newsPage();
  const truth = [2, 3, 4].map((at) => `Thanks for writing this, I went there ${at} years ago and loved it!`).join('\n');
  const page = {
    set: 'wcxb',
    id: '',
    url: '',
    type: '',
    truth: { text: truth },
    resource: () => ({ bytes: Buffer.from(html) }),
  };
  const examples = Array.from({ length: 40 }, (_, at) => exampleOf({ ...page, group: `host${at}` })!);
  const path = join(await scratchFolder(), 'model.json');
  writeModel(path, fitModel(examples));
  const { text } = extract(html, {}, readModel(path));
  expect(text).toContain('I went there 3 years ago');
  expect(text).not.toContain(PROSE[1]);
}, 120_000);

test('a model names each feature once, and is refused when the code reads others', () => {
  const { featureNames } = stored;
  expect(new Set(featureNames).size).toBe(featureNames.length);
  const swapped = featureNames.with(0, featureNames[1]!).with(1, featureNames[0]!);
  expect(() => decodeModel({ ...stored, featureNames: swapped })).toThrow(
    'Feature 0 is page.prose, but page.linkShare',
  );
  expect(() => decodeModel({ ...stored, featureNames: featureNames.slice(0, -1) })).toThrow('npm run train');
  expect(() => decodeModel({ ...stored, featureNames: [...featureNames, 'more'] })).toThrow('npm run train');
});
