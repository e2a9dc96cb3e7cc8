import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { featureNames } from '../../src/convert/extract/features.js';
import { decodeModel, type Model, type StoredModel } from '../../src/convert/extract/model.js';

const CREDIT =
  'Weights learned from WCXB by Murrough Foley (CC BY 4.0), from the article extraction benchmark by Scrapinghub ' +
  '(MIT) and from the markup of open-source manuals. Made by `npm run train`.';

export function writeModel(path: string, { lexicon, forest: { depth, ...trees } }: Model): void {
  const entries = Object.entries({ ...lexicon, ...trees }).map(([name, { buffer }]) => [
    name,
    Buffer.from(buffer).toString('base64'),
  ]);
  const stored: StoredModel = {
    credit: CREDIT,
    depth,
    featureNames: featureNames(lexicon),
    arrays: Object.fromEntries(entries) as StoredModel['arrays'],
  };
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${JSON.stringify(stored, null, 1)}\n`);
}

export const readModel = (path: string): Model => decodeModel(JSON.parse(readFileSync(path, 'utf8')) as StoredModel);
