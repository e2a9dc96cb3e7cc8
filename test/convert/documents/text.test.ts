import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import footnotes from 'markdown-it-footnote';
import { describe, expect, test } from 'vitest';
import { attempt, converted, markdownOf } from '../support.js';

describe('CSV', () => {
  const TABLE = '| name | zip |\n| --- | --- |\n| Zoë | 00123 |\n| Ada, B | N/A |';
  test.each([
    ['commas', 'name,zip\nZoë,00123\n"Ada, B",N/A\n'],
    ['semicolons and Windows line ends', '\ufeffname;zip\r\nZoë;00123\r\nAda, B;N/A\r\n'],
    ['a delimiter line', 'sep=|\nname|zip\nZoë|00123\nAda, B|N/A'],
    ['tabs in UTF-16', Buffer.from('\ufeffname\tzip\nZoë\t00123\nAda, B\tN/A', 'utf16le')],
    ['a code fence around it', '```csv\nname,zip\nZoë,00123\n"Ada, B",N/A\n```\n'],
    ["a terminal's colours", 'name,zip\n\x1b[1;32mZoë\x1b[0m,00123\n"Ada, B",N/A'],
    ['empty rows and columns', ',name,zip,\n,,,\n,Zoë,00123,\n\n,"Ada, B",N/A,\n'],
  ])('with %s', async (_, content) => {
    expect(await markdownOf(content, { name: 'a.csv' })).toBe(TABLE);
  });

  test('titles stand above the table, and a second table is its own', async () => {
    expect(await markdownOf('Prices, 2026\n\nitem;price\ntea;1,5\n\nzone;days\nnorth;3\n', { name: 'a.csv' })).toBe(
      'Prices, 2026\n\n| item | price |\n| --- | --- |\n| tea | 1,5 |\n\n| zone | days |\n| --- | --- |\n| north | 3 |',
    );
  });

  test('quotation marks inside a value swallow no rows', async () => {
    expect(await markdownOf('name,count\n"Big" box,3\nbag,4\n"Tin" can,5\n', { name: 'a.csv' })).toBe(
      '| name | count |\n| --- | --- |\n| "Big" box | 3 |\n| bag | 4 |\n| "Tin" can | 5 |',
    );
  });

  test('an unclosed quotation mark is named', async () => {
    expect(await attempt('a,b\n1,"2\n3,4', { name: 'a.csv' })).toMatchObject({
      detail: expect.stringContaining('row 2'),
    });
  });
});

describe('Markdown and plain text', () => {
  test('HTML in a cell past the width of its table does not survive', async () => {
    expect(await markdownOf('| a |\n|---|\n| x | <img src=x onerror=f()> |', { name: 'a.md' })).toBe(
      '| a |\n| --- |\n| x |',
    );
  });

  test('pass through as they were typed', async () => {
    const typed =
      'Title\n=====\n\n* a_b\n*   `<b>` [c](d.md)[^1]\n\n~~~js\n<script>\n~~~\n\n|a|\n|-|\n|b|\n\n[^1]: A note here.';
    for (const name of ['a.md', 'a.txt']) expect(await markdownOf(`${typed}\n`, { name })).toBe(typed);
  });

  test('front matter becomes metadata, and links are found and made absolute', async () => {
    const typed = '---\ntitle: Guide\n---\n* kept\n\nSee [b][k].\n\nOr https://b.test/x\n\n[k]: b.md\n';
    expect(await converted(typed, { url: 'https://a.test/d/a.md', contentType: 'text/markdown' })).toMatchObject({
      markdown: '* kept\n\nSee [b](https://a.test/d/b.md).\n\nOr https://b.test/x\n\n[k]: b.md',
      metadata: { title: 'Guide' },
      links: ['https://a.test/d/b.md', 'https://b.test/x'],
    });
  });

  test('the fields of front matter that are not kept are named', async () => {
    const { quality } = await converted('---\ntitle: Guide\nlang: en\ntags: [a]\nslug: b\n---\nText', { name: 'a.md' });
    expect(quality.warnings).toEqual(['These fields of its front matter are left out: tags, slug']);
  });

  test('HTML is converted in Markdown, and is text in plain text', async () => {
    expect(await markdownOf('A <b>bold</b> word\n\nList<String>', { name: 'a.md' })).toBe(
      'A **bold** word\n\nList\\<String>',
    );
    expect(await markdownOf('A <b>bold</b> word', { name: 'a.txt' })).toBe('A \\<b>bold\\</b> word');
  });

  test('a text with footnotes is rewritten as a whole, and keeps them', async () => {
    const typed = 'See [b](b.md).[^n]\n\n[^n]: <b>more</b> words';
    expect(await converted(typed, { name: 'a.md' })).toMatchObject({
      markdown: 'See [b](b.md).[^1]\n\n[^1]: **more** words',
      quality: { grade: 'A' },
    });
    expect(await markdownOf('A[^n]\n\n> [^n]: <script>f()</script>', { name: 'a.md' })).not.toContain('<script');
  });

  test('no script, handler or javascript: link is ever live', async () => {
    const pieces = [
      ...[
        '\n',
        '\n\n',
        '    ',
        '  ',
        '- ',
        '> ',
        '```',
        '`',
        '\\',
        'word',
        '| a |\n|---|\n',
        '<!-- -->',
        '<div>',
        '[^1]',
        '[^1]: ',
        '[k]',
        '[k]: ',
      ],
      ...[
        '<script>f()</script>',
        '<img src=x onerror=f()>',
        '[a](javascript:f())',
        '<javascript:f()>',
        'jav&#97;script:f()',
      ],
    ];
    const reader = new MarkdownIt({ html: true }).use(footnotes);
    reader.validateLink = () => true;
    const documents = fc.array(fc.constantFrom(...pieces), { maxLength: 12 });
    const property = fc.asyncProperty(documents, fc.constantFrom('a.md', 'a.txt'), async (parts, name) => {
      const result = await attempt(`Start[^1] [k]\n\n${parts.join('')}`, { name });
      expect(result.kind).toBe('converted');
      expect(reader.render(result.conversion.markdown)).not.toMatch(/<script|<[^<>]*\sonerror=f|href="javascript:/);
    });
    await fc.assert(property, { seed: 6, numRuns: 500 });
  });
});
