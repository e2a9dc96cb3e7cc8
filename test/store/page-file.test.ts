import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { bodyOfPageFile, pageFileText } from '../../src/store/page-file.js';

test('any title comes back from the front matter as the same text, and the body after it', () => {
  const awkward = fc.constantFrom('\n---\n', '"', '\\', ': ', '#', '\u2028', '\x85', '\x1b[2J', 'null', '!!js', '😀');
  const title = fc.array(fc.oneof(awkward, fc.string({ unit: 'grapheme' }))).map((parts) => parts.join(''));
  const roundTrips = fc.property(title, (text) => {
    const file = pageFileText({ metadata: { title: text }, contentDigest: 'sha256:0' }, '---\n\nBody\n');
    const [, titleLine, digestLine] = file.split(/[\n\x85\u2028]/);
    expect(parse(`${titleLine}\n${digestLine}`)).toEqual({ title: text, content_digest: 'sha256:0' });
    expect(bodyOfPageFile(file)).toBe('---\n\nBody\n');
  });
  fc.assert(roundTrips, { seed: 1, numRuns: 300 });
});
