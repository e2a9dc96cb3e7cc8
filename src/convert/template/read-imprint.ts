import { unescape } from 'node:querystring';
import type { Element } from 'domhandler';
import type { Metadata } from '../../model.js';
import type { Block } from '../extract/block.js';
import type { Box } from '../extract/box.js';
import type { Selection } from '../extract/index.js';
import { BOILERPLATE, LANDMARK, Role } from '../extract/roles.js';
import { imageSourceOf } from '../html/embeds.js';
import { QUERY_OF_PICTURE } from '../text/pictures.js';
import { oneLine } from '../text/spaces.js';
import { BoxTrait, keptSizesOf, Trait, type BlockPrint, type BoxPrint, type Imprint } from './imprint.js';
import { LinkTargets, MAX_ROW_LINKS, mayNameThing } from './link-targets.js';
import { elementsIn } from './runs.js';
import { isNotice, traitsOfBlock, traitsOfBox } from './traits.js';

/** The sizes of the blocks whose ends are hashed, and how many letters make an end. */
const ENDS = { minSize: 5, maxSize: 80, letters: 12, lettersBeforeLink: 4 };
/** How many levels of boxes above the bulk of the text tell one template from another. */
const SHAPE_DEPTH = 3;
/** Their class tells a state, such as the current item, or a position. */
const NAMELESS = Role.item | Role.cell;
const MAX_ADDRESS_LENGTH = 500;
const TIME_STAMP = /\d{1,4}[./-]\d\d?[./-]\d{1,4},?[ T]\d\d?:\d\d/;
const MAX_STAMPED_SIZE = 30;

const step = (hash: number, code: number): number => {
  const product = Math.imul(hash ^ code, 0x9e3779b1);
  return product ^ (product >>> 15);
};

/** Passes over digits, spaces and ASCII punctuation. A negative `limit` reads from the end. */
function hashLetters(seed: number, text: string, limit = text.length): number {
  const direction = limit < 0 ? -1 : 1;
  let hash = seed;
  for (
    let at = limit < 0 ? text.length - 1 : 0, left = limit;
    left !== 0 && at >= 0 && at < text.length;
    at += direction
  ) {
    const code = text.charCodeAt(at);
    if (code < 65) continue;
    hash = step(hash, code);
    left -= direction;
  }
  return hash;
}

function hashAll(seed: number, text: string): number {
  let hash = seed;
  for (let at = 0; at < text.length; at++) hash = step(hash, text.charCodeAt(at));
  return hash;
}

function placeOf({ name, attribs }: Element, { roles }: Box, above: number): number {
  const place = hashLetters(step(above, 1), name);
  if (roles & NAMELESS || name === 'tr') return place;
  const className = attribs.class?.trimStart();
  if (className)
    return hashLetters(place, className, className.includes(' ') ? className.indexOf(' ') : className.length);
  // The id of a section or a heading repeats its title.
  return name === 'section' || roles & (Role.heading | Role.paragraph) ? place : hashLetters(place, attribs.id ?? '');
}

const lettersOf = (text: string): string => text.toLowerCase().replace(/\P{L}/gu, '');

class ImprintReader {
  private readonly boxes: BoxPrint[] = [];
  private readonly blocks: BlockPrint[] = [];
  /** For each box of the layout. */
  private readonly holders: { at: number; place: number; inNotice: boolean }[] = [];
  private readonly layout: Selection['layout'];
  private readonly verdicts: Selection['verdicts'];
  /** Where the H1s only number the sections, the line that repeats the title is the page's heading. */
  private readonly hasH1: boolean;
  private readonly lastKept: number;
  private targets?: LinkTargets;

