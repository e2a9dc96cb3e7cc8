import { isTag, type ChildNode, type Element } from 'domhandler';
import type { Metadata } from '../../model.js';
import { Sign, type Block } from '../extract/block.js';
import type { Box } from '../extract/box.js';
import type { Selection } from '../extract/index.js';
import { BOILERPLATE, LANDMARK, Role } from '../extract/roles.js';
import { imageSourceOf } from '../html/embeds.js';
import { findElements } from '../html/walk.js';
import { holdsPrice, mayHoldMoney } from '../kinds/product/money.js';
import { oneLine } from '../text/spaces.js';
import { QUERY_OF_PICTURE } from '../text/pictures.js';
import { BoxTrait, Trait, type BlockPrint, type BoxPrint, type Imprint } from './imprint.js';

/** The sizes of the blocks whose ends are hashed, and how many letters make an end. */
const ENDS = { minSize: 5, maxSize: 80, letters: 12, lettersBeforeLink: 4 };
/** How many levels of boxes above the bulk of the text tell one template from another. */
const SHAPE_DEPTH = 3;
const STRUCTURE = Role.list | Role.item | Role.definitions | Role.table | Role.cell | Role.figure | Role.quote;
const TABULAR = Role.table | Role.definitions | Role.panel | Role.label;
/** Their class tells a state, such as the current item, or a position. */
const NAMELESS = Role.item | Role.cell;
const NOTICE_NAME =
  /warn|caution|danger|attention|important|admonition|callout|alert|deprecat|disclaimer|(?<![a-z])(?:note|notice|tip|hint)(?![a-z])/i;
const NOTICE_SIGN = /^\s*[⚠❗‼⛔🚨ℹ]/u;
const MAX_ADDRESS_LENGTH = 500;
/** These scripts end a sentence with no mark. */
const UNMARKED_SENTENCE = /[\p{sc=Thai}\p{sc=Lao}]{20}/u;
const LABEL = /^\s*[^\s:：!]+\s?[:：!]/;

const step = (hash: number, code: number): number => {
  const product = Math.imul(hash ^ code, 0x9e3779b1);
  return product ^ (product >>> 15);
};

/** Passes over digits, spaces and ASCII punctuation. A negative `limit` reads from the end. */
function hashLetters(seed: number, text: string, limit = Infinity): number {
  const direction = Math.sign(limit);
  let [hash, left] = [seed, Math.abs(limit)];
  for (let at = direction > 0 ? 0 : text.length - 1; at >= 0 && at < text.length && left > 0; at += direction) {
    const code = text.charCodeAt(at);
    if (code < 65) continue;
    hash = step(hash, code);
    left--;
  }
  return hash;
}

function placeOf({ name, attribs }: Element, { roles }: Box, above: number): number {
  const place = hashLetters(step(above, 1), name);
  if (roles & NAMELESS || name === 'tr') return place;
  const className = attribs.class?.trimStart();
  if (className) return hashLetters(place, className, (className + ' ').indexOf(' '));
  // The id of a section or a heading repeats its title.
  return name === 'section' || roles & (Role.heading | Role.paragraph) ? place : hashLetters(place, attribs.id ?? '');
}

function isNotice({ attribs: { class: names, role } }: Element): boolean {
  return role === 'alert' || role === 'note' || (names !== undefined && NOTICE_NAME.test(names));
}

export function elementsIn(run: readonly ChildNode[], tag: string): Element[] {
  const matches = ({ name }: Element): boolean => name === tag;
  return run.flatMap((node) => (!isTag(node) ? [] : matches(node) ? node : findElements(node, matches)));
}

/** The pictures and downloads of a block, which may differ from page to page under the same words. */
function filesIn(block: Block, run: readonly ChildNode[], url: string | undefined): string[] {
  const pictures = block.media > 0 ? elementsIn(run, 'img').flatMap((image) => imageSourceOf(image) ?? []) : [];
  const links = block.isDownload ? elementsIn(run, 'a').flatMap(({ attribs }) => attribs.href ?? []) : [];
  return [...pictures, ...links].map((address) => {
    const file = address.slice(0, MAX_ADDRESS_LENGTH).replace(QUERY_OF_PICTURE, '');
    // Each page reaches the same file by another relative path.
    return URL.parse(file, url)?.href.replace(/^.*?\/\/[^/]*/, '') ?? file.replace(/^(?:\.\.?\/)+/, '');
  });
}

