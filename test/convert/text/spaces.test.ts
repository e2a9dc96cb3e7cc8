import fc from 'fast-check';
import { expect, test } from 'vitest';
import { collapseSpaces } from '../../../src/convert/text/spaces.js';

test('every run of white space becomes one space', () => {
  const text = fc.string({ unit: fc.constantFrom('a', ' ', ' ', '\n', '\t', '\f', '\u00a0', '\u3000') });
  const agrees = fc.property(text, (source) => {
    expect(collapseSpaces(source)).toBe(source.split(/\s+/).join(' '));
  });
  fc.assert(agrees, { seed: 7, numRuns: 500 });
});
