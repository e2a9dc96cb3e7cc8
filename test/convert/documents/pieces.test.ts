import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { convertResource } from '../../../src/convert/index.js';
import { fillSlots } from '../../../src/convert/image-slots.js';
import { TEXT_READERS } from '../../../src/convert/documents/index.js';
import { piecesIn } from '../../../src/convert/documents/content.js';
import { Grid } from '../../../src/convert/documents/packed-grid.js';
import { attempt, converted, markdownOf } from '../support.js';

const lines = (count: number, lineAt: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => lineAt(at)).join('\n');
const LOG = lines(3000, (at) => `2027-01-01 INFO request ${at} served  `).trimEnd();

test.each([
  ['csv', lines(9000, (at) => `${at},a,b`)],
  ['text', LOG],
  ['text', lines(9000, (at) => `- item ${at}`)],
  ['markdown', `a|b\n-|-\n${lines(9000, (at) => `${at}|value`)}`],
  ['json', JSON.stringify(LOG)],
] as const)('a long %s file comes in many short pieces', async (format, text) => {
  const lengths = [...(await TEXT_READERS[format](text)).pieces].map(({ html }) => html.length);
  expect(lengths.length).toBeGreaterThan(5);
  expect(Math.max(...lengths.slice(1))).toBeLessThan(30_000);
});

test('a long CSV is one table, with one account', async () => {
  const csv = `Prices\n\nid,name,note\n${lines(600, (at) => `${at},a|b,${at % 2 ? '"x\ny"' : ''}`)}`;
  const { markdown, quality } = await converted(csv, { name: 'a.csv' });
  const rows = lines(600, (at) => `| ${at} | a\\|b | ${at % 2 ? 'x<br>y' : ''} |`);
  expect(markdown).toBe(`Prices\n\n| id | name | note |\n| --- | --- | --- |\n${rows}`);
  expect(quality).toMatchObject({ grade: 'A', recall: 1, structure: { after: { tables: 1, rows: 601 } } });
});

test('a table too wide for pipes is one HTML table', async () => {
  const markdown = await markdownOf(
    lines(12, (at) => Array(501).fill(at).join()),
    { name: 'a.csv' },
  );
  expect(markdown.match(/<\/?table>|<tr>|…/g)).toEqual(['<table>', ...Array(12).fill('<tr>'), '</table>']);
});

test('long text stays as typed, whatever its blocks', async () => {
  const blocks = ['# Title', '```\n<b>\n\n</b>\n```', '  indented words', '- a\n\n- b', '> quote', '[far]\n\n'];
  const table = `a|b\n-|-\n${lines(6000, (at) => `${at}|value`)}`;
  const text = `${lines(5000, (at) => `${blocks[at % 6]}\n`)}\n${LOG}\n\n${table}\n\n[far]: https://far.test/`;
  const { markdown, links, quality } = await converted(text, { name: 'a.md' });
  expect(markdown).toBe(text);
  expect(links).toEqual(['https://far.test/']);
  expect(quality.structure.after).toMatchObject({ tables: 1, rows: 6001, links: 833 });
});

test('long JSON is one block of code, with a fence that its text cannot close', async () => {
  const json = JSON.stringify([...Array(2000).fill('😀 <b>'), '```'], null, 1);
  const { markdown, quality } = await converted(json, { name: 'a.json' });
  expect(markdown).toBe(`\`\`\`\`json\n${json}\n\`\`\`\``);
  expect(quality.structure.after.codeBlocks).toBe(1);
});

test('markup that reaches across a cut stays text', async () => {
  const text = `open \` and *\n${LOG}\nclose \` <script>go()</script> \` a*b\n${LOG}`;
  const html = new MarkdownIt({ html: true }).render(await markdownOf(text, { name: 'a.txt' }));
  expect(html).not.toMatch(/<script|<em|…/);
  expect(html.match(/<p>/g)).toHaveLength(1);
});

test("each piece's images are found in the whole", async () => {
  const text = lines(2500, (at) => `Some words and ![a](https://site.test/${at}.png)\n`);
  const resource = { bytes: Buffer.from(text), name: 'a.md' };
  const result = await convertResource({ resource, rules: {}, savesImages: true });
  if (result.kind !== 'converted') throw new Error(result.detail);
  const { markdown, imageSlots } = result.conversion;
  expect(fillSlots(markdown, imageSlots, (url) => url.slice(18))).toBe(
    text.trimEnd().replaceAll('https://site.test/', ''),
  );
});

test('a cell far down a sheet is written and counted as one in its first rows is', async () => {
  const parts = [
    ...'aZé語7_*~`\\|<>[]()&#;$^{}!:.-+="\'/@ \t\n\u00a0\u00ad\u200b\u200c\x01😀',
    '&amp;',
    '$x^2$',
    'http://a.test/_',
  ];
  const cell = fc.array(fc.constantFrom(...parts), { maxLength: 6 }).map((signs) => signs.join(''));
  const filler = lines(300, (at) => `${at},b,c`);
  const property = fc.asyncProperty(fc.array(fc.tuple(cell, cell), { minLength: 40, maxLength: 40 }), async (rows) => {
    const csv = rows.map((row) => ['1', ...row].map((text) => `"${text.replaceAll('"', '""')}"`).join()).join('\n');
    const early = await converted(`a,b,c\n${csv}\n${filler}`, { name: 'a.csv' });
    const late = await converted(`a,b,c\n${filler}\n${csv}`, { name: 'a.csv' });
    expect(late.markdown.split('\n').slice(-40)).toEqual(early.markdown.split('\n').slice(2, 42));
    expect(late.quality.structure).toEqual(early.quality.structure);
    expect(late.quality.recall).toBeCloseTo(early.quality.recall, 3);
  });
  await fc.assert(property, { seed: 3, numRuns: 25 });
});

test('a sheet past the limit is refused, whether its cells are filled or only implied', async () => {
  const csv = `${Array(5000).fill('a').join()}\n${lines(2100, () => '1,2')}`;
  expect(await attempt(csv, { name: 'a.csv' })).toMatchObject({
    reason: 'too-large',
    detail: 'A sheet has more than 10,000,000 cells',
  });
  const [grid, row] = [new Grid(), Array(10_000).fill('a')];
  expect(() => Array.from({ length: 1001 }, (_, at) => grid.add(at, row))).toThrow('10,000,000 cells');
});

test('a long document is cut only between its blocks', () => {
  const html = lines(
    3000,
    (at) => `<p>${at}</p><ul><li><p>a</p><table role="table"><tr><td><p>b</p></td></tr></table></li></ul>`,
  );
  const pieces = [...piecesIn(html)].map((piece) => piece.html);
  expect(pieces.join('')).toBe(html);
  expect(pieces.length).toBeGreaterThan(5);
  for (const piece of pieces) expect(piece).toMatch(/^<p>\d/);
});
