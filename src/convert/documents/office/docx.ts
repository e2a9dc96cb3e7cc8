import { randomUUID } from 'node:crypto';
import mammoth from 'mammoth';
import { piecesIn, type DocumentContent, type SaveImage } from '../content.js';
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

export async function readDocx(bytes: Uint8Array, saveImage?: SaveImage): Promise<DocumentContent> {
  const file = await OfficePackage.open(bytes, saveImage);
  const mainName = await file.mainName('word/document.xml');
  const main = { relations: await file.relations(mainName) };
  const stories = [mainName, ...targetsOf(main, 'footnotes'), ...targetsOf(main, 'endnotes')];
  const styles = await file.related(main, 'styles');
  const numbering = await file.related(main, 'numbering');
  const graphics = new Map<string, string>();

  // mammoth reads through our archive, so that the size limits hold for it too.
  const archive = {
    exists: (name: string) => file.archive.has(name),
    async read(name: string, encoding?: string): Promise<string | Buffer> {
      if (!encoding) return file.archive.read(name);
      if (!stories.includes(name)) return file.text(name);
      const story = await readShown(name, file, styles?.xml);
      return prepareStory(story, file, new Numbering(numbering?.xml, styles?.xml), graphics);
    },
  };
  const { value, messages } = await mammoth.convertToHtml({ file: archive } as never, {
    styleMap: styleMapOf(styles),
    includeEmbeddedStyleMap: false,
    convertImage: mammoth.images.imgElement(async (image) => ({
      src: saveImage?.(await image.readAsBuffer(), image.contentType?.replace(/^image\/(x-)?|\+xml$/g, '')) ?? '',
    })),
  });

  for (const { type, message } of messages) {
    const lost =
      type === 'error' ? `An image is missing: ${message}` : LOST_OBJECT[IGNORED_ELEMENT.exec(message)?.[1] ?? ''];
    if (lost) file.warn(lost, true);
  }
  const comments = descendants((await file.related(main, 'comments'))?.xml, 'comment').filter(runText).length;
  if (comments > 0) file.warn(`Reviewers' comments (${comments}) are left out`, false);

  let html = annotate(applyNumbers(value));
  for (const [marker, graphic] of graphics) html = html.replace(marker, () => graphic);
  // Notes are numbered, and found from their marks, within one piece.
  return file.content(html.includes('<section role="doc-endnotes">') ? [{ html }] : piecesIn(html));
}

/** The text, footnotes or endnotes of a document. */
interface Story extends Part {
  readonly source: string;
}

/** A story as Word shows it with all changes accepted, so that nothing later can quote what is hidden. */
async function readShown(name: string, file: OfficePackage, styles: Xml | undefined): Promise<Story> {
  const whole = await file.text(name);
  const xml = parseXml(whole);
  const { edits, hasHiddenText, hasDeletions } = findUnshown(xml, styles);
  if (hasHiddenText) file.warn('Hidden text is left out', false);
  if (hasDeletions) file.warn('Tracked deletions are left out', false);
  const source = applyEdits(whole, edits);
  return { source, xml: edits.length > 0 ? parseXml(source) : xml, relations: await file.relations(name) };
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
  return html
    .replace(FIRST_ROW, (row) => row.replace(/<(\/?)td\b/g, '<$1th'))
    .replaceAll('<table>', '<table role="table">')
    .replace(/<img(?: alt="([^"]*)")? src="" \/>/g, '$1')
    .replace(/<a (href="#(?:foot|end)note-\d+") id="[^"]*">\[(\d+)\]/g, '<a role="doc-noteref" $1>$2')
    .replace(/ <a href="#(?:foot|end)note-ref-\d+">↑<\/a>/g, '')
    .replace(/<ol><li id="(?:foot|end)note-\d+">.*/s, '<section role="doc-endnotes">$&</section>');
}
