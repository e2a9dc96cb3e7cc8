import { isTag, isText, type AnyNode, type Element } from 'domhandler';
import { isCodeLine } from '../html/code.js';
import { indexContent, type ContentIndex, type ElementKind } from '../html/content-index.js';
import { imageSourceOf } from '../html/embeds.js';
import { languageOf } from '../html/languages.js';
import { itemLettersOf } from '../html/list-markers.js';
import {
  BLOCK_TAGS,
  findNear,
  HEADING_TAGS,
  INLINE_CODE_TAGS,
  isMarkedAsTabList,
  labelOf,
  parentOf,
  standsApart,
  tagSet,
  UNSEEN_TAGS,
} from '../html/markup.js';
import { cellsOf, placeCells, spanOf, type Placement } from '../html/tables.js';
import type { Leave } from '../html/traverse.js';
import { textOf } from '../html/walk.js';
import { wordItemOf } from '../html/word-lists.js';
import { SetAside } from './set-aside.js';
import { BLOCK_END, Tally } from './tally.js';

const PARTING_TAGS = tagSet('br img input q rt sub sup');

/** One `<text>` is a logo or an icon's letter. */
const isDiagram = (svg: Element): boolean => {
  let labels = 0;
  return !!findNear(svg, 500, ({ name }) => name === 'text' && ++labels > 1);
};

/** Takes down what HTML shows: a page's content, or the raw HTML in Markdown. */
export class Surveyor extends Tally {
  readonly setAside = new SetAside();
  /** Inline drawings that hold text, of which Markdown carries only the title. */
  drawings = 0;
  readonly #places = new Map<AnyNode, Placement<Element>>();
  /** How much is still to come of a bullet that Word typed out. */
  #markerLeft = 0;
  #inListing = false;
  #inCode = 0;

  readonly visit = (node: AnyNode, kind?: ElementKind): Leave | false => {
    if (isText(node)) {
      this.show(this.#markerLeft > 0 ? node.data.slice(this.#markerLeft) : node.data);
      this.#markerLeft = Math.max(0, this.#markerLeft - node.data.length);
    }
    if (!isTag(node)) return undefined;
    if ((kind && this.#readWhole(node, kind)) || UNSEEN_TAGS.has(node.name)) return false;
    const isBlock = BLOCK_TAGS.has(node.name);
    const parts = isBlock || PARTING_TAGS.has(node.name) || (this.#inListing && isCodeLine(node));
    const gap = isBlock ? BLOCK_END : ' ';
    if (parts || (!this.#inListing && !this.#inCode && standsApart(node))) this.part(gap);
    const leave = this.#inListing ? undefined : this.#count(node, kind);
    if (!parts) return leave;
    return () => {
      leave?.();
      this.part(gap);
    };
  };

  readonly #leaveCode = (): void => void this.#inCode--;

  /** Reads an element whose children are not what it shows, and says whether this was one. */
  #readWhole(element: Element, kind: ElementKind): boolean {
    if (element.name === 'svg' && isDiagram(element)) this.drawings++;
    if (kind.type === 'control') {
      this.optional.push(textOf(element));
      this.setAside.add(element);
    } else if (kind.type === 'formula') {
      this.show(` ${kind.tex} `);
      this.setAside.add(element, kind.tex);
    } else if (kind.type === 'standIn') this.show(kind.text);
    else if (kind.type === 'embed') this.optional.push(kind.label);
    else return false;
    return true;
  }

  #count(element: Element, kind: ElementKind | undefined): Leave {
    const { name, attribs } = element;
    // A fence of this language is a formula.
    if (kind?.type === 'listing')
      return this.#openListing(languageOf(element) === 'math' ? undefined : this.count('codeBlocks'));
    const heading = HEADING_TAGS.has(name) ? this.openHeading() : undefined;
    if (kind?.type === 'signature') return this.#openListing(heading);
    if (INLINE_CODE_TAGS.has(name)) {
      this.#inCode++;
      return this.#leaveCode;
    }
    switch (name) {
      case 'a':
        return attribs.href === undefined || attribs.href === '#' ? undefined : this.count('links');
      case 'ol':
        return void this.optional.push(itemLettersOf(element).join(' '));
      case 'li':
        return isMarkedAsTabList(parentOf(element) ?? element) ? undefined : this.count('listItems');
      case 'p':
        this.#markerLeft = wordItemOf(element)?.marker.length ?? 0;
        return this.#markerLeft > 0 ? this.count('listItems') : undefined;
      case 'img':
        this.optional.push(attribs.alt ?? '');
        return void this.addImage(imageSourceOf(element));
      case 'sup':
        // A footnote's mark is written again beside the note.
        return void this.optional.push(labelOf(element) ?? '');
      case 'table':
        if (kind?.type === 'layoutTable') return undefined;
        for (const place of placeCells(cellsOf(element), spanOf)) this.#places.set(place.cell, place);
        return this.count('tables');
      case 'tr':
        return element.children.some((cell) => this.#places.has(cell)) ? this.count('rows') : undefined;
      case 'td':
      case 'th': {
        const place = this.#places.get(element);
        return place && this.openCell(place.column, place.columns !== 1 || place.rows !== 1);
      }
      default:
        return heading;
    }
  }

  #openListing(leave: Leave): Leave {
    this.#inListing = true;
    return () => {
      this.#inListing = false;
      leave?.();
    };
  }
}

/** What the chosen content shows, and the index that was made on the same walk. */
export type Survey = Surveyor & { readonly index: ContentIndex };

/** Call it before `build`, which repairs the content. */
export function surveyContent(content: Element): Survey {
  const surveyor = new Surveyor();
  return Object.assign(surveyor, { index: indexContent(content, surveyor.visit) });
}
