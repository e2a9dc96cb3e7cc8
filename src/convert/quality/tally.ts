import { tagSet, withoutInvisibles } from '../html/markup.js';
import type { Leave } from '../html/traverse.js';
import type { Structure } from '../../model.js';
import { isBlank, oneLine } from '../text/spaces.js';

export const BLOCK_END = '\f';
export const ALERT_NAMES = 'note tip important warning caution';

const ALERT_TITLES = tagSet(ALERT_NAMES);

/** What a page or its Markdown shows a reader, taken down in reading order. */
export class Tally {
  /** Text that the Markdown may hold any number of times, or not at all: controls, and the text of images. */
  readonly optional: string[] = [];
  /** The table cells that belong in one column. */
  readonly cells: { text: string; column: number }[] = [];
  /** The text of cells that span rows or columns, which Markdown spells out. */
  readonly spanningCells: string[] = [];
  readonly structure = { headings: 0, tables: 0, rows: 0, codeBlocks: 0, listItems: 0, links: 0, images: 0 };
  readonly #parts: string[] = [];
  /** Rises with all that is shown, so that an element can tell whether it was empty. */
  #shown = 0;
  #cellsMet = 0;
  #cellDepth = 0;

  /** With `BLOCK_END` between its blocks. */
  text(): string {
    return withoutInvisibles(this.#parts.join(''));
  }

  show(text: string): void {
    this.#parts.push(text);
    if (!isBlank(text)) this.#shown++;
  }

  /** A gap beside a gap of its kind adds nothing. */
  part(gap: ' ' | typeof BLOCK_END): void {
    const parts = this.#parts;
    if (parts.length > 0 && parts[parts.length - 1] !== gap) parts.push(gap);
  }

  addImage(source: string | undefined): void {
    if (source) this.structure.images++;
    // An image held as data is accounted for by itself, not again as the item or link around it.
    if (source && !source.startsWith('data:')) this.#shown++;
  }

  /** Counts what opens here, if it has shown anything when it is left. */
  count(kind: keyof Structure): () => void {
    const shown = this.#shown;
    return () => void (this.#shown > shown && this.structure[kind]++);
  }

  /** One in a cell is written in bold, and one that titles an alert as its marker. */
  openHeading(): Leave {
    const start = this.#parts.length;
    const count = this.count('headings');
    return () => void (this.#cellDepth > 0 || ALERT_TITLES.has(this.#since(start).toLowerCase()) || count());
  }

  openCell(column: number, spans: boolean): Leave {
    const start = this.#parts.length;
    const cellsMet = ++this.#cellsMet;
    this.#cellDepth++;
    return () => {
      this.#cellDepth--;
      // The cells of a table inside this one speak for it.
      if (this.#cellsMet > cellsMet) return;
      const text = this.#since(start);
      if (spans) this.spanningCells.push(text);
      else if (text) this.cells.push({ text, column });
    };
  }

  #since(start: number): string {
    return oneLine(this.#parts.slice(start).join(''));
  }
}
