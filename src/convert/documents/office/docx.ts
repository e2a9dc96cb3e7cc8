import { randomUUID } from 'node:crypto';
import mammoth from 'mammoth';
import { piecesIn, type DocumentContent, type SaveImage } from '../content.js';
import { batchesOf } from './docx-batches.js';
import { findUnshown } from './docx-hidden.js';
import { applyNumbers, Numbering } from './docx-numbering.js';
import { styleMapOf } from './docx-styles.js';
import { graphicHtml } from './drawing.js';
import { OfficePackage, targetsOf, type Part } from './package.js';
import { applyEdits, child, descendants, parseXml, runText, type Edit, type Xml } from './xml.js';

const IGNORED_ELEMENT = /^An unrecognised element was ignored: (.*)/;
const LOST_OBJECT: Record<string, string> = {
  'w:altChunk': 'An imported part of the document is missing',
  '{urn:schemas-microsoft-com:office:office}OLEObject': 'An embedded object is missing, apart from its picture',
};
/** Wrappers whose text mammoth would drop with them: fields such as a caption's number, direction marks and ruby. */
const WRAPPER_TAG = /<\/?w:(fldSimple|dir|bdo|ruby|rubyBase)(\s[^>]*)?>/g;
/** Other forms of a line break and a tab. Dropped, they would join two words. */
const RETURN_TAG = /<w:cr\s*\/>/g;
const ALIGNED_TAB_TAG = /<w:ptab\s[^>]*\/>/g;
/** A row that starts further right than the table does. What follows it in the match ends the row's properties. */
const INDENTED_ROW = /<w:gridBefore w:val="([1-9]\d?)"\s*\/>.{0,2000}?<\/w:trPr>/gs;
/** Few authors mark a table's header, and Markdown needs one. */
const FIRST_ROW = /<table><tr>(?:(?!<table>|<\/tr>).)*<\/tr>(?=<tr>)/gs;
const NOTES = /<ol>(<li id="(?:foot|end)note-\d+">.*)<\/ol>/s;
/** "Page 1 of 9" has no more, in most languages. */
const MAX_PAGE_NUMBER_LETTERS = 10;
/** mammoth reads the styles and notes again for each batch of the text, so a batch is at least as long as they are. */
const MIN_BATCH_LENGTH = 256 * 1024;

export async function readDocx(bytes: Uint8Array, saveImage?: SaveImage): Promise<DocumentContent> {
  const file = await OfficePackage.open(bytes, saveImage);
  const mainName = await file.mainName('word/document.xml');
  const main = { relations: await file.relations(mainName) };
  const styles = (await file.related(main, 'styles'))?.xml;
  const numbering = (await file.related(main, 'numbering'))?.xml;
  const graphics = new Map<string, string>();
  const prepare = async (name: string, source: string, numbers: Numbering): Promise<string> =>
    prepareStory({ ...shownOf(source, file, styles), relations: await file.relations(name) }, file, numbers, graphics);

  const texts = new Map<string, string>();
  const namesOf = (...kinds: string[]): string[] =>
    kinds.flatMap((kind) => targetsOf(main, kind)).filter((name) => file.archive.has(name));
  for (const name of namesOf('footnotes', 'endnotes'))
    texts.set(name, await prepare(name, await file.text(name), new Numbering(numbering, styles)));
  const shared = namesOf('styles', 'numbering', 'footnotes', 'endnotes', 'comments');
  const length = shared.reduce((sum, name) => sum + file.archive.sizeOf(name), MIN_BATCH_LENGTH);

  const numbers = new Numbering(numbering, styles);
  let [text, notes] = ['', ''];
  for (const batch of batchesOf(await file.text(mainName), styles, length)) {
    texts.set(mainName, await prepare(mainName, batch, numbers));
    const [blocks = '', batchNotes = ''] = (await toHtml(file, texts, styles)).split(NOTES);
    text += blocks;
    notes += batchNotes;
  }
  const comments = descendants((await file.related(main, 'comments'))?.xml, 'comment').filter(runText).length;
  if (comments > 0) file.warn(`Reviewers' comments (${comments}) are left out`, false);
  for (const name of namesOf('header', 'footer')) {
    const letters = runText(parseXml(await file.text(name))).match(/\p{L}/gu) ?? [];
    if (letters.length > MAX_PAGE_NUMBER_LETTERS) file.warn('Headers and footers are left out', false);
  }

  let html = annotate(applyNumbers(notes ? `${text}<section role="doc-endnotes"><ol>${notes}</ol></section>` : text));
  for (const [marker, graphic] of graphics) html = html.replace(marker, () => graphic);
  // Notes are numbered, and found from their marks, within one piece.
  return file.content(notes ? [{ html }] : piecesIn(html));
}

