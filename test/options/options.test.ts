import { expect, test } from 'vitest';
import { contentRulesFor } from '../../src/options/content-rules.js';
import { parseTypedUrl } from '../../src/options/parse.js';

test.each([
  ['example.com/docs', 'https://example.com/docs'],
  [' example.com:8443 ', 'https://example.com:8443/'],
  ['localhost:3000/a', 'http://localhost:3000/a'],
  ['127.0.0.1:8080', 'http://127.0.0.1:8080/'],
  ['HTTP://example.com', 'http://example.com/'],
])('%s is typed for %s', (typed, url) => {
  expect(parseTypedUrl(typed).href).toBe(url);
});

test.each(['ftp://example.com/', 'file:///etc/passwd', './page.html', 'not a url', ''])(
  '%j is no start URL',
  (typed) => {
    expect(() => parseTypedUrl(typed)).toThrow('is not an http or https URL');
  },
);

test('the first rule for a host and path replaces the selector and adds to the removals', () => {
  const rulesFor = contentRulesFor({
    selector: 'main',
    remove: ['.ad'],
    rules: [
      { host: '*.example.com', path: '/api/**', wholePage: true },
      { path: '/api/**', remove: ['.try'] },
    ],
  });
  expect(rulesFor('https://docs.example.com/api/a')).toEqual({ wholePage: true, remove: ['.ad'] });
  expect(rulesFor('https://example.org/api/a')).toEqual({ selector: 'main', remove: ['.ad', '.try'] });
  expect(rulesFor('https://docs.example.com/')).toEqual({ selector: 'main', remove: ['.ad'] });
});
