import { expect, test } from 'vitest';
import { converted, PNG } from '../support.js';
import { docx, relations, run, xml } from './office.js';

const VANISH = '<w:vanish/>';
const styled = (properties: string, inner = '<w:t>Secret</w:t>') => `<w:r><w:rPr>${properties}</w:rPr>${inner}</w:r>`;
const paragraph = (inner: string, style = '') =>
  `<w:p><w:pPr>${style && `<w:pStyle w:val="${style}"/>`}</w:pPr>${inner}</w:p>`;
const style = (type: string, id: string, inner: string) =>
  `<w:style w:type="${type}" w:styleId="${id}"><w:name w:val="${id}"/>${inner}</w:style>`;
const table = (properties: string, row: string) =>
  `<w:tbl><w:tblPr>${properties}</w:tblPr><w:tr>${row}<w:tc>${paragraph(run('Secret'))}</w:tc></w:tr></w:tbl>`;
const picture = (attributes = '') =>
  `<w:drawing><wp:inline><wp:docPr descr="Secret" ${attributes}/><a:graphic><a:graphicData><pic:pic><pic:blipFill><a:blip r:embed="i"/></pic:blipFill></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing>`;
const textBox = (text: string, visibility: string) =>
  `<v:shape style="visibility:${visibility}"><v:textbox><w:txbxContent>${paragraph(run(text))}</w:txbxContent></v:textbox></v:shape>`;
const EQUATION = '<m:oMath><m:r><m:t>Secret</m:t></m:r></m:oMath>';

const PARTS = {
  'word/_rels/document.xml.rels': relations({
    s: ['styles', 'styles.xml'],
    f: ['footnotes', 'footnotes.xml'],
    i: ['image', 'media/a.png'],
    l: ['hyperlink', 'https://a.test/secret'],
  }),
  'word/styles.xml': xml(
    'w:styles',
    style('paragraph', 'Guidance', `<w:rPr>${VANISH}</w:rPr>`) +
      style('paragraph', 'Hint', '<w:basedOn w:val="Guidance"/>') +
      style('paragraph', 'Shown', '<w:basedOn w:val="Guidance"/><w:rPr><w:vanish w:val="0"/></w:rPr>') +
      style('character', 'Answer', `<w:rPr>${VANISH}</w:rPr>`) +
      style('table', 'Workings', `<w:rPr>${VANISH}</w:rPr>`),
  ),
  'word/footnotes.xml': xml(
    'w:footnotes',
    `<w:footnote w:id="2">${paragraph(run('Secret'))}</w:footnote>
     <w:footnote w:id="3">${paragraph(run('A note.'))}</w:footnote>`,
  ),
  'word/media/a.png': PNG,
};
const convert = (body: string) => converted(docx(body, PARTS), { assetFolder: 'assets/' });
const leavingOut = (warning: string) => ({
  markdown: 'Open',
  assets: [],
  links: [],
  quality: { grade: 'A', warnings: [warning] },
});

test.each([
  ['a run', paragraph(styled(VANISH))],
  ['a heading', paragraph(styled('<w:vanish w:val="true"/>'), 'Heading1')],
  ['a character style', paragraph(styled('<w:rStyle w:val="Answer"/>'))],
  ['a paragraph style', paragraph(run('Secret'), 'Guidance')],
  ['a style based on one', paragraph(run('Secret'), 'Hint')],
  ['a table style', table('<w:tblStyle w:val="Workings"/>', '')],
  ['a link', paragraph(`<w:hyperlink r:id="l">${styled(VANISH)}</w:hyperlink>`)],
  ['the mark of a footnote', paragraph(styled(VANISH, '<w:footnoteReference w:id="2"/>'))],
  ['an image in a run', paragraph(styled(VANISH, picture()))],
  ['a drawing', paragraph(styled('', picture('hidden="1"')))],
  ['an old text box', paragraph(styled('', `<w:pict>${textBox('Secret', 'hidden')}</w:pict>`))],
  ['an equation', paragraph(EQUATION.replace('<m:t>', `<m:rPr/><w:rPr>${VANISH}</w:rPr><m:t>`))],
])('hidden text is left out: %s', async (_, hidden) => {
  expect(await convert(hidden + paragraph(run('Open')))).toMatchObject(leavingOut('Hidden text is left out'));
});

test('an old shape shows beside a hidden one', async () => {
  const shapes = `<w:pict>${textBox('Secret', 'hidden')}${textBox('Open', 'visible')}</w:pict>`;
  expect(await convert(paragraph(styled('', shapes)))).toMatchObject(leavingOut('Hidden text is left out'));
});

test('hidden text is left out of a footnote', async () => {
  const notes = PARTS['word/footnotes.xml'].replace(run('A note.'), run('A note.') + styled(VANISH));
  const body = paragraph(`${run('Open')}<w:r><w:footnoteReference w:id="3"/></w:r>`);
  const { markdown } = await converted(docx(body, { ...PARTS, 'word/footnotes.xml': notes }));
  expect(markdown).toBe('Open[^1]\n\n[^1]: A note.');
});

test.each([
  ['the run says so', paragraph(styled('<w:vanish w:val="0"/>', '<w:t>Open</w:t>'), 'Guidance')],
  ['its style says so', paragraph(run('Open'), 'Shown')],
  ['two styles cancel out', paragraph(styled('<w:rStyle w:val="Answer"/>', '<w:t>Open</w:t>'), 'Guidance')],
  [
    'it was hidden before a change',
    paragraph(styled(`<w:rPrChange><w:rPr>${VANISH}</w:rPr></w:rPrChange>`, '<w:t>Open</w:t>')),
  ],
  ['only the end of its paragraph is hidden', `<w:p><w:pPr><w:rPr>${VANISH}</w:rPr></w:pPr>${run('Open')}</w:p>`],
  ['only an index entry is hidden', paragraph(run('Open') + styled(VANISH, '<w:instrText>XE "Door"</w:instrText>'))],
  ['it was moved', paragraph(`<w:moveFrom>${run('Open')}</w:moveFrom><w:moveTo>${run('Open')}</w:moveTo>`)],
])('text shows, with no warning, when %s', async (_, body) => {
  expect(await convert(body)).toMatchObject({ markdown: 'Open', quality: { warnings: [] } });
});

test.each([
  ['text', paragraph('<w:del><w:r><w:delText>Secret</w:delText></w:r></w:del>')],
  ['an equation', paragraph(`<w:del>${EQUATION}</w:del>`)],
  ['a row', table('', '<w:trPr><w:del/></w:trPr>')],
])('a tracked deletion is left out: %s', async (_, deleted) => {
  const result = await convert(deleted + paragraph(`<w:ins>${run('Open')}</w:ins>`));
  expect(result).toMatchObject(leavingOut('Tracked deletions are left out'));
});