/** @param texts stand in for the parts of their names, and keep the others for the next batch. */
async function toHtml(file: OfficePackage, texts: Map<string, string>, styles?: Xml): Promise<string> {
  // mammoth reads through our archive, so that the size limits hold for it too.
  const archive = {
    exists: (name: string) => file.archive.has(name),
    async read(name: string, encoding?: string): Promise<string | Buffer> {
      if (!encoding) return file.archive.read(name);
      if (!texts.has(name)) texts.set(name, await file.text(name));
      return texts.get(name)!;
    },
  };
  const { value, messages } = await mammoth.convertToHtml({ file: archive } as never, {
    styleMap: styleMapOf(styles),
    includeEmbeddedStyleMap: false,
    convertImage: mammoth.images.imgElement(async (image) => ({
      src: file.saveImage?.(await image.readAsBuffer(), image.contentType?.replace(/^image\/(x-)?|\+xml$/g, '')) ?? '',
    })),
  });
  for (const { type, message } of messages) {
    const lost =
      type === 'error' ? `An image is missing: ${message}` : LOST_OBJECT[IGNORED_ELEMENT.exec(message)?.[1] ?? ''];
    if (lost) file.warn(lost, true);
  }
  return value;
}

/** The text, footnotes or endnotes of a document. */
interface Story extends Part {
  readonly source: string;
}

/** A story as Word shows it with all changes accepted, so that nothing later can quote what is hidden. */
function shownOf(whole: string, file: OfficePackage, styles: Xml | undefined): Omit<Story, 'relations'> {
  const xml = parseXml(whole);
  const { edits, hasHiddenText, hasDeletions } = findUnshown(xml, styles);
  if (hasHiddenText) file.warn('Hidden text is left out', false);
  if (hasDeletions) file.warn('Tracked deletions are left out', false);
  const source = applyEdits(whole, edits);
  return { source, xml: edits.length > 0 ? parseXml(source) : xml };
}

/** Mends what mammoth would drop in silence. Numbers, charts and diagrams are read here, and leave markers in the text. */
async function prepareStory(
  story: Story,
  file: OfficePackage,
  numbering: Numbering,
  graphics: Map<string, string>,
): Promise<string> {
  file.missEquations(story.xml);
  const edits: Edit[] = [];
  for (const paragraph of descendants(story.xml, 'p')) {
    const number = numbering.markerFor(paragraph);
    const at = child(paragraph, 'pPr')?.end;
    if (number && at && runText(paragraph)) edits.push({ start: at, end: at, xml: `<w:r><w:t>${number}</w:t></w:r>` });
    for (const drawing of descendants(paragraph, 'drawing')) {
      if (descendants(drawing, 'chart', 'relIds').length === 0) continue;
      const marker = randomUUID();
      graphics.set(marker, await graphicHtml(drawing, story, file));
      edits.push({ ...drawing, xml: `<w:t>${marker}</w:t>` });
    }
  }
  return applyEdits(story.source, edits)
    .replace(WRAPPER_TAG, '')
    .replace(RETURN_TAG, '<w:br/>')
    .replace(ALIGNED_TAB_TAG, '<w:tab/>')
    .replace(INDENTED_ROW, (row, columns: string) => row + '<w:tc><w:p/></w:tc>'.repeat(Number(columns)));
}

/** Gives mammoth's markup the roles that the writer knows. Its text is escaped, so these match only its own tags. */
function annotate(html: string): string {
  // mammoth counts the notes of each batch from 1.
  let count = 0;
  return html
    .replace(FIRST_ROW, (row) => row.replace(/<(\/?)td\b/g, '<$1th'))
    .replaceAll('<table>', '<table role="table">')
    .replace(/<img(?: alt="([^"]*)")? src="" \/>/g, '$1')
    .replace(
      /<a (href="#(?:foot|end)note-\d+") id="[^"]*">\[\d+\]/g,
      (_, href: string) => `<a role="doc-noteref" ${href}>${++count}`,
    )
    .replace(/ <a href="#(?:foot|end)note-ref-\d+">↑<\/a>/g, '');
}
