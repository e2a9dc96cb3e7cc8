import { expect, test } from 'vitest';
import { Scope } from '../../../src/crawl/discover/scope.js';
import { scopeFolderOf } from '../../../src/options/sites.js';

test.each([
  ['/docs/intro', '/docs/'],
  ['/docs', '/docs/'],
  ['/docs/?page=2', '/docs/'],
  ['/index.html', '/'],
  ['/', '/'],
])('%s stands for %s', (path, folder) => {
  expect(scopeFolderOf(`https://example.com${path}`)).toBe(`https://example.com${folder}`);
});

const reasonFor = (scope: Scope, url: string) => scope.refusalOf(new URL(url, 'https://example.com'))?.reason;

test('a folder holds itself and what is below it, on its own origin', () => {
  const scope = new Scope(['https://example.com/docs/'], { include: [], exclude: [] });
  const outside = ['/docs-old/', '/', 'http://example.com/docs/', 'https://example.com.other.test/docs/'];
  expect(['/docs', '/docs/a/b', ...outside].filter((url) => reasonFor(scope, url))).toEqual(outside);
});

test.each([
  ['/blog/**', '/blog/2027/a'],
  ['blog/**', '/blog/'],
  ['/blog/', '/blog/a/b'],
  ['*.pdf', '/a/b.pdf?download'],
  ['/文档/*', '/文档/a'],
  ['https://example.com/blog/*', '/blog/.hidden'],
])('--exclude %s matches %s', (glob, path) => {
  const scope = new Scope(['https://example.com/'], { include: [], exclude: [glob] });
  expect([reasonFor(scope, path), reasonFor(scope, '/docs/a')]).toEqual(['excluded', undefined]);
});
