import { decode } from 'fast-png';
import { PDFDocument, PDFName, PDFString, StandardFonts } from 'pdf-lib';
import { expect, test } from 'vitest';
import { attempt, converted, markdownOf, PNG } from '../support.js';

/** Text, its left edge, and its distance from the top. */
type Mark =
  [text: string, x: number, y: number, style?: { size?: number; font?: keyof typeof StandardFonts }] | 'image';

async function pdf(pages: Mark[][], change?: (document: PDFDocument) => void) {
  const document = await PDFDocument.create({ updateMetadata: false });
  for (const marks of pages) {
    const page = document.addPage([600, 800]);
    for (const mark of marks) {
      if (mark === 'image') page.drawImage(await document.embedPng(PNG), { x: 50, y: 300, width: 200, height: 200 });
      else {
        const [text, x, y, { size = 10, font = 'Helvetica' } = {}] = mark;
        page.drawText(text, { x, y: 800 - y, size, font: document.embedStandardFont(StandardFonts[font]) });
      }
    }
  }
  change?.(document);
  return Buffer.from(await document.save({ useObjectStreams: false }));
}

const lines = (texts: string[], x: number, y: number) => texts.map((text, at): Mark => [text, x, y + 12 * at]);
const LEFT = [
  'The harbour was founded by fishermen who had',
  'need of shelter from the gales, and it grew slow-',
  'ly for five hundred years, until the day when the',
  'railway reached the coast and the town began to',
];
const RIGHT = [
  'double in size every decade, spreading up the hill',
  'behind the customs house and along the river to',
  'the mill, where the well-known bridge was built in',
  'the last year of the reign of the old queen herself.',
];
const STORY = [...LEFT, ...RIGHT].join(' ').replace('slow- ly', 'slowly');

test('headings, paragraphs, lists and code', async () => {
  const file = await pdf([
    [
      ['The Harbour', 50, 60, { size: 20 }],
      ['1 History', 50, 100, { size: 14 }],
      ...lines([...LEFT, ...RIGHT], 50, 120),
      ['Rules', 50, 240, { font: 'HelveticaBold' }],
      ...lines(['• Moor bow first', '• Pay at the gate'], 50, 260),
      ['if late:', 50, 300, { font: 'Courier' }],
      ['wait()', 62, 312, { font: 'Courier' }],
    ],
  ]);
  expect(await markdownOf(file)).toBe(
    `# The Harbour\n\n## 1 History\n\n${STORY}\n\n### Rules\n\n- Moor bow first\n- Pay at the gate\n\n\`\`\`\nif late:\n  wait()\n\`\`\``,
  );
});

