import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { decodeModel, type Model, type StoredModel } from '../../src/convert/extract/model.js';
import { ALL_FEATURES } from '../../src/convert/extract/review.js';

const CREDIT =
  'Weights learned from WCXB by Murrough Foley (CC BY 4.0), the article and product extraction benchmarks by Zyte ' +
  "(MIT), Fundus's parser tests (MIT), Trafilatura's evaluation set (Apache-2.0), WEB-FORUM-52 (Apache-2.0) and the " +
  'markup of open-source manuals. Made by `npm run train`.';

const inBase64 = (_: string, value: unknown): unknown =>
  ArrayBuffer.isView(value) ? Buffer.from(value.buffer).toString('base64') : value;

export function writeModel(path: string, model: Model): void {
  const stored = { credit: CREDIT, featureNames: ALL_FEATURES.names, ...model };
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${JSON.stringify(stored, inBase64, 1)}\n`);
}

export const readModel = (path: string): Model => decodeModel(JSON.parse(readFileSync(path, 'utf8')) as StoredModel);
