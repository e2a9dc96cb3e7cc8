import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { suspectsBetween } from '../../../src/crawl/template/volatile/suspects.js';
import { reconvert } from '../../../src/index.js';
import { serveEditableSite } from '../../support/editable-site.js';
import { crawlSite } from '../../support/exports.js';
import { documentOf, prose } from '../../support/prose.js';
import { pathsOf } from './site.js';

const PATHS = ['/', ...pathsOf(11)];
type Line = (page: number, night: number) => string;

async function twoNights(line: Line) {
  const pagesOn = (night: number) =>
    Object.fromEntries(
      PATHS.map((path, page) => [
        path,
        documentOf(
          `Story ${prose(path, 2)}`,
          `<p>${prose(path, 40)}</p>${line(page, night)}<p>${prose(`${path}2`, 40)}</p>`,
          PATHS,
        ),
      ]),
    );
  const site = await serveEditableSite(pagesOn(1));
  const { out, files, text } = await crawlSite(site.url());
  const read = () => files.map((name) => readFileSync(join(out, 'pages', name), 'utf8'));
  const before = read();
  const night = async (number: number, edit?: () => void) => {
    Object.assign(site.pages, pagesOn(number));
    edit?.();
    return (await crawlSite(site.url(), { out })).summary;
  };
  return { summary: await night(2), night, before, read, out, site, text };
}

const teasers: Line = (page, night) => {
  const paths = [1, 2, 3].map((step) => PATHS[(page + step + night * 3) % PATHS.length]!);
  return `<h2>Weiterlesen</h2><ul>${paths.map((path) => `<li><a href="${path}">${prose(path, 6)}</a>: ${prose(`${path}t`, 12)}`).join('')}</ul>`;
};

test.each<[string, Line, string]>([
  ['a view counter', (page, night) => `<p>This page has been viewed ${990 + page + night * 7} times.</p>`, 'viewed'],
  ['a relative time', (page, night) => `<p>Posted by Ada ${page + night * 9} hours ago</p>`, 'hours ago'],
  [
    'a cache-busting query',
    (_, night) => `<p><img src="/a.png?v=${night}" alt="Map" width="400" height="300"></p>`,
    'a.png',
  ],
  ['a list of teasers', teasers, 'Weiterlesen'],
])('%s makes no change', async (_, line, shown) => {
  const { summary, before, read, out } = await twoNights(line);
  expect(before.join()).toContain(shown);
  expect(summary).toMatchObject({ changed: 0, reconverted: 0, unchanged: 12, changesHeld: 0 });
  await reconvert(out, { remove: '.nothing' });
  expect(read()).toEqual(before);
});

test('a counter under an unknown name is learned by how it moves', async () => {
  const { summary, night } = await twoNights((page, night) => `<p>Katselukerrat: ${40 + page * night + night}</p>`);
  expect([summary.changed, (await night(3)).changed]).toEqual([12, 0]);
});

test('a real change beside a counter is taken', async () => {
  const { night, site, text } = await twoNights(
    (page, night) => `<p>It was viewed ${page + night} times.</p><p>It takes 4 bolts.</p>`,
  );
  const edit = () => (site.pages['/p1.html'] = String(site.pages['/p1.html']).replace('4 bolts', '5 bolts'));
  expect(await night(3, edit)).toMatchObject({ changed: 1, unchanged: 11 });
  expect(text('/p1.html')).toContain('5 bolts');
});

test.each<[string, Line]>([
  ['price', (page, night) => `<p>Price: ${100 + page * night + night} kr</p>`],
  ['figure', (page, night) => `<p>In stock: ${page + night}</p>`],
  ['span of time', (_, night) => `<p>Default: ${night === 1 ? 30 : 90} days ago</p>`],
])('a new %s on every page is a change', async (_, line) => {
  expect((await twoNights(line)).summary).toMatchObject({ changed: 12 });
});

const judge = (before: string, now: string) => {
  const page = (line: string) => `# Title\n\n${prose('a')}\n\n${line}\n`;
  const suspects = suspectsBetween(page(before), page(now), { origin: 'https://a.test' });
  return suspects ? (suspects.length > 0 ? 'suspect' : 'idle') : 'real';
};