test('a listing with a comment does not join the table under it', async () => {
  const code = { font: 'Courier' } as const;
  const row = (name: string, value: string, y: number): Mark[] => [
    [name, 50, y],
    [value, 300, y],
  ];
  const file = await pdf([
    [
      ['if late:', 50, 100, code],
      ['wait()', 62, 112, code],
      ['# tide', 122, 112, code],
      ...row('Zone', 'Boats', 136),
      ...row('North', '12', 152),
      ...row('South', '3', 168),
    ],
  ]);
  expect(await markdownOf(file)).toMatch(/# tide\n```\n\n\| Zone \| Boats \|\n\| --- \| --- \|\n\| North \| 12 \|/);
});

const [left, right] = [lines(LEFT, 50, 100), lines(RIGHT, 310, 100)];
test.each([
  ['one after the other', [...left, ...right]],
  ['right one first', [...right, ...left]],
  ['line by line across the page', left.flatMap((mark, at) => [mark, right[at]])],
])('two columns drawn %s are read in order', async (_, marks) => {
  const title: Mark = ['A title that is long enough to span both columns', 50, 60, { size: 18 }];
  expect(await markdownOf(await pdf([[title, ...marks]]))).toBe(`# ${title[0]}\n\n${STORY}`);
});

test('a paragraph runs on over the page, past its heads and numbers', async () => {
  const page = (texts: string[], number: number): Mark[] => [
    ['Harbour report', 50, 30],
    ...lines(texts, 50, 100),
    [`Page ${number} of 2`, 280, 770],
  ];
  expect(await markdownOf(await pdf([page(LEFT, 1), page(RIGHT, 2)]))).toBe(`Harbour report\n\n${STORY}`);
});

const CELLS: Mark[][] = [
  [
    ['Quay', 50, 100],
    ['Use', 150, 100],
    ['Ships', 350, 100],
  ],
  [
    ['North', 50, 118],
    ['Containers and bulk cargo from', 150, 118],
    ['1,204', 350, 118],
  ],
  [
    ['East', 50, 148],
    ['Closed', 150, 148],
  ],
  [
    ['West', 50, 166],
    ['Yachts', 150, 166],
    ['95', 364, 166],
  ],
];
const WRAPPED: Mark = ['the whole region', 150, 130];
test.each([
  ['cell by cell', CELLS.flat().toSpliced(5, 0, WRAPPED)],
  ['line by line', CELLS.flat().toSpliced(6, 0, WRAPPED)],
  ['column by column', [...CELLS.flat(), WRAPPED].sort((a, b) => a[1] - b[1] || a[2] - b[2])],
])('a table drawn %s keeps its rows', async (_, marks) => {
  expect(await markdownOf(await pdf([marks]))).toBe(
    '| Quay | Use | Ships |\n| --- | --- | --- |\n| North | Containers and bulk cargo from the whole region | 1,204 |\n| East | Closed |  |\n| West | Yachts | 95 |',
  );
});

test('a link takes the words under it', async () => {
  const file = await pdf([[['See the archive for more.', 50, 100]]], (document) => {
    const action = { S: 'URI', URI: PDFString.of('https://a.test/more') };
    const link = document.context.obj({ Type: 'Annot', Subtype: 'Link', Rect: [70, 697, 120, 710], A: action });
    document.getPage(0).node.addAnnot(document.context.register(link));
  });
  expect(await markdownOf(file)).toBe('See [the archive](https://a.test/more) for more.');
});

test('pages with no text layer are named, and their images saved', async () => {
  const file = await pdf([[['Text', 50, 100]], ['image'], [], ['image']]);
  const { markdown, quality, assets } = await converted(file, { assetFolder: 'assets/' });
  expect(quality).toMatchObject({ partial: true, warnings: ['No text layer on pages 2, 4'] });
  expect(markdown).toBe(`Text\n\n![](assets/${assets[0].name})`);
  expect(decode(assets[0].bytes)).toMatchObject({ width: 40, height: 40 });
  expect(await markdownOf(file)).toBe('Text');
});

test('a scan, an encrypted file and a cut one fail with their causes', async () => {
  const failure = (cause: string) => ({ kind: 'failed', detail: expect.stringContaining(cause) });
  const text: Mark[][] = [[['Text', 50, 100]]];
  const encrypted = await pdf(text, ({ context }) => {
    const key = PDFString.of('k'.repeat(32));
    context.trailerInfo.Encrypt = context.obj({ Filter: 'Standard', V: 1, R: 2, O: key, U: key, P: -4 });
  });
  expect(await attempt(await pdf([['image']]))).toMatchObject(failure('no text layer'));
  expect(await attempt(encrypted)).toMatchObject(failure('encrypted'));
  expect(await attempt((await pdf(text)).subarray(0, 500))).toMatchObject(failure('cut short'));
  expect(await attempt('Not found', { name: 'a.pdf' })).toMatchObject(failure('not a PDF'));
});

test('what is filled into a form stands beside its labels, but for a password', async () => {
  const labels = ['Ship', 'Quay', 'Paid', 'Code'].map((label, at): Mark => [label, 50, 100 + 30 * at]);
  const file = await pdf([labels], (document) => {
    const [form, page] = [document.getForm(), document.getPage(0)];
    const [ship, quay] = [form.createTextField('ship'), form.createDropdown('quay')];
    const [paid, code] = [form.createCheckBox('paid'), form.createTextField('code')];
    ship.setText('Mary Rose');
    quay.setOptions(['North', 'East']);
    quay.select('East');
    code.setText('secret');
    code.enablePassword();
    for (const [at, field] of [ship, quay, paid, code].entries())
      field.addToPage(page, { x: 150, y: 695 - 30 * at, width: 100, height: 16 });
    paid.check();
  });
  expect(await markdownOf(file)).toBe('| Ship | Mary Rose |\n| --- | --- |\n| Quay | East |\n| Paid | ☑ |\n\nCode');
});

test('vertical writing is read down each line, and its lines from the right', async () => {
  const columns = ['港は漁師たちによって開かれ町はその後五百年の間に', 'ゆっくりと大きくなった。'];
  const file = await pdf([[]], (document) => {
    const { context } = document;
    const name = { Type: 'Font', BaseFont: 'HeiseiMin-W3' };
    const CIDSystemInfo = { Registry: PDFString.of('Adobe'), Ordering: PDFString.of('Japan1'), Supplement: 2 };
    const FontDescriptor = { Type: 'FontDescriptor', FontName: name.BaseFont, Flags: 6 };
    const DescendantFonts = [{ ...name, Subtype: 'CIDFontType0', CIDSystemInfo, FontDescriptor }];
    const font = context.obj({ ...name, Subtype: 'Type0', Encoding: 'UniJIS-UCS2-V', DescendantFonts });
    const hexOf = (text: string) => Buffer.from(text, 'utf16le').swap16().toString('hex');
    const drawn = columns.map((text, at) => `BT /V 10 Tf ${500 - 12 * at} 700 Td <${hexOf(text)}> Tj ET`);
    const { node } = document.getPage(0);
    node.setFontDictionary(PDFName.of('V'), context.register(font));
    node.addContentStream(context.register(context.stream(drawn.join('\n'))));
  });
  expect(await markdownOf(file)).toBe(columns.join(''));
});

test("reading a PDF leaves the thread's built-ins as they were", async () => {
  await markdownOf(await pdf([[['Word', 50, 50]]]));
  const { push } = Array.prototype;
  // The library's own hide behind a `toString` of its own, but cannot hide their prototypes.
  expect([push, JSON.parse, JSON.stringify].map((builtIn) => builtIn.prototype)).toEqual(Array(3).fill(undefined));
});
