import { expect, test } from 'vitest';
import { converted, markdownOf } from '../support.js';
import { officeFile, relations, xml } from './office.js';

const FORMATS = [0, 14, 10, 164, 165, 20];
const text = (at: string, value: string) => `<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`;
const number = (at: string, value: number, format = 0) =>
  `<c r="${at}" s="${FORMATS.indexOf(format)}"><v>${value}</v></c>`;
const rows = (byIndex: Record<number, string>) =>
  `<sheetData>${Object.entries(byIndex)
    .map(([index, cells]) => `<row r="${index}">${cells}</row>`)
    .join('')}</sheetData>`;

function xlsx(sheets: Record<string, string>, properties = '', states: Record<string, string> = {}) {
  const names = Object.keys(sheets);
  return officeFile('xl/workbook.xml', 'spreadsheetml.sheet', {
    'xl/workbook.xml': xml(
      'workbook',
      `<workbookPr ${properties}/><sheets>${names.map((name) => `<sheet name="${name}" state="${states[name] ?? 'visible'}" r:id="${name}"/>`).join('')}</sheets>`,
    ),
    'xl/_rels/workbook.xml.rels': relations({
      ...Object.fromEntries(names.map((name) => [name, ['worksheet', `/xl/${name}.xml`]])),
      styles: ['styles', 'styles.xml'],
      strings: ['sharedStrings', 'strings.xml'],
    }),
    'xl/strings.xml': xml('sst', '<si><r><t>N/</t></r><r><t>A</t></r><rPh><t>reading</t></rPh></si>'),
    'xl/styles.xml': xml(
      'styleSheet',
      `<numFmts><numFmt numFmtId="164" formatCode="00000"/><numFmt numFmtId="165" formatCode="#,##0.00\\ &quot;€&quot;"/></numFmts>
       <cellXfs>${FORMATS.map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs>`,
    ),
    ...Object.fromEntries(names.map((name) => [`xl/${name}.xml`, xml('worksheet', sheets[name])])),
  });
}

test.each([
  [number('A1', 45352, 14), '2024-03-01'],
  [number('A1', 0.125, 10), '12.50%'],
  [number('A1', 123, 164), '00123'],
  [number('A1', 1234.5, 165), '1,234.50 €'],
  [number('A1', 0.75, 20), '18:00'],
  [number('A1', 0.1 + 0.2), '0.3'],
  [number('A1', 123456789012345), '123456789012345'],
  [text('A1', '007'), '007'],
  ['<c t="s"><v>0</v></c>', 'N/A'],
  ['<c t="b"><v>0</v></c>', 'FALSE'],
  ['<c><f>1+1</f><v>2</v></c>', '2'],
])('%s shows as %s', async (cell, shown) => {
  expect(await markdownOf(xlsx({ Data: rows({ 1: cell }) }))).toBe(`## Data\n\n${shown}`);
});

test('rows and cells may come in any order, and the later of two counts', async () => {
  const second = `<row r="2">${text('B2', 'd') + text('A2', 'old') + text('A2', 'c')}</row>`;
  const sheet = `<sheetData>${second}<row r="1">${text('A1', 'a') + text('B1', 'b')}</row></sheetData>`;
  expect(await markdownOf(xlsx({ Data: sheet }))).toBe('## Data\n\n| a | b |\n| --- | --- |\n| c | d |');
});

test('cells that are merged far down a sheet keep their columns', async () => {
  const row = (at: number) => (at === 900 ? '' : text(`A${at}`, `a${at}`)) + text(`B${at}`, 'b');
  const data = rows(Object.fromEntries(Array.from({ length: 2000 }, (_, at) => [at + 1, row(at + 1)])));
  const markdown = await markdownOf(xlsx({ Data: `${data}<mergeCells><mergeCell ref="A899:A900"/></mergeCells>` }));
  expect(markdown.split('\n').slice(4)).toEqual(
    Array.from({ length: 1999 }, (_, at) => `| a${at + 2 === 900 ? 899 : at + 2} | b |`),
  );
});

test('dates may count from 1904', async () => {
  expect(await markdownOf(xlsx({ Data: rows({ 1: number('A1', 43890, 14) }) }, 'date1904="1"'))).toContain(
    '2024-03-01',
  );
});

test('a title stands above the header, merged cells keep their columns, and each sheet is a section', async () => {
  const sales = rows({
    2: text('B2', 'Sales in 2026'),
    3: text('B3', 'Zone') + text('C3', 'Item') + text('E3', 'Sold'),
    4: text('B4', 'North') + text('C4', 'Tea') + number('E4', 1),
    5: text('C5', 'Rice') + number('E5', 2),
  });
  const merges = '<mergeCells><mergeCell ref="B2:E2"/><mergeCell ref="B4:B5"/></mergeCells>';
  const far = rows({
    1: text('A1', 'a') + text('XFD1', 'b'),
    1048576: number('A1048576', 1) + number('XFD1048576', 2),
  });
  expect(await markdownOf(xlsx({ Sales: sales + merges, Blank: rows({}), Far: far }))).toBe(
    '## Sales\n\nSales in 2026\n\n| Zone | Item | Sold |\n| --- | --- | --- |\n| North | Tea | 1 |\n| North | Rice | 2 |\n\n' +
      '## Far\n\n| a | b |\n| --- | --- |\n| 1 | 2 |',
  );
});

test('a formula without a result is shown, and makes the result partial', async () => {
  const { markdown, quality } = await converted(xlsx({ Data: rows({ 1: '<c r="A1"><f>SUM(B1:B9)</f><v/></c>' }) }));
  expect(markdown).toContain('=SUM(B1:B9)');
  expect(quality.partial).toBe(true);
});

test('a hidden sheet is marked, and one that only a macro can show is left out', async () => {
  const sheets = { Old: rows({ 1: text('A1', 'Kept') }), Keys: rows({ 1: text('A1', 'Secret') }) };
  expect(await converted(xlsx(sheets, '', { Old: 'hidden', Keys: 'veryHidden' }))).toMatchObject({
    markdown: '## Old (hidden)\n\nKept',
    quality: { warnings: ['Sheets that only a macro can show are left out'] },
  });
});

test('hidden rows and columns that hold something are included, with a warning', async () => {
  const data = rows({ 1: text('A1', 'Kept') });
  const hiding = (from: number) => `<cols><col min="${from}" max="16384" hidden="1"/></cols>${data}`;
  const sheets = { Row: data.replace('<row', '<row hidden="1"'), Column: hiding(1), Margin: hiding(2) };
  const { markdown, quality } = await converted(xlsx(sheets));
  expect(markdown.match(/Kept/g)).toHaveLength(3);
  expect(quality.warnings).toEqual(
    ['Row', 'Column'].map((name) => `Sheet "${name}" has hidden rows or columns, which are included`),
  );
});
