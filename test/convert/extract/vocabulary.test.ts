import { expect, test } from 'vitest';
import { readLayout } from '../../../src/convert/extract/layout.js';
import { Seed, tokenOf } from '../../../src/convert/extract/tokens.js';
import { bodyOf, parseHtml } from '../../../src/convert/html/parse.js';
import { Term, VOCABULARY } from '../../../src/convert/vocabulary.js';

const layoutOf = (html: string) => readLayout(bodyOf(parseHtml(html)));
const termsOfText = (text: string) => layoutOf(`<h2>${text}</h2>`).blocks[0]!.terms;
const termsOfClass = (name: string) => layoutOf(`<div class="${name}">Text</div>`).boxes[1]!.terms;

test('a word that shares its hash with one of the vocabulary is not taken for it', () => {
  expect(tokenOf('percentage', Seed.text)).toBe(tokenOf('sponsored', Seed.text));
  expect(termsOfText('The percentage')).toBe(0);
  expect(termsOfText('Our SPONSORED links') & Term.teaser).toBe(Term.teaser);

  expect(tokenOf('github', Seed.name)).toBe(tokenOf('sphinxsidebar', Seed.name));
  expect(termsOfClass('github')).toBe(0);
  expect(termsOfClass('sphinxsidebar')).toBe(Term.boilerplate | Term.widget);
});

test('every word of the vocabulary is found in a text and in a name', () => {
  for (const [word, terms] of VOCABULARY) {
    expect(termsOfText(`Some ${word}, here`)).toBe(terms);
    expect(termsOfClass(`some${word[0]!.toUpperCase()}${word.slice(1)}_here`)).toBe(terms);
  }
});
