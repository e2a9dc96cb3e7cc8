import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Lexicon } from '../../src/convert/extract/lexicon.js';
import type { Model } from '../../src/convert/extract/model.js';
import { CACHE } from '../quality/corpus.js';
import { readExamples, type Example } from './examples.js';
import { fitLexicon } from './fit-lexicon.js';
import { fitModel, foldOf, FOLDS } from './fit-model.js';
import { readModel, writeModel } from './store.js';

export const SHIPPED_MODEL = fileURLToPath(new URL('../../src/convert/extract/model.json', import.meta.url));

/** Folds are filed under the shipped model's hash, so that retraining it retires them. */
function foldPath(fold: number): string {
  const version = createHash('sha256').update(readFileSync(SHIPPED_MODEL)).digest('hex').slice(0, 12);
  return join(CACHE, 'folds', version, `${fold}.json`);
}

/** Gives, for a group of pages, a model that was trained without it. Missing ones are trained first. */
export function heldOutModels(): (group: string) => Model {
  let examples: Example[] | undefined;
  // Two folds' models both need the lexicon that saw neither.
  const lexicons = new Map<string, Lexicon>();
  const lexiconWithout = (...folds: (number | undefined)[]): Lexicon => {
    const key = folds.sort().join();
    if (!lexicons.has(key))
      lexicons.set(key, fitLexicon(examples!.filter(({ group }) => !folds.includes(foldOf(group)))));
    return lexicons.get(key)!;
  };
  const models = Array.from({ length: FOLDS }, (_, fold) => {
    if (!existsSync(foldPath(fold))) {
      console.error(`Training the model of fold ${fold + 1} of ${FOLDS}`);
      examples ??= readExamples();
      const others = examples.filter(({ group }) => foldOf(group) !== fold);
      writeModel(
        foldPath(fold),
        fitModel(others, (inner) => lexiconWithout(fold, inner)),
      );
    }
    return readModel(foldPath(fold));
  });
  return (group) => models[foldOf(group)]!;
}