  constructor(
    { layout, verdicts }: Selection,
    private readonly title: string,
    private readonly url: string | undefined,
  ) {
    this.layout = layout;
    this.verdicts = verdicts;
    const namesPage = ({ box, text, words }: Block): boolean =>
      layout.boxes[box]!.tag === 'h1' &&
      words > 0 &&
      !/^\s*\d/.test(text) &&
      lettersOf(title).includes(lettersOf(text));
    this.hasH1 = layout.blocks.some(
      (block, at) => block.context & Role.heading && verdicts.keep[at] && namesPage(block),
    );
    this.lastKept = layout.blocks.findLastIndex(({ words }, at) => words > 0 && verdicts.keep[at]);
  }

  read(language: string): Imprint {
    const { boxes, blocks, layout } = this;
    // The class of <body> often names the page.
    this.holders.push({ at: 0, place: hashLetters(1, language.slice(0, 2).toLowerCase()), inNotice: false });
    const [root, traits] = [layout.boxes[0]!, traitsOfBox(layout.boxes[0]!, layout.elements[0]!)];
    boxes.push({ start: root.start, end: root.end, parent: -1, place: this.holders[0]!.place, traits });
    for (let at = 1; at < layout.boxes.length; at++) this.addBox(layout.boxes[at]!, layout.elements[at]!);
    while (blocks.length < layout.blocks.length) this.addBlock(blocks.length);
    return { shape: this.shape(), boxes, blocks };
  }

  private addBox(box: Box, element: Element): void {
    const { start, end } = box;
    while (this.blocks.length < start) this.addBlock(this.blocks.length);
    const above = this.holders[box.parent]!;
    const place = placeOf(element, box, above.place);
    this.holders.push({ at: this.boxes.length, place, inNotice: above.inNotice || isNotice(element) });
    if (start < end) this.boxes.push({ start, end, parent: above.at, place, traits: traitsOfBox(box, element) });
  }

  private addBlock(at: number): void {
    const block = this.layout.blocks[at]!;
    const box = this.layout.boxes[block.box]!;
    const holder = this.holders[block.box]!;
    const isLoose = box.end - box.start > 1;
    const place = isLoose ? step(holder.place, 2) : holder.place;
    if (isLoose) this.boxes.push({ start: at, end: at + 1, parent: holder.at, place, traits: BoxTrait.bare });
    if (!this.verdicts.keep[at] && block.context & (Role.hidden | Role.dialog))
      return void this.blocks.push({
        place,
        text: block.hash,
        head: 0,
        tail: 0,
        size: 0,
        linkSize: 0,
        links: 0,
        traits: 0,
      });
    const { links, words } = block;
    const size = words === 0 ? Math.min(block.media + block.controls + links, 1) : Math.ceil(block.size);
    const linkSize = words === 0 && links > 0 ? size : Math.min(Math.ceil(block.linkSize), size);
    const isLinked = linkSize > 0 && linkSize < size && linkSize * 3 >= size;
    const isRow = words > 0 && linkSize * 2 > size && links <= MAX_ROW_LINKS && !(block.context & BOILERPLATE);
    const things = isRow && links > block.anchorLinks ? this.thingsIn(at) : '';
    const files = block.media > 0 || block.isDownload ? this.filesIn(at) : '';
    // A pager has as many links on each page, and a line of cross-references has not.
    const seed = hashAll(isLinked ? links * 2 : 0, things);
    const hasEnds = (size >= ENDS.minSize || isLinked) && size <= ENDS.maxSize;
    this.blocks.push({
      place,
      text: hashAll(block.hash, files + things),
      head: hasEnds ? hashLetters(seed + 3, block.text, isLinked ? ENDS.lettersBeforeLink : ENDS.letters) || 1 : 0,
      tail: hasEnds ? hashLetters(seed + 4, block.text, -ENDS.letters) : 0,
      size,
      linkSize,
      links,
      traits:
        traitsOfBlock(block, box, this.layout.runs[at]!) |
        this.traitsInPage(at) |
        (holder.inNotice ? Trait.protected : 0),
    });
  }

