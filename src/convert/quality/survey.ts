import { isTag, isText, type AnyNode, type Element } from 'domhandler';
import { isUiControl, isListingChrome } from '../html/ui-controls.js';
import { gutterOf, isCodeBlock, isCodeLine, isSignature } from '../html/code.js';
import { embedOf, imageSourceOf, standInOf } from '../html/embeds.js';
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
  withoutInvisibles,
} from '../html/markup.js';
import { formulaOf } from '../html/math.js';
import { cellsOf, isLayoutTable, placeCells, spanOf } from '../html/tables.js';
import { traverse } from '../html/traverse.js';
import { textOf } from '../html/walk.js';
import { wordItemOf } from '../html/word-lists.js';
import type { Structure } from '../../model.js';
import { oneLine } from '../text/spaces.js';

/** What a tree shows its reader. */
export interface Survey {
  /** The text, with `BLOCK_END` between its blocks. */
  readonly text: string;
  /** Text that the Markdown may hold any number of times, or not at all: controls, and the text of images. */
  readonly optional: string;
  /** The table cells that belong in one column. */
  readonly cells: readonly { readonly text: string; readonly column: number }[];
  /** The text of cells that span rows or columns, which Markdown spells out. */
  readonly spanningCells: readonly string[];
  readonly structure: Structure;
  /** Inline drawings that hold text, of which Markdown carries only the title. */
  readonly drawings: number;
}

export const BLOCK_END = '\f';
export const ALERT_NAMES = 'note tip important warning caution';

type Leave = (() => void) | undefined;

const ALERT_TITLES = tagSet(ALERT_NAMES);
const PARTING_TAGS = tagSet('br img input q rt sub sup');
/** One `<text>` is a logo or an icon's letter. */
const isDiagram = (svg: Element): boolean => {
  let labels = 0;
  return !!findNear(svg, 500, ({ name }) => name === 'text' && ++labels > 1);
};

class Surveyor {
  readonly #parts: string[] = [];
  readonly #optional: string[] = [];
  readonly #cells: { text: string; column: number }[] = [];
  readonly #spanningCells: string[] = [];
  readonly #structure = { headings: 0, tables: 0, rows: 0, codeBlocks: 0, listItems: 0, links: 0, images: 0 };
  readonly #columns = new Map<Element, number>();
  readonly #gutters = new Set<Element | undefined>();
  #drawings = 0;
  /** Rises with all that is shown, so that an element can tell whether it was empty. */
  #shown = 0;
  #tablesMet = 0;
  /** How much is still to come of a bullet that Word typed out. */
  #markerLeft = 0;
  #inListing = false;
  #inCell = 0;
  #inCode = 0;

  /** In Markdown that was read back, all is as it seems: there is no chrome, and no table for layout. */
  constructor(private readonly isPage: boolean) {}

