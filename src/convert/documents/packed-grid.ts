import { TooLargeError } from './content.js';

const MAX_CELLS = 10_000_000;
const SEPARATOR = '\0';
const BLOCK_ROWS = 512;

/** What a sheet says of a cell after its rows. `lastRow` and `lastColumn` end its merged range. */
export interface CellNote {
  readonly href?: string;
  readonly lastRow?: number;
  readonly lastColumn?: number;
}

export function checkCellCount(count: number): void {
  if (count > MAX_CELLS) throw new TooLargeError(`A sheet has more than ${MAX_CELLS.toLocaleString('en')} cells`);
}

/** Rows that are stored together. */
interface Block {
  /** Each row's texts, joined. Once the block is full, so are the rows, and `ends` tells them apart. */
  rows: string[] | string;
  readonly ends: Uint32Array;
  readonly indexes: Uint32Array;
  /** Places in the grid's list of shapes. */
  readonly shapes: Uint32Array;
}

/** The filled cells of a sheet, packed: an object for each cell, or even each row, would take many times the file's size. */
export class Grid {
  length = 0;
  private readonly blocks: Block[] = [];
  /** The columns that a row fills. Rows that fill the same ones share a shape. */
  private readonly shapes: (readonly number[])[] = [];
  private readonly shapesByKey = new Map<string, number>();
  private lastShape = -1;
  private readonly notes = new Map<number, Map<number, CellNote>>();
  private cellCount = 0;

  /**
   * Says whether the row holds anything. An empty one is left out.
   * @param columns rise, and are the values' own places unless given.
   */
  add(index: number, values: readonly string[], columns?: readonly number[]): boolean {
    const texts: string[] = [];
    const shape: number[] = [];
    for (let at = 0; at < values.length; at++) {
      const value = values[at]!;
      const text = (value.includes(SEPARATOR) ? value.replaceAll(SEPARATOR, '') : value).trim();
      if (!text) continue;
      texts.push(text);
      shape.push(columns?.[at] ?? at);
    }
    if (texts.length === 0) return false;
    checkCellCount((this.cellCount += texts.length));
    const at = this.length++ % BLOCK_ROWS;
    const numbers = (): Uint32Array => new Uint32Array(BLOCK_ROWS);
    if (at === 0) this.blocks.push({ rows: [], ends: numbers(), indexes: numbers(), shapes: numbers() });
    const block = this.blocks.at(-1)!;
    const [rows, row] = [block.rows as string[], texts.join(SEPARATOR)];
    block.ends[at] = (at > 0 ? block.ends[at - 1]! : 0) + row.length;
    block.indexes[at] = index;
    block.shapes[at] = this.placeOf(shape);
    if (rows.push(row) === BLOCK_ROWS) block.rows = rows.join('');
    return true;
  }

  /** For rows that may have come in any order. Of two with one number, the later counts. Call it before `note`. */
  sorted(): Grid {
    let rising = 1;
    while (rising < this.length && this.indexAt(rising) > this.indexAt(rising - 1)) rising++;
    if (rising >= this.length) return this;
    const places = new Map(Array.from({ length: this.length }, (_, at) => [this.indexAt(at), at]));
    const grid = new Grid();
    for (const [index, at] of [...places].sort(([a], [b]) => a - b))
      grid.add(index, this.textsAt(at), this.columnsAt(at));
    return grid;
  }

  note({ row, column }: { row: number; column: number }, note: CellNote): void {
    const notes = this.notes.get(row) ?? new Map<number, CellNote>();
    this.notes.set(row, notes.set(column, { ...notes.get(column), ...note }));
  }

  /** The sheet's own number for the row at this place. */
  indexAt(at: number): number {
    return this.blockOf(at).indexes[at % BLOCK_ROWS]!;
  }

  textsAt(at: number): string[] {
    const { rows, ends } = this.blockOf(at);
    const y = at % BLOCK_ROWS;
    return (typeof rows === 'string' ? rows.slice(y > 0 ? ends[y - 1] : 0, ends[y]) : rows[y]!).split(SEPARATOR);
  }

  /** The column of each of the row's texts. */
  columnsAt(at: number): readonly number[] {
    return this.shapes[this.blockOf(at).shapes[at % BLOCK_ROWS]!]!;
  }

  notesAt(at: number): ReadonlyMap<number, CellNote> | undefined {
    return this.notes.get(this.indexAt(at));
  }

  /** The columns that any of these rows fills, in order. */
  columnsIn(start = 0, end = this.length): number[] {
    const shapes = new Set<readonly number[]>();
    for (let at = start; at < end; at++) shapes.add(this.columnsAt(at));
    const used = new Set<number>();
    for (const shape of shapes) for (const column of shape) used.add(column);
    return [...used].sort((a, b) => a - b);
  }

  private blockOf(at: number): Block {
    return this.blocks[Math.floor(at / BLOCK_ROWS)]!;
  }

  private placeOf(shape: readonly number[]): number {
    const last = this.shapes[this.lastShape];
    if (last?.length === shape.length && last.every((column, at) => column === shape[at])) return this.lastShape;
    const key = shape.join();
    if (!this.shapesByKey.has(key)) this.shapesByKey.set(key, this.shapes.push([...shape]) - 1);
    return (this.lastShape = this.shapesByKey.get(key)!);
  }
}
