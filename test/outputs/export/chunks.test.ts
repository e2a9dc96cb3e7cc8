import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { chunksOfPage } from '../../../src/outputs/export/chunks.js';
import { rememberingLines } from '../../../src/outputs/export/remembered-counts.js';
import { loadTokenCounter } from '../../../src/convert/text/tokens.js';
import { wordsOf } from '../../../src/convert/text/words.js';

const count = await loadTokenCounter();
const markdownIt = new MarkdownIt({ html: true });
const render = (text: string) => markdownIt.render(text);
const page = { status: 'ok', file: 'pages/a.md', url: 'https://site.test/a' } as const;
const chunks = (markdown: string, max = 512, row = {}) => [...chunksOfPage({ ...page, ...row }, markdown, max, count)];
const times = (length: number, make: (index: number) => string) => Array.from({ length }, (_, index) => make(index));

function texts(markdown: string, max: number) {
  const pieces = chunks(markdown, max).map(({ text }) => text);
  expect(pieces.length).toBeGreaterThan(1);
  expect(Math.max(...pieces.map(count))).toBeLessThanOrEqual(max);
  return pieces;
}

describe('sections', () => {
  test('split at headings, but not at a comment in code, and a bare heading opens the next', () => {
    const found = chunks('Intro\n\n# Guide\n\n## Use `npm`\n\n```sh\n# comment\n```\n\n### Deep\n\nx\n\n## Next\n\ny');
    expect(found.map(({ url, headings, text }) => [url, headings, text])).toEqual([
      [page.url, [], 'Intro'],
      [`${page.url}#use-npm`, ['Guide', 'Use npm'], '# Guide\n\n## Use `npm`\n\n```sh\n# comment\n```'],
      [`${page.url}#deep`, ['Guide', 'Use npm', 'Deep'], '### Deep\n\nx'],
      [`${page.url}#next`, ['Guide', 'Next'], '## Next\n\ny'],
    ]);
  });

  test("take the real page's anchors in turn, and else GitHub's", () => {
    const headings = [{ text: 'Notes' }, { text: 'Notes', anchor: 'id 2' }];
    const urls = chunks('## Notes\n\na\n\n## Notes\n\nb\n\n## Notes\n\nc', 512, { headings }).map(({ url }) => url);
    expect(urls).toEqual([`${page.url}#notes`, `${page.url}#id%202`, `${page.url}#notes-2`]);
  });

  test("keep an app's route", () => {
    const row = { url: 'https://site.test/#/guide', headings: [{ text: 'One', anchor: '/guide?id=one' }] };
    const urls = chunks('## One\n\na\n\n## Two\n\nb', 512, row).map(({ url }) => url);
    expect(urls).toEqual(['https://site.test/#/guide?id=one', 'https://site.test/#/guide']);
  });
});

test('an id follows the page and the text, and repeated text still gets its own', () => {
  const ids = (markdown: string, row = {}) => chunks(markdown, 512, row).map(({ id }) => id);
  const before = ids('## A\n\nsame\n\n## A\n\nsame');
  expect(new Set(before).size).toBe(2);
  expect(ids('## New\n\nfirst\n\n## A\n\nsame\n\n## A\n\nsame', { title: 'Other' }).slice(1)).toEqual(before);
  expect(ids('## A\n\nsame', { url: 'https://site.test/b' })).not.toContain(before[0]);
});

