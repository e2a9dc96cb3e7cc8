import { randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { expect, test } from 'vitest';
import { reconvert } from '../../../src/index.js';
import { crawlSite } from '../../support/exports.js';
import { redirect, serveSite } from '../../support/site.js';
import { a, list, page, paragraphs, serveProgram } from './generated.js';

const PATHS = ['/', '/about', '/topic?t=1', '/topic?t=2'];
const withQuery = (name: string) => (path: string, id: string) =>
  `${path}${path.includes('?') ? '&amp;' : '?'}${name}=${id}`;
const always = () => true;

test.each([
  ['sid, until a cookie is set', withQuery('sid'), ({ headers }: IncomingMessage) => !headers.cookie],
  ['a new PHPSESSID in every response', withQuery('PHPSESSID'), always],
  ['a name that nobody knows', withQuery('istunto'), always],
  ['jsessionid in the path', (path: string, id: string) => path.replace(/\?|$/, `;jsessionid=${id}$&`), always],
  ['a segment of the path', (path: string, id: string) => `/${id}${path}`, always],
])('each page is exported once, without %s', async (_, withId, needsId) => {
  const site = await serveSite({
    '*': (request) => {
      const path = request.url!.replace(/^\/0[\da-f]{31}|[?&;]\w+=0[\da-f]{31}/, '');
      if (!PATHS.includes(path)) return { status: 404 };
      const id = `0${randomBytes(16).toString('hex').slice(1)}`;
      const links = PATHS.map((to) => a(needsId(request) ? withId(to, id) : to, `Go to ${to}`));
      return {
        headers: { 'set-cookie': 'seen=1' },
        body: page(`Page ${path}`, paragraphs(path) + `<p>${sentence(links)}</p>`),
      };
    },
  });
  const first = await crawlSite(site.url());
  expect(first.rows.map(({ url }) => url)).toEqual(PATHS.map(site.url));
  expect(first.text('/')).toContain(`(${site.url('/topic?t=1')})`);
  expect(site.requests.length).toBeLessThan(12);
  expect((await crawlSite(site.url(), { out: first.out })).summary).toMatchObject({ unchanged: 4, pages: 4 });
  await reconvert(first.out, { remove: 'nav' });
  expect(PATHS.map(first.text).join()).not.toMatch(/[=/]0[\da-f]{31}/);
});

const sentence = (links: string[]) =>
  `The other pages of this small site are worth a look as well, and here they are: ${links.join(', ')}.`;

test('ids that stay the same name pages, also under the name sid', async () => {
  const paths = ['/story?sid=41', '/story?sid=42', '/1a2b3c4d5e/one', '/1a2b3c4d5e/two', '/1a2b3c4d5e/three'];
  const site = await serveProgram(
    ({ pathname, search }) =>
      ['/', ...paths].includes(pathname + search) &&
      page(pathname + search, paragraphs(pathname + search) + list(paths.map((path) => a(path)))),
  );
  expect((await crawlSite(site.url())).exported).toEqual(['/', ...paths].sort());
  expect(site.hits('/')).toBe(2);
});

test('--ignore-param joins URLs, is remembered, and leaves the pages of an older export to --prune', async () => {
  const site = await serveProgram(({ pathname, search }) => {
    if (pathname === '/old') return redirect('/b?ref=old');
    return (
      /^\/[ab]?$/.test(pathname) &&
      page(pathname, paragraphs(pathname + search) + list(['/a?ref=top', '/a?ref=foot', '/old'].map((path) => a(path))))
    );
  });
  const { out, exported } = await crawlSite(site.url());
  expect(exported).toEqual(['/', '/a?ref=foot', '/a?ref=top', '/b?ref=old']);
  expect((await crawlSite(site.url(), { out, ignoreParam: 'ref' })).summary).toMatchObject({
    added: 2,
    variantsKept: 3,
    failed: 0,
  });
  const pruned = await crawlSite(site.url(), { out, prune: true });
  expect([pruned.exported, pruned.files.length]).toEqual([['/', '/a', '/b'], 3]);
});
