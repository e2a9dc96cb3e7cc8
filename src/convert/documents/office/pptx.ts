import { piecesIn, type DocumentContent, type SaveImage } from '../content.js';
import { escapeHtml } from '../markup.js';
import { textBodyHtml } from './drawing-text.js';
import { shapeHtml, shapesOf } from './drawing.js';
import { OfficePackage, targetsOf, type Part } from './package.js';
import { child, descendants, prefixed, type Xml } from './xml.js';

const TITLES = new Set(['title', 'ctrTitle']);
const BOILERPLATE = new Set(['sldNum', 'dt', 'ftr', 'hdr']);
const BULLETED = new Set(['body', 'obj']);

/** Each slide becomes a section, in the order of the show. */
export async function readPptx(bytes: Uint8Array, saveImage?: SaveImage): Promise<DocumentContent> {
  const file = await OfficePackage.open(bytes, saveImage);
  const presentation = await file.part(await file.mainName('ppt/presentation.xml'));
  let html = '';
  for (const [at, entry] of (child(presentation.xml, 'presentation', 'sldIdLst')?.children ?? []).entries()) {
    const name = presentation.relations.get(prefixed(entry, 'id'))?.target;
    if (name && file.archive.has(name)) html += await slideHtml(await file.part(name), at + 1, file);
    else file.warn(`Slide ${at + 1} is missing from the file`, true);
  }
  return file.content(piecesIn(html));
}

const placeholderOf = (shape: Xml): Xml | undefined => child(shape, 'nvSpPr', 'nvPr', 'ph');

function roleOf(shape: Xml): string {
  const placeholder = placeholderOf(shape);
  return placeholder ? (placeholder.attributes.type ?? 'obj') : 'free';
}

async function slideHtml(slide: Part, number: number, file: OfficePackage): Promise<string> {
  const shapes = shapesOf(slide.xml, file).filter((shape) => !BOILERPLATE.has(roleOf(shape)));
  for (const shape of shapes) file.missEquations(shape);
  if (targetsOf(slide, 'comments').length > 0) file.warn("Reviewers' comments are left out", false);
  const title = shapes.find((shape) => TITLES.has(roleOf(shape)));
  const words = descendants(title, 'p').map((paragraph) =>
    descendants(paragraph, 't', 'br')
      .map(({ name, text }) => (name === 'br' ? ' ' : text))
      .join(''),
  );
  const isHidden = ['0', 'false'].includes(child(slide.xml, 'sld')?.attributes.show ?? '');
  let html = `<h2>${escapeHtml(words.join(' ').trim() || `Slide ${number}`)}${isHidden ? ' (hidden)' : ''}</h2>`;

  const layout = await file.related(slide, 'slideLayout');
  for (const shape of shapes)
    if (shape !== title) html += await shapeHtml(shape, slide, file, hasBullets(shape, layout));

  const notes = await file.related(slide, 'notesSlide');
  const spoken = shapesOf(notes?.xml, file)
    .filter((shape) => !BOILERPLATE.has(roleOf(shape)))
    .map((shape) => textBodyHtml(child(shape, 'txBody'), notes!))
    .join('');
  return spoken ? `${html}<h3>Notes</h3>${spoken}` : html;
}

/** A body placeholder has bullets unless the slide's layout takes them away, as it does for captions. */
function hasBullets(shape: Xml, layout: Part | undefined): boolean {
  if (!BULLETED.has(roleOf(shape))) return false;
  const index = placeholderOf(shape)?.attributes.idx;
  const model = shapesOf(layout?.xml).find((other) => placeholderOf(other)?.attributes.idx === index);
  return !child(model, 'txBody', 'lstStyle', 'lvl1pPr', 'buNone');
}