  survey(root: AnyNode): Survey {
    traverse(root, (node) => {
      if (isText(node)) this.#show(node.data);
      return isTag(node) ? this.#open(node) : undefined;
    });
    return {
      text: withoutInvisibles(this.#parts.join('')),
      optional: this.#optional.join(' '),
      cells: this.#cells,
      spanningCells: this.#spanningCells,
      structure: this.#structure,
      drawings: this.#drawings,
    };
  }

  #show(whole: string): void {
    const text = whole.slice(this.#markerLeft);
    this.#markerLeft -= whole.length - text.length;
    this.#parts.push(text);
    if (/\S/.test(text)) this.#shown++;
  }

  #open(element: Element): Leave | false {
    if (this.isPage && this.#readWhole(element)) return false;
    const { name } = element;
    if (UNSEEN_TAGS.has(name)) return false;
    const isBlock = BLOCK_TAGS.has(name);
    const parts = isBlock || PARTING_TAGS.has(name) || (this.#inListing && isCodeLine(element));
    const gap = isBlock ? BLOCK_END : ' ';
    if (parts || (this.isPage && !this.#inListing && !this.#inCode && standsApart(element))) this.#parts.push(gap);
    const leave = this.#inListing ? undefined : this.#count(element);
    if (!parts) return leave;
    return () => {
      leave?.();
      this.#parts.push(gap);
    };
  }

  /** Reads an element whose children are not what it shows, and says whether this was one. */
  #readWhole(element: Element): boolean {
    if (this.#inListing ? isListingChrome(element) || this.#gutters.has(element) : isUiControl(element)) {
      this.#optional.push(textOf(element));
      return true;
    }
    const formula = this.#inListing ? undefined : formulaOf(element);
    const shown = formula ? ` ${formula.tex} ` : standInOf(element);
    if (element.name === 'svg' && isDiagram(element)) this.#drawings++;
    if (shown !== undefined) this.#show(shown);
    const embed = embedOf(element);
    if (embed) this.#optional.push(embed.label);
    return shown !== undefined;
  }

  #count(element: Element): Leave {
    const { name, attribs } = element;
    if (this.isPage ? isCodeBlock(element) : name === 'pre') {
      if (name === 'table') this.#gutters.add(gutterOf(element));
      return this.#openListing(this.#countIfShown('codeBlocks'));
    }
    if (this.isPage && isSignature(element))
      return this.#openListing(HEADING_TAGS.has(name) ? this.#countIfShown('headings') : undefined);
    if (INLINE_CODE_TAGS.has(name)) {
      this.#inCode++;
      return () => this.#inCode--;
    }
    if (HEADING_TAGS.has(name))
      return this.#inCell || ALERT_TITLES.has(labelOf(element)?.toLowerCase() ?? '')
        ? undefined
        : this.#countIfShown('headings');
    switch (name) {
      case 'a':
        return attribs.href === undefined || attribs.href === '#' ? undefined : this.#countIfShown('links');
      case 'li':
        return isMarkedAsTabList(parentOf(element) ?? element) ? undefined : this.#countIfShown('listItems');
      case 'p':
        this.#markerLeft = wordItemOf(element)?.marker.length ?? 0;
        return this.#markerLeft > 0 ? this.#countIfShown('listItems') : undefined;
      case 'img':
        return void this.#countImage(element);
      case 'sup':
        // A footnote's mark is written again beside the note.
        return void this.#optional.push(labelOf(element) ?? '');
      case 'table':
        return this.#openTable(element);
      case 'tr':
        return element.children.some((cell) => this.#columns.has(cell as Element))
          ? this.#countIfShown('rows')
          : undefined;
      default:
        return name === 'td' || name === 'th' ? this.#openCell(element) : undefined;
    }
  }

  #countImage(image: Element): void {
    this.#optional.push(image.attribs.alt ?? '');
    const source = imageSourceOf(image);
    if (source) this.#structure.images++;
    // An image held as data is accounted for by itself, not again as the item or link around it.
    if (source && !source.startsWith('data:')) this.#shown++;
  }

  #countIfShown(kind: keyof Structure): () => void {
    const shown = this.#shown;
    return () => void (this.#shown > shown && this.#structure[kind]++);
  }

  #openListing(leave?: () => void): Leave {
    this.#inListing = true;
    return () => {
      this.#inListing = false;
      leave?.();
    };
  }

  #openTable(table: Element): Leave {
    this.#tablesMet++;
    if (this.isPage && isLayoutTable(table)) return undefined;
    for (const { cell, column } of placeCells(cellsOf(table), spanOf)) this.#columns.set(cell, column);
    return this.#countIfShown('tables');
  }

  #openCell(cell: Element): Leave {
    const column = this.#columns.get(cell);
    if (column === undefined) return undefined;
    const [start, tablesMet] = [this.#parts.length, this.#tablesMet];
    this.#inCell++;
    return () => {
      this.#inCell--;
      // The cells of a table inside this one speak for it.
      if (this.#tablesMet > tablesMet) return;
      const text = oneLine(this.#parts.slice(start).join(''));
      const { columns, rows } = spanOf(cell);
      if (columns !== 1 || rows !== 1) this.#spanningCells.push(text);
      else if (text) this.#cells.push({ text, column });
    };
  }
}

/** Notes what the chosen content shows. Call it before `toMarkdown`, which changes the tree. */
export function surveyContent(content: Element): Survey {
  return new Surveyor(true).survey(content);
}

/** Notes what Markdown shows, given the tree that it was read back into. */
export function surveyMarkdown(document: AnyNode): Survey {
  return new Surveyor(false).survey(document);
}
