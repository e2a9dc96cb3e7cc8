import { expect, test } from 'vitest';
import { converted, markdownOf } from '../support.js';
import { CHART, CHART_MARKDOWN, officeFile, relations, xml } from './office.js';

const line = (text: string, level = 0) => `<a:p><a:pPr lvl="${level}"/><a:r><a:t>${text}</a:t></a:r></a:p>`;
const shape = (role: string, lines: string) =>
  `<p:sp><p:nvSpPr><p:nvPr>${role && `<p:ph type="${role}"/>`}</p:nvPr></p:nvSpPr><p:txBody>${lines}</p:txBody></p:sp>`;
const slide = (shapes: string) => xml('p:sld', `<p:cSld><p:spTree>${shapes}</p:spTree></p:cSld>`);
const row = (...cells: string[]) =>
  `<a:tr>${cells.map((cell) => `<a:tc><a:txBody>${line(cell)}</a:txBody></a:tc>`).join('')}</a:tr>`;

test('slides come in the order of the show, with titles, lists, tables, charts and notes', async () => {
  const file = officeFile('ppt/presentation.xml', 'presentationml.presentation', {
    'ppt/presentation.xml': xml(
      'p:presentation',
      '<p:sldIdLst><p:sldId id="9" r:id="b"/><p:sldId id="8" r:id="a"/></p:sldIdLst>',
    ),
    'ppt/_rels/presentation.xml.rels': relations({ a: ['slide', 'slides/1.xml'], b: ['slide', 'slides/2.xml'] }),
    'ppt/slides/2.xml': slide(
      shape('body', line('Point') + line('Detail', 1)) +
        shape('title', line('Opening')) +
        `<p:grpSp>${shape('', line('Grouped'))}</p:grpSp>` +
        shape('sldNum', line('1')),
    ),
    'ppt/slides/_rels/2.xml.rels': relations({ n: ['notesSlide', '../notes/1.xml'] }),
    'ppt/notes/1.xml': slide(shape('body', line('Speak slowly.'))),
    'ppt/slides/1.xml': slide(
      `<p:graphicFrame><a:tbl>${row('A', 'B')}${row('1', '2')}</a:tbl></p:graphicFrame><p:graphicFrame><c:chart r:id="c"/></p:graphicFrame>`,
    ),
    'ppt/slides/_rels/1.xml.rels': relations({ c: ['chart', '../charts/1.xml'] }),
    'ppt/charts/1.xml': CHART,
  });
  expect(await markdownOf(file)).toBe(
    '## Opening\n\n- Point\n  - Detail\n\nGrouped\n\n### Notes\n\nSpeak slowly.\n\n' +
      `## Slide 2\n\n| A | B |\n| --- | --- |\n| 1 | 2 |\n\n${CHART_MARKDOWN}`,
  );
});

test('hidden shapes and groups are left out, with a warning', async () => {
  const hide = (xml: string) => xml.replace('<p:nvSpPr>', '<p:nvSpPr><p:cNvPr hidden="1"/>');
  const group = `<p:grpSp><p:nvGrpSpPr><p:cNvPr hidden="1"/></p:nvGrpSpPr>${shape('', line('Secret'))}</p:grpSp>`;
  const equation = '<m:oMath><m:r><m:t>secret</m:t></m:r></m:oMath>';
  const file = officeFile('ppt/presentation.xml', 'presentationml.presentation', {
    'ppt/presentation.xml': xml('p:presentation', '<p:sldIdLst><p:sldId id="8" r:id="a"/></p:sldIdLst>'),
    'ppt/_rels/presentation.xml.rels': relations({ a: ['slide', 'slides/1.xml'] }),
    'ppt/slides/1.xml': slide(hide(shape('title', line('Secret') + equation)) + group + shape('', line('Shown'))),
  });
  expect(await converted(file)).toMatchObject({
    markdown: '## Slide 1\n\nShown',
    quality: { partial: false, warnings: ['Hidden shapes are left out'] },
  });
});