describe('a long block', () => {
  const code = times(60, (index) => `  call(${index}, "<b>");${index % 7 ? '' : '\n'}`).join('\n');
  const codeIn = (text: string) =>
    markdownIt.parse(text, {}).flatMap(({ type, info, content }) => (type === 'fence' && info === 'js' ? content : []));

  test.each([
    ['alone', (fence: string) => `## Title\n\n${fence}`],
    ['in a list', (fence: string) => `1. Run\n\n${fence.replace(/^(?=.)/gm, '   ')}`],
    ['in a quote', (fence: string) => fence.replace(/^/gm, '> ')],
  ])('of code %s becomes closed fences that hold every line', (_, place) => {
    const pieces = texts(place(`\`\`\`\`js\n${code}\n\`\`\`\``), 64);
    expect(pieces.flatMap(codeIn).join('')).toBe(`${code}\n`);
    for (const piece of pieces) expect(render(`${piece}\n\nafter`)).toMatch(/<p>after<\/p>\n$/);
  });

  test('of rows repeats its header, below a heading that is not left alone', () => {
    const rows = times(40, (index) => `| row ${index} | a \\| b |`);
    const pieces = texts(['## Sizes\n', '| Name | Value |', '| --- | --- |', ...rows].join('\n'), 64);
    for (const piece of pieces) expect(piece).toMatch(/^(## Sizes\n\n)?\| Name \| Value \|\n\| --- \| --- \|\n\| row/);
    expect(pieces.join('\n').match(/^\| row.*/gm)).toEqual(rows);
  });

  test('in one cell stays in its column', () => {
    const pieces = texts(`| A | B |\n| - | - |\n| key | ${'Long text here. '.repeat(40)}|`, 48);
    for (const piece of pieces.slice(1)) expect(render(piece)).toContain('<td></td>\n<td>Long');
  });

  test('of HTML rows repeats its header', () => {
    const rows = times(30, (index) => `<tr><td colspan="2">row ${index}</td></tr>`);
    const head = '<table>\n<thead>\n<tr><th>Name</th></tr>\n</thead>\n<tbody>\n';
    const pieces = texts(`${head}${rows.join('\n')}\n</tbody>\n</table>`, 100);
    for (const piece of pieces) expect(piece).toMatch(new RegExp(`^${head}[^]+</table>$`));
    expect(pieces.join('\n').match(/^<tr><td.*/gm)).toEqual(rows);
  });

  test('of prose is cut between sentences, in Chinese too', () => {
    for (const piece of texts('这是一个很长的句子，没有空格。'.repeat(40), 50)) expect(piece).toMatch(/。$/);
    for (const piece of texts('See [the. docs](https://a.test/x) now. '.repeat(40), 50))
      expect(piece).toMatch(/now\. ?$/);
  });

  test('of inline code never becomes live HTML', () => {
    const pieces = texts(`Use \`${'<script>go()</script> '.repeat(40)}\` or \\<img src=x>.`, 32);
    expect(pieces.map(render).join('')).not.toMatch(/<script|<img/);
  });

  test('of indented code stays code', () => {
    for (const piece of texts(`    ${'<b>bold</b> '.repeat(40)}`, 32)) expect(render(piece)).toMatch(/^<pre>/);
  });

  test('inside thousands of quotes keeps its words', () => {
    expect(
      texts(`${'> '.repeat(3000)}${'word '.repeat(900)}`, 512)
        .join(' ')
        .match(/word/g),
    ).toHaveLength(900);
  });

  test('without any gap is cut between whole characters', () => {
    const run = '𝒳'.repeat(500);
    const pieces = texts(run, 16);
    expect(pieces.join('')).toBe(run);
    expect(pieces.join('\n')).not.toMatch(/\p{Cs}/u);
  });
});

test('a line that leads into a block stays with it', () => {
  const pieces = texts(`${'Word '.repeat(20)}\n\nExample:\n\n\`\`\`\n${'call() '.repeat(8)}\n\`\`\``, 32);
  expect(pieces[1]).toMatch(/^Example:\n\n```/);
});

test('any Markdown gives chunks within the limit that hold all of its words', () => {
  const word = fc.constantFrom(
    'alpha',
    'beta.',
    '`a b`',
    '[x y](z)',
    '中文',
    '\\*',
    '|',
    '<|endoftext|>',
    '😀',
    '**b**',
  );
  const line = fc.array(word, { maxLength: 30, size: 'max' }).map((words) => words.join(' '));
  const start = fc.constantFrom(
    '',
    '',
    '\n',
    '# ',
    '### ',
    '- ',
    '  - ',
    '> ',
    '> 1. ',
    '    ',
    '```\n',
    '| a |\n|-|\n',
  );
  const markdown = fc
    .array(fc.tuple(start, line), { maxLength: 15 })
    .map((lines) => lines.map((parts) => parts.join('')).join('\n'));
  const property = fc.property(markdown, fc.integer({ min: 16, max: 100 }), (text, max) => {
    const found = chunks(text, max);
    expect(found.filter(({ tokens }) => tokens > max)).toEqual([]);
    const left = found.flatMap((chunk) => wordsOf(chunk.text));
    expect(wordsOf(text).filter((wanted) => !left.includes(wanted) || !left.splice(left.indexOf(wanted), 1))).toEqual(
      [],
    );
  });
  fc.assert(property, { seed: 8, numRuns: 300 });
});

test('counting a text line by line gives the tokens of the whole', () => {
  const parts = [...' \n\r\t/.)`\x85\xa0\ufeff1a漢é', '\n\n', '  ', "'s", 'Word', ' word', '1234', '\u0301', '| --'];
  const text = fc.array(fc.constantFrom(...parts), { maxLength: 12 }).map((chosen) => chosen.join(''));
  const countByLine = rememberingLines(count);
  fc.assert(
    fc.property(text, (sample) => countByLine(sample) === count(sample)),
    { seed: 5, numRuns: 5000 },
  );
});
