import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { Findings } from '../../../src/outputs/report/findings.js';
import { reportMarkdown } from '../../../src/outputs/report/report-md.js';
import { summarise } from '../../../src/outputs/report/summary.js';
import { quality } from '../export/support.js';
import { crawlSite, fileOf } from '../../support/exports.js';
import { article, serveSite } from '../../support/site.js';

const read = (out: string, name: string) => readFileSync(join(out, name), 'utf8');
const changes = { counts: () => ({ added: 0, changed: 0, removed: 0, reconverted: 0 }), sample: () => [] };
const notes = { run: 1, warnings: [], changes };

function reportOn(rows: object[]) {
  const findings = new Findings();
  for (const row of rows) findings.add({ status: 'ok', url: 'https://site.test/', ...row });
  return reportMarkdown(findings, [], notes);
}

test("llms.txt follows the site's folders, and stays the same while the site does", async () => {
  const paths = ['/about/', '/docs/', '/docs/p10', '/docs/p2', '/docs/api/x', '/zoo'];
  const home = `<meta name="description" content="All\nabout [it]">${article('Home', [...paths, '/index.html'])}`;
  const site = await serveSite({
    '/': home,
    '/index.html': home,
    ...Object.fromEntries(paths.map((path) => [path, article(path)])),
  });
  const { out } = await crawlSite(site.url());
  const entry = (path: string) => `- [${path}](${fileOf(site.url(path))})`;
  const wanted = [
    '# Home\n\n> All about \\[it\\]\n\n## /\n',
    `- [Home](${fileOf(site.url())}): All about \\[it\\]`,
    ...['/about/', '/zoo'].map(entry),
    '\n## /docs/\n',
    ...['/docs/', '/docs/p2', '/docs/p10'].map(entry),
    `\n## /docs/api/\n\n${entry('/docs/api/x')}\n`,
  ].join('\n');
  expect(read(out, 'llms.txt')).toBe(wanted);
  site.routes['/zoo'] = { status: 500 };
  await crawlSite(site.url(), { out });
  expect(read(out, 'llms.txt')).toBe(wanted);
  expect(read(out, 'report.md')).toMatch(/## Failed\n\n### http-error \(1\)\n\n.*\/zoo>: HTTP 500.*the last good copy/);
});

test('llms.txt of several sites has a section for each, and the report sums up their folders', async () => {
  const paths = ['/docs/v1/', '/docs/v1/a', '/docs/v1/api/b', '/docs/v1/api/c', '/docs/v1/lone/'];
  const manual = await serveSite(Object.fromEntries(paths.map((path) => [path, article(`Manual ${path}`, paths)])));
  const blog = await serveSite({ '/': article('Blog', ['/post/x']), '/post/x': article('Post') });
  const { out, files } = await crawlSite([manual.url('/docs/v1/'), blog.url()]);
  const [manualHost, blogHost] = [manual, blog].map(({ origin }) => new URL(origin).host);

  const [opening, ...sections] = read(out, 'llms.txt').split('\n## ');
  expect(opening).toContain(`# ${[manualHost, blogHost].sort().join(' and ')}\n\n> `);
  expect(sections.map((section) => [section.split('\n')[0], section.match(/^- /gm)!.length]).sort()).toEqual([
    [`Blog (${blogHost})`, 2],
    [`Manual /docs/v1/ (${manualHost})`, 5],
  ]);
  const { sites } = await summarise(out);
  expect(sites).toMatchObject([
    {
      site: manualHost,
      pages: 5,
      folders: [
        { folder: '/docs/v1/', pages: 5 },
        { folder: '/docs/v1/api/', pages: 2 },
      ],
    },
    { site: blogHost, pages: 2, folders: [] },
  ]);
  expect(sites[0].bytes + sites[1].bytes).toBe(files.map((file) => read(out, `pages/${file}`)).join('').length);
  expect(read(out, 'report.md')).toMatch(/^\| \/docs\/v1\/api\/ \| 2 \| \d+ B \|$/m);
});

test("report.md has the findings, and only this run's changes to the site", async () => {
  const site = await serveSite({
    '/': article('Home', ['/a', '/b', '/c', '/dead', '/secret']),
    '/a': article('A'),
    '/b': article('B'),
    '/robots.txt': 'User-agent: *\nDisallow: /secret',
  });
  const { out } = await crawlSite(site.url(), { countTokens: true });
  expect(read(out, 'report.md')).toContain(`<${site.url('/dead')}>: HTTP 404 Not Found; found on <${site.url()}>`);
  expect(read(out, 'report.md')).toMatch(/Tokens:.* saved[^]*### robots \(1\)[^]*## What Markdown cannot carry/);

  Object.assign(site.routes, { '/a': article('A2'), '/b': { status: 410 }, '/c': article('C') });
  await crawlSite(site.url(), { out });
  expect(read(out, 'report.md')).toMatch(
    /run 2\n\n1 added, 1 changed, 1 removed.*\n\n### Added\n\n.*\/c>.*\n\n### Changed\n\n.*\/a>.*\n\n### Removed\n\n.*\/b>.*removed\//,
  );

  await crawlSite(site.url(), { out, selector: 'h1' });
  expect(read(out, 'report.md')).toMatch(/No page was added, changed or removed.*\n\nReconverted: 3/);
});

test('the worst pages come first with their missing text, and the lists end', () => {
  const page = (title: string, fields: object) => ({ title, file: 'pages/a.md', quality: quality(fields) });
  const report = reportOn([
    ...Array.from({ length: 5000 }, () => page('Doubtful', { grade: 'B' })),
    page('Bad', { grade: 'C', recall: 0.7 }),
    page('Worst', { grade: 'C', recall: 0.2, missing: ['the price table'] }),
  ]);
  expect(report).toMatch(/first\n\n.*Worst.*\n.*Recall 20%.*\n.*Missing: “the price table”\n.*Bad/);
  expect(report).toContain('and 4,952 more');
  expect(report.split('\n').length).toBeLessThan(200);
});

test.each(['<img src=x onerror=go()>', '](https://evil.test) ![x](y)', '# `a` *b* _c_ &amp; ~~d~~ \\', '1. - > x'])(
  'what a site says stays text: %s',
  (said) => {
    const report = reportOn([
      { title: said, file: 'pages/a (1).md', quality: quality({ grade: 'C', warnings: [said], missing: [said] }) },
      { status: 'failed', url: undefined, path: said, reason: 'x', detail: `${said}\n\n${said}` },
    ]);
    const parser = new MarkdownIt({ html: true });
    const html = parser.render(report);
    expect(html.split(parser.utils.escapeHtml(said))).toHaveLength(7);
    expect(html).toContain('href="pages/a%20%281%29.md"');
  },
);