const withFiles = (hash: number, files: readonly string[]): number =>
  files.length === 0 ? hash : [...files.join()].reduce((sum, character) => step(sum, character.charCodeAt(0)), hash);

function traitsOf(block: Block, { tag, roles }: Box): number {
  const { text, context, size, links, words } = block;
  const isSentence = block.ending === Sign.stop || UNMARKED_SENTENCE.test(text);
  const isWorded = isSentence || (block.digits + links === 0 && !text.includes('@'));
  const isWarning = NOTICE_SIGN.test(text) || (size >= ENDS.minSize && isWorded && LABEL.test(text));
  const isNoteMark = block.anchorLinks > 0 && block.digits > 0 && block.digits === block.letters;
  return (
    (context & Role.heading ? Trait.heading : 0) |
    (tag === 'h1' ? Trait.h1 : 0) |
    (roles & Role.code || isWarning || isNoteMark ? Trait.protected : 0) |
    (block.controls > 0 && !(context & (Role.label | Role.heading)) ? Trait.control : 0) |
    (isSentence && block.linkSize < size * 0.8 ? Trait.sentence : 0) |
    (block.digits > 0 && size < ENDS.maxSize && mayHoldMoney(text) && holdsPrice(oneLine(text)) ? Trait.money : 0) |
    (links > 0 && (block.anchorLinks === links || words === 0) ? Trait.signpost : 0) |
    (block.signs & Sign.copyright ? Trait.copyright : 0) |
    (block.digits > 0 ? Trait.figures : 0) |
    (context & TABULAR ? Trait.tabular : 0) |
    (block.codeSize * 2 > size ? Trait.code : 0)
  );
}

function isOpener({ context, controls }: Block, run: readonly ChildNode[]): boolean {
  const opens = ({ attribs }: Element): boolean => 'aria-expanded' in attribs || 'aria-controls' in attribs;
  return (context & Role.label) > 0 || (controls > 0 && elementsIn(run, 'button').some(opens));
}

/** The place of the box, a few levels down, that holds most of what is kept. */
function shapeOf(boxes: readonly BoxPrint[], blocks: readonly BlockPrint[]): number {
  const sums = [0];
  for (const { size, traits } of blocks) sums.push(sums.at(-1)! + (traits & Trait.kept ? size : 0));
  let [bulk, depth] = [0, 0];
  for (let at = 1; at < boxes.length && depth < SHAPE_DEPTH; at++) {
    const { parent, start, end } = boxes[at]!;
    if (parent === bulk && (sums[end]! - sums[start]!) * 10 > sums.at(-1)! * 9 && end - start > 1)
      [bulk, depth] = [at, depth + 1];
  }
  return boxes[bulk]!.place || 1;
}