  private traitsInPage(at: number): number {
    const { layout, verdicts } = this;
    const block = layout.blocks[at]!;
    const traits =
      (layout.boxes[block.box]!.tag === 'h1' && this.leadsTitle(block) ? Trait.ownTitle : 0) |
      (at > 0 && layout.boxes[layout.blocks[at - 1]!.box]!.tag === 'hr' ? Trait.afterRule : 0);
    if (verdicts.keep[at]) {
      const isEcho =
        !(block.context & Role.heading) &&
        (this.echoesTitle(block) || (at === this.lastKept && this.isFileLine(block)));
      return traits | Trait.kept | (isEcho ? Trait.echo : 0);
    }
    if (verdicts.decidedBy[at] === 'repeated' || block.context & Role.namedComments) return traits;
    return traits | (verdicts.barred[at] ? Trait.barred : Trait.doubted);
  }

  private echoesTitle({ text, words }: Block): boolean {
    const { title } = this;
    if (
      !this.hasH1 ||
      text.length * 3 <= title.length ||
      text.length >= title.length * 4 ||
      words * 2 > title.length + 1
    )
      return false;
    const line = oneLine(text);
    return line.length * 3 > title.length && title.includes(line);
  }

  /** A wiki ends a page with the name of its file, as the address has it, and the time of the last edit. */
  private isFileLine({ text, size, digits }: Block): boolean {
    if (digits === 0 || size > MAX_STAMPED_SIZE || !TIME_STAMP.test(text)) return false;
    const name = /([^/:]+?)(?:\.\w+)?$/.exec(text.trim().split(/\s/)[0]!)?.[1];
    const { pathname = '', search = '' } = URL.parse(this.url ?? '') ?? {};
    return !!name && `${pathname}${search}`.split(/[/:=&?]|%3A/i).some((part) => unescape(part) === name);
  }

  private leadsTitle({ text, context, links, words }: Block): boolean {
    const line = oneLine(text);
    return (context & LANDMARK) > 0 && links === 0 && words > 0 && this.title.startsWith(line) && this.title !== line;
  }

  /** The pictures and downloads of a block, which may differ from page to page under the same words. */
  private filesIn(at: number): string {
    const [block, run] = [this.layout.blocks[at]!, this.layout.runs[at]!];
    const pictures = block.media > 0 ? elementsIn(run, 'img').flatMap((image) => imageSourceOf(image) ?? []) : [];
    const links = block.isDownload ? elementsIn(run, 'a').flatMap(({ attribs }) => attribs.href ?? []) : [];
    const files = [...pictures, ...links].map((address) => {
      const file = address.slice(0, MAX_ADDRESS_LENGTH).replace(QUERY_OF_PICTURE, '');
      // Each page reaches the same file by another relative path.
      return URL.parse(file, this.url)?.href.replace(/^.*?\/\/[^/]*/, '') ?? file.replace(/^(?:\.\.?\/)+/, '');
    });
    return files.join();
  }

  /** So may what a row such as "PDF", "Code" and "DOI" leads to. */
  private thingsIn(at: number): string {
    let things = '';
    for (const link of elementsIn(this.layout.runs[at]!, 'a'))
      if (mayNameThing(link)) things += (this.targets ??= new LinkTargets(this.url, '')).thingOf(link) ?? '';
    return things;
  }

  /** The place of the box, a few levels down, that holds most of what is kept. */
  private shape(): number {
    const { boxes, blocks } = this;
    const kept = keptSizesOf(blocks);
    let [bulk, depth] = [0, 0];
    for (let at = 1; at < boxes.length && depth < SHAPE_DEPTH; at++) {
      const box = boxes[at]!;
      if (box.parent === bulk && kept.within(box) * 10 > kept.all * 9 && box.end - box.start > 1)
        [bulk, depth] = [at, depth + 1];
    }
    return boxes[bulk]!.place || 1;
  }
}

export const readImprint = (selection: Selection, { language = '', title = '' }: Metadata, url?: string): Imprint =>
  new ImprintReader(selection, title, url).read(language);
