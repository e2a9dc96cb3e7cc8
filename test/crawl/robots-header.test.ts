import { expect, test } from 'vitest';
import { crawlSite } from '../support/exports.js';
import { article, serveSite } from '../support/site.js';

test('X-Robots-Tag counts when it speaks to sitemill or to all', async () => {
  const headers: [string | string[], boolean][] = [
    ['sitemill: noindex', true],
    ['SiteMill: nofollow, NOINDEX', true],
    ['unavailable_after: Friday, 25 Jun 2027 15:00:00 GMT, none', true],
    [['otherbot: nofollow', 'noindex'], true],
    ['otherbot: noindex', false],
    ['otherbot: nofollow, noindex', false],
    ['otherbot: max-snippet: 20, noindex', false],
    ['max-image-preview: none', false],
  ];
  const paths = headers.map((_, at) => `/${'abcdefgh'[at]}`);
  const site = await serveSite({ '/': article('Home', paths) });
  headers.forEach(
    ([value], at) => (site.routes[paths[at]] = { headers: { 'x-robots-tag': value }, body: article(paths[at]) }),
  );
  const { text } = await crawlSite(site.url());
  expect(paths.map((path) => text(path).includes('noindex: true'))).toEqual(headers.map(([, isNoindex]) => isNoindex));
});
