import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { bodyOfPageFile, digestOf, matchesItsDigest, pageFileText, parsePageFile } from '../../src/store/page-file.js';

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

test('breadcrumbs and a product are safe YAML, and are read back so that the file does not look edited', () => {
  const text = fc.oneof(
    fc.constantFrom('\n---\n', '"\n  - "x', 'title: "x"', '\u2028', 'No'),
    fc.string({ unit: 'grapheme' }),
  );
  const roundTrips = fc.property(fc.array(text, { minLength: 1 }), text, (breadcrumbs, brand) => {
    const metadata = { modifiedAt: '2025-03-05', breadcrumbs, product: { price: '1299.00', brand } };
    const file = pageFileText({ metadata, contentDigest: digestOf('Body\n') }, 'Body\n');
    const yaml: unknown = parse(file.slice('---\n'.length, -'---\n\nBody\n'.length));
    expect(yaml).toMatchObject({ modified_at: '2025-03-05', breadcrumbs, product: metadata.product });
    expect(parsePageFile(file).metadata).toEqual(metadata);
    expect(matchesItsDigest(file)).toBe(true);
  });
  fc.assert(roundTrips, { seed: 1, numRuns: 200 });
});
