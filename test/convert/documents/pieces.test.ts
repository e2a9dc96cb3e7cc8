import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { convertResource } from '../../../src/convert/index.js';
import { fillSlots } from '../../../src/convert/image-slots.js';
import { TEXT_READERS } from '../../../src/convert/documents/index.js';
import { converted, markdownOf } from '../support.js';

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