test.each([
  ['1 view', '1,204 views', 'idle'],
  ['By Ada · 2026-03-01 · 999 views · an hour ago', 'By Ada · 2026-03-01 · 1.2k views · 2 days ago', 'idle'],
  ['Views: 12 Replies: 3', 'Views: 14 Replies: 3', 'idle'],
  ['21 просмотр', '25 просмотров', 'idle'],
  ['阅读 120', '阅读 121', 'idle'],
  ['Aktualisiert vor einer Stunde', 'Aktualisiert vor 3 Tagen', 'idle'],
  ['更新：3時間前', '更新：2日前', 'idle'],
  ['Modifié il y a 5 minutes', 'Modifié hier', 'idle'],
  ['Posted just now', 'Posted 11 months ago', 'idle'],
  ['| [Topic](https://a.test/t) | 5 min ago |', '| [Topic](https://a.test/t) | 1h ago |', 'idle'],
  ['See [it](https://b.test/x?_=1790000000)', 'See [it](https://b.test/x?_=1790000099)', 'suspect'],
  ['More: [One](https://a.test/1)', 'More: [Two](https://a.test/2)', 'suspect'],
  ['Views: 12 Replies: 3', 'Views: 12 Replies: 4', 'real'],
  ['Updated 2026-03-01', 'Updated 2026-03-02', 'real'],
  ['Updated 1 March', 'Updated 2 March', 'real'],
  ['Version 1.2', 'Version 1.3', 'real'],
  ['Weight: 12 kg', 'Weight: 13 kg', 'real'],
  ['1000 views for $5', '1000 views for $6', 'real'],
  ['The bridge fell 30 years ago.', 'The bridge fell 40 years ago.', 'real'],
  ['It ships in 3 days.', 'It ships in 5 days.', 'real'],
  ['```\n12 views\n```', '```\n13 views\n```', 'real'],
  ['![Chart](https://a.test/img.php?id=3)', '![Chart](https://a.test/img.php?id=4)', 'real'],
  ['![Plan](https://a.test/plan.png?floor=1&v=3)', '![Plan](https://a.test/plan.png?floor=2&v=3)', 'real'],
  ['![Plan](https://a.test/plan.png?floor=1&v=3)', '![Plan](https://a.test/plan.png?floor=1&v=4)', 'idle'],
  [
    '![Plan](https://a.test/plan.png?w=9&sig=a%2Fb1c2d3)',
    '![Plan](https://a.test/plan.png?w=9&sig=x%2Fy9z8w7)',
    'idle',
  ],
  ['Get: [1.2](https://a.test/1.2.zip)', 'Get: [1.3](https://a.test/1.3.zip)', 'real'],
  ['- [One](https://a.test/1)', '- [One](https://a.test/1)\n- [Two](https://a.test/2)', 'real'],
  ['Includes 3 visits', 'Includes 4 visits', 'suspect'],
  ['阅读第3章', '阅读第4章', 'suspect'],
  ['请在3天前预约', '请在7天前预约', 'suspect'],
  ['浏览次数：120', '浏览次数：121', 'idle'],
  ['- 10,000 page views', '- 50,000 page views', 'real'],
  ['Try `7 days ago`', 'Try `9 days ago`', 'real'],
  ['Get [it](https://a.test/dl?v=2.10.1-rc1)', 'Get [it](https://a.test/dl?v=2.10.2-rc1)', 'real'],
  ['[Download 2.1](https://a.test/2.1/)', '[Download 2.2](https://a.test/2.2/)', 'real'],
  [
    '- [Bolt](https://a.test/b) €5\n- [Nut](https://a.test/n) €3',
    '- [Bolt](https://a.test/b) €9\n- [Pin](https://a.test/p) €3',
    'real',
  ],
  ['Old price', '~~Old price~~', 'real'],
  ['Read this', '**Read this**', 'real'],
])('%j, then %j: %s', (before, now, verdict) => expect(judge(before, now)).toBe(verdict));

test('a relative time that leaps on one page is a change', async () => {
  const { summary, text } = await twoNights((page, night) =>
    page === 2 ? `<p>Default: ${night === 1 ? 30 : 90} days ago</p>` : '',
  );
  expect(summary).toMatchObject({ changed: 1, unchanged: 11 });
  expect(text('/p1.html')).toContain('90 days ago');
});

test.each([
  ['30 days ago', '90 days ago', 1, false],
  ['90 days ago', '30 days ago', 1, false],
  ['30 days ago', '90 days ago', 60, true],
  ['4 weeks ago', 'a month ago', 1, true],
  ['3 days ago', '2 hours ago', 1, true],
  ['23 hours ago', 'yesterday', 0.1, true],
  ['vor einer Stunde', 'vor 3 Wochen', 1, false],
  ['۳ روز پیش', '۴ روز پیش', 1, true],
  ['۳ روز پیش', '۱۴ روز پیش', 1, false],
])('%j, then %j after %d days, is idle: %s', (before, now, days, isIdle) => {
  expect(suspectsBetween(before, now, { origin: 'https://a.test', elapsed: days * 86_400 })?.length === 0).toBe(isIdle);
});