export function readImprint(
  { layout, verdicts }: Selection,
  { language = '', title = '' }: Metadata,
  url?: string,
): Imprint {
  // Where the H1s only number the sections, the line that repeats the title is the page's heading.
  const lettersOf = (text: string): string => text.toLowerCase().replace(/\P{L}/gu, '');
  const hasH1 = layout.blocks.some(
    ({ box, text, words }, at) =>
      verdicts.keep[at] &&
      layout.boxes[box]!.tag === 'h1' &&
      words > 0 &&
      !/^\s*\d/.test(text) &&
      lettersOf(title).includes(lettersOf(text)),
  );
  const echoesTitle = ({ text, context }: Block, at: number): boolean => {
    const line =
      hasH1 && verdicts.keep[at] && text.length < title.length * 4 && !(context & Role.heading) && oneLine(text);
    return line ? line.length * 3 > title.length && title.includes(line) : false;
  };
  const leadsTitle = ({ text, context, links, words }: Block): boolean =>
    (context & LANDMARK) > 0 && links === 0 && words > 0 && title.startsWith(oneLine(text)) && title !== oneLine(text);
  const boxes: BoxPrint[] = [];
  const blocks: BlockPrint[] = [];
  /** For each box of the layout. */
  const printed: { at: number; place: number; inNotice: boolean }[] = [];
  const addBlocksBefore = (end: number): void => {
    for (let at = blocks.length; at < end; at++) {
      const block = layout.blocks[at]!;
      const [box, holder] = [layout.boxes[block.box]!, printed[block.box]!];
      const isLoose = box.end - box.start > 1;
      const place = isLoose ? step(holder.place, 2) : holder.place;
      if (isLoose) boxes.push({ start: at, end: at + 1, parent: holder.at, place, traits: BoxTrait.bare });
      const isKept = verdicts.keep[at] === 1;
      const isShown = isKept || !(block.context & (Role.hidden | Role.dialog));
      const isBare = block.words === 0;
      const size = !isShown
        ? 0
        : isBare
          ? Math.min(block.media + block.controls + block.links, 1)
          : Math.ceil(block.size);
      const linkSize = isBare && block.links > 0 ? size : Math.min(Math.ceil(block.linkSize), size);
      const isLinked = linkSize > 0 && linkSize < size && linkSize * 3 >= size;
      // A pager has as many links on each page, and a line of cross-references has not.
      const seed = isLinked ? block.links * 2 : 0;
      const hasEnds = (size >= ENDS.minSize || isLinked) && size <= ENDS.maxSize;
      const isDropped = !isKept && verdicts.decidedBy[at] !== 'repeated' && !(block.context & Role.namedComments);
      const followsRule = at > 0 && layout.boxes[layout.blocks[at - 1]!.box]!.tag === 'hr';
      blocks.push({
        place,
        text: withFiles(block.hash, filesIn(block, layout.runs[at]!, url)),
        head: hasEnds ? hashLetters(seed + 3, block.text, isLinked ? ENDS.lettersBeforeLink : ENDS.letters) || 1 : 0,
        tail: hasEnds ? hashLetters(seed + 4, block.text, -ENDS.letters) : 0,
        size,
        linkSize,
        links: isShown ? block.links : 0,
        traits: isShown
          ? traitsOf(block, box) |
            (isKept ? Trait.kept : 0) |
            (isDropped ? (verdicts.barred[at] ? Trait.barred : Trait.doubted) : 0) |
            (holder.inNotice ? Trait.protected : 0) |
            (echoesTitle(block, at) ? Trait.echo : 0) |
            (isOpener(block, layout.runs[at]!) ? Trait.opener : 0) |
            (box.tag === 'h1' && leadsTitle(block) ? Trait.ownTitle : 0) |
            (followsRule ? Trait.afterRule : 0)
          : 0,
      });
    }
  };
  layout.boxes.forEach((box, index) => {
    const { start, end, roles } = box;
    const [element, above] = [layout.elements[index]!, printed[box.parent]];
    addBlocksBefore(start);
    // The class of <body> often names the page.
    const place = above ? placeOf(element, box, above.place) : hashLetters(1, language.slice(0, 2).toLowerCase());
    printed.push({ at: boxes.length, place, inNotice: above !== undefined && (above.inNotice || isNotice(element)) });
    if (above && start === end) return;
    const traits =
      (/^(?:p|ul|ol)$/.test(box.tag) && !element.attribs.class && !element.attribs.id ? BoxTrait.bare : 0) |
      (roles & LANDMARK ? BoxTrait.landmark : 0) |
      (roles & STRUCTURE || /^t(?:r|body|head|foot)$/.test(box.tag) ? BoxTrait.structure : 0) |
      (roles & (BOILERPLATE | Role.namedComments | Role.namedContents) ? BoxTrait.boilerplate : 0);
    boxes.push({ start, end, parent: above?.at ?? -1, place, traits });
  });
  addBlocksBefore(layout.blocks.length);
  return { shape: shapeOf(boxes, blocks), boxes, blocks };
}
