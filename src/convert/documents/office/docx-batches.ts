import { isJoinedToNext } from './docx-numbering.js';
import { mayShareBlock, stylesById } from './docx-styles.js';
import { parseXml, prefixed, runText, type Xml } from './xml.js';

/**
 * Cuts a document's XML into whole documents of about `length`, since mammoth's trees take a hundred times their source.
 * Each ends with a table or a plain paragraph, outside any field.
 */
export function* batchesOf(source: string, styles: Xml | undefined, length: number): Generator<string, void, void> {
  if (source.length <= length) return yield source;
  const byId = stylesById(styles);
  const cuts: number[] = [];
  let end = 0;
  let openFields = 0;
  const endsAll = (block: Xml): boolean =>
    block.name === 'tbl' ||
    (block.name === 'p' && !mayShareBlock(block, byId) && !isJoinedToNext(block) && runText(block) !== '');
  parseXml(source, (element, parent) => {
    const mark = element.name === 'fldChar' ? prefixed(element, 'fldCharType') : undefined;
    if (mark === 'begin' || mark === 'end') openFields += mark === 'begin' ? 1 : -1;
    if (parent.name !== 'body') return false;
    if (cuts.length === 0) cuts.push(element.start);
    end = element.end;
    if (end - cuts.at(-1)! >= length && openFields <= 0 && endsAll(element)) cuts.push(end);
    return true;
  });
  if (cuts.length === 0) return yield source;
  for (const [at, start] of cuts.entries())
    yield source.slice(0, cuts[0]) + source.slice(start, cuts[at + 1] ?? end) + source.slice(end);
}
