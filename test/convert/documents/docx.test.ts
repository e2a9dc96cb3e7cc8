import { expect, test } from 'vitest';
import { converted, markdownOf, PNG } from '../support.js';
import { CHART, CHART_MARKDOWN, docx, relations, run, xml } from './office.js';

const paragraph = (inner: string, properties = '') => `<w:p><w:pPr>${properties}</w:pPr>${inner}</w:p>`;
const drawing = (graphic: string) =>
  paragraph(
    `<w:r><w:drawing><wp:inline><wp:docPr descr="A map"/><a:graphic><a:graphicData>${graphic}</a:graphicData></a:graphic></wp:inline></w:drawing></w:r>`,
  );
const RELATIONS = 'word/_rels/document.xml.rels';

test('headings in any language, lists, tables, links, fields and footnotes', async () => {
  const item = (text: string, level: number) =>
    paragraph(run(text), `<w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="1"/></w:numPr>`);
  const row = (...cells: string[]) =>
    `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(run(cell))}</w:tc>`).join('')}</w:tr>`;
  const body = [
    paragraph(run('Plan'), '<w:pStyle w:val="Kapitel"/>'),
    paragraph(`<w:hyperlink r:id="link">${run('Site')}</w:hyperlink><w:r><w:footnoteReference w:id="2"/></w:r>`),
    item('One', 0),
    item('Inner', 1),
    paragraph(`${run('Table ')}<w:fldSimple w:instr="SEQ Table">${run('7')}</w:fldSimple>`),
    `<w:tbl>${row('Zone', 'Item')}${row('North', '&lt;b&gt;')}</w:tbl>`,
  ];
  const file = docx(body.join(''), {
    [RELATIONS]: relations({
      link: ['hyperlink', 'https://a.test/x'],
      s: ['styles', 'styles.xml'],
      f: ['footnotes', 'footnotes.xml'],
    }),
    'word/styles.xml': xml(
      'w:styles',
      `<w:style w:type="paragraph" w:styleId="Basis"><w:name w:val="Basis"/><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>
       <w:style w:type="paragraph" w:styleId="Kapitel"><w:name w:val="Anna's Kapitel"/><w:basedOn w:val="Basis"/></w:style>`,
    ),
    'word/numbering.xml': xml(
      'w:numbering',
      `<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/></w:lvl><w:lvl w:ilvl="1"><w:numFmt w:val="bullet"/></w:lvl></w:abstractNum>
       <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`,
    ),
    'word/footnotes.xml': xml('w:footnotes', `<w:footnote w:id="2">${paragraph(run('The note.'))}</w:footnote>`),
  });
  expect(await converted(file, { name: 'misnamed.txt' })).toMatchObject({
    markdown:
      '## Plan\n\n[Site](https://a.test/x)[^1]\n\n1. One\n   - Inner\n\nTable 7\n\n| Zone | Item |\n| --- | --- |\n| North | \\<b> |\n\n[^1]: The note.',
    links: ['https://a.test/x'],
    metadata: { title: 'Plan' },
    quality: { grade: 'A' },
  });
});

test('a row that starts further right keeps its columns, and returns and tabs part words', async () => {
  const cells = (...texts: string[]) => texts.map((text) => `<w:tc>${paragraph(run(text))}</w:tc>`).join('');
  const indent = '<w:trPr><w:gridBefore w:val="1"/><w:wBefore w:w="900"/></w:trPr>';
  const table = `<w:tbl><w:tr>${cells('A', 'B', 'C')}</w:tr><w:tr>${indent}${cells('b', 'c')}</w:tr></w:tbl>`;
  const line = paragraph('<w:r><w:t>one</w:t><w:cr/><w:t>two</w:t><w:ptab w:alignment="right"/><w:t>three</w:t></w:r>');
  expect(await markdownOf(docx(table + line))).toBe(
    '| A | B | C |\n| --- | --- | --- |\n|  | b | c |\n\none  \ntwo three',
  );
});

test('an image is saved where there is a folder for it, and otherwise leaves its description', async () => {
  const file = docx(drawing('<pic:pic><pic:blipFill><a:blip r:embed="i"/></pic:blipFill></pic:pic>'), {
    [RELATIONS]: relations({ i: ['image', 'media/a.png'] }),
    'word/media/a.png': PNG,
  });
  const { markdown, assets } = await converted(file, {
    assetFolder: '../assets/',
    url: 'https://a.test/a.docx',
  });
  expect(assets).toEqual([{ name: expect.stringMatching(/^[\da-f]{64}\.png$/), bytes: PNG }]);
  expect(markdown).toBe(`![A map](../assets/${assets[0].name})`);
  expect(await converted(file)).toMatchObject({ markdown: 'A map', assets: [] });
});

test('a list goes on counting after a paragraph, and headings keep their numbers', async () => {
  const numbered = (text: string, list: number, level = 0, style = '') =>
    paragraph(run(text), `${style}<w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="${list}"/></w:numPr>`);
  const level = (at: number, text: string) =>
    `<w:lvl w:ilvl="${at}"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="${text}"/></w:lvl>`;
  const body = [
    numbered('Steps', 3, 0, '<w:pStyle w:val="Heading1"/>'),
    numbered('One', 1),
    paragraph(run('Wait.')),
    numbered('Two', 1),
    numbered('Again', 3, 1, '<w:pStyle w:val="Heading2"/>'),
    numbered('Seven', 2),
    numbered('Eight', 2),
  ];
  const file = docx(body.join(''), {
    [RELATIONS]: relations({ n: ['numbering', 'numbering.xml'] }),
    'word/numbering.xml': xml(
      'w:numbering',
      `<w:abstractNum w:abstractNumId="0">${level(0, '%1.')}</w:abstractNum>
       <w:abstractNum w:abstractNumId="1">${level(0, '%1')}${level(1, '%1.%2')}</w:abstractNum>
       <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="3"><w:abstractNumId w:val="1"/></w:num>
       <w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>`,
    ),
  });
  expect(await markdownOf(file)).toBe('# 1 Steps\n\n1. One\n\nWait.\n\n2. Two\n\n## 1.1 Again\n\n7. Seven\n8. Eight');
});

test('a chart gives its title and data', async () => {
  const parts = { [RELATIONS]: relations({ c: ['chart', 'charts/a.xml'] }), 'word/charts/a.xml': CHART };
  expect(await markdownOf(docx(drawing('<c:chart r:id="c"/>') + paragraph(run('After')), parts))).toBe(
    `${CHART_MARKDOWN}\n\nAfter`,
  );
});

test('equations are reported as missing', async () => {
  const { quality } = await converted(docx(paragraph(`${run('So ')}<m:oMath><m:r><m:t>E=mc</m:t></m:r></m:oMath>`)));
  expect(quality).toMatchObject({ partial: true, warnings: ['1 equation is missing: "E=mc"'] });
});

test('a long document keeps its lists whole, and its notes in order', async () => {
  const count = 1500;
  const each = (text: (at: number) => string, gap = '') =>
    Array.from({ length: count }, (_, at) => text(at + 1)).join(gap);
  const item = (text: string) => paragraph(run(text), '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>');
  const part = (at: number) =>
    paragraph(`${run(`Part ${at}`)}<w:r><w:footnoteReference w:id="${at}"/></w:r>`) + item('one') + item('two');
  const file = docx(each(part), {
    [RELATIONS]: relations({ n: ['numbering', 'numbering.xml'], f: ['footnotes', 'footnotes.xml'] }),
    'word/numbering.xml': xml(
      'w:numbering',
      '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
    ),
    'word/footnotes.xml': xml(
      'w:footnotes',
      each((at) => `<w:footnote w:id="${at}"><w:p><w:r><w:t>Note on ${at}</w:t></w:r></w:p></w:footnote>`),
    ),
  });
  expect(await markdownOf(file)).toBe(
    each((at) => `Part ${at}[^${at}]\n\n${2 * at - 1}. one\n${2 * at}. two\n\n`) +
      each((at) => `[^${at}]: Note on ${at}`, '\n\n'),
  );
});

test.each([
  ['Page 1 of 9', []],
  ['Confidential draft', ['Headers and footers are left out']],
])('a footer that says "%s" gives the warnings %j', async (text, warnings) => {
  const file = docx(paragraph(run('Body')), {
    [RELATIONS]: relations({ f: ['footer', 'footer1.xml'] }),
    'word/footer1.xml': xml('w:ftr', paragraph(run(text))),
  });
  expect(await converted(file)).toMatchObject({ markdown: 'Body', quality: { warnings } });
});
