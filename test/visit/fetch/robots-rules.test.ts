import { expect, test } from 'vitest';
import { parseRobots } from '../../../src/visit/fetch/robots-rules.js';

const allows = (text: string, path: string) => !parseRobots(text).forbiddenBy(`https://example.com${path}`);

test.each([
  ['/*?filter[', '/a?filter[x]=1', '/a?filter=1'],
  ['/*|', '/a|b', '/ab'],
  ['/*?q={', '/a?q={x}', '/a?q=x'],
  ["/*?name='", "/a?name='x", '/a?name=x'],
  ['/~joe', '/%7Ejoe', '/joe'],
  ['/%7ejoe', '/~joe', '/joe'],
  ['/a%2Ab', '/a*b', '/axb'],
  ['/a%24', '/a$', '/a'],
  ['/*?', '/a?', '/a'],
  ['/*.pdf$', '/a.pdf', '/a.pdf?x'],
  ['/文档', '/%E6%96%87%E6%A1%A3/a', '/docs'],
  ['/a%2Fb', '/a%2fb', '/a/b'],
])('Disallow: %s refuses %s and not %s', (rule, refused, allowed) => {
  const text = `User-agent: *\nDisallow: ${rule}`;
  expect([allows(text, refused), allows(text, allowed)]).toEqual([false, true]);
});

test('the longest rule wins, and our own group replaces the general one', () => {
  const text = 'User-agent: *\r\nDisallow: /\r\n\r\nuser-agent: SiteMill/2 # us\r\nDisallow: /a\r\nAllow: /a/open\r\n';
  expect(['/', '/a/x', '/a/open'].map((path) => allows(text, path))).toEqual([true, false, true]);
});

test('other lines do not split a run of User-agent lines', () => {
  const text = 'User-agent: sitemill\nCrawl-delay: 2\nSitemap: /s.xml\nUser-agent: other\nDisallow: /a';
  expect(allows(text, '/a')).toBe(false);
  expect(parseRobots(text)).toMatchObject({ crawlDelayMs: 2000, sitemaps: ['/s.xml'] });
});

test.each(['-3', 'Infinity', 'soon'])('Crawl-delay: %s is no delay', (delay) => {
  expect(parseRobots(`User-agent: *\nCrawl-delay: ${delay}`).crawlDelayMs).toBe(0);
});
