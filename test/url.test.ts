import { expect, test, vi } from 'vitest';
import { looksLikeSignIn, pageUrl } from '../src/url.js';

test.each([
  ['HTTP://Example.COM:80/a/../b', 'http://example.com/b'],
  ['https://me:secret@example.com/a/', 'https://example.com/a/'],
  ['https://example.com/?utm_source=x&q=a%20b+c&gclid=1', 'https://example.com/?q=a%20b+c'],
  ['https://example.com/a?utm_medium=x#part', 'https://example.com/a'],
  ['https://example.com/?b=2&a=1', 'https://example.com/?b=2&a=1'],
  ['https://example.com/#/guide?id=setup', 'https://example.com/#/guide'],
  ['https://example.com/#!/find?q=tea#results', 'https://example.com/#!/find?q=tea'],
  ['https://example.com/#/?id=top', 'https://example.com/'],
  ['mailto:me@example.com', undefined],
  ['file:///etc/passwd', undefined],
  ['http://', undefined],
])('%s is the page %s', (reference, expected) => {
  expect(pageUrl(reference)).toBe(expected);
});

test('sign-in pages are known by a whole segment or their host', () => {
  const urls = [
    'https://a.test/users/sign_in',
    'https://a.test/wp-login.php',
    'https://login.a.test/',
    'https://a.test/#/login?to=x',
  ];
  expect(urls.filter(looksLikeSignIn)).toEqual(urls);
  expect(
    ['https://a.test/login-flows', 'https://a.test/blogin', 'https://a.test/?q=login'].filter(looksLikeSignIn),
  ).toEqual([]);
});

test('a parser that escapes | and ^ in a path, as newer ones do, gives the same page URLs', ({ onTestFinished }) => {
  const parse = URL.parse.bind(URL);
  const newer = vi.spyOn(URL, 'parse').mockImplementation((reference, base) => {
    const url = parse(reference, base);
    if (url) url.pathname = url.pathname.replace(/[|^]/g, encodeURIComponent);
    return url;
  });
  onTestFinished(() => newer.mockRestore());
  expect(pageUrl('/a^b|c%5E?q=^&utm_id=1#top', 'http://me@a.test/')).toBe('http://a.test/a^b|c%5E?q=^');
  expect(pageUrl('c', 'http://a.test/a^b/')).toBe('http://a.test/a^b/c');
});
