/** A cell that holds something. `lastRow` and `lastColumn` end its merged range. */
export interface GridCell {
  readonly html: string;
  readonly column: number;
  readonly lastRow?: number;
  readonly lastColumn?: number;
}

/** A row with at least one cell, in order of column. */
export interface GridRow {
  readonly index: number;
  readonly cells: readonly GridCell[];
}

type Amendment = readonly [column: number, change: (cell: GridCell) => GridCell];

/** The rows of a sheet, each kept as one string: an object for each cell would take twenty times the file's size. */
export class Grid {
  private indexes: number[] = [];
  /** A JSON list of the cells' HTML, in which a number moves on to that column. */
  private packed: string[] = [];
  private readonly amendments = new Map<number, Amendment[]>();

  get length(): number {
    return this.indexes.length;
  }

  /** An empty row is left out. */
  add({ index, cells }: GridRow): void {
    if (cells.length === 0) return;
    const items: (string | number)[] = [];
    for (const [at, { html, column }] of cells.entries()) {
      if (column !== (cells[at - 1]?.column ?? -1) + 1) items.push(column);
      items.push(html);
    }
    this.indexes.push(index);
    this.packed.push(JSON.stringify(items));
  }

  /** For rows that may have come in any order. */
  sort(): void {
    const { indexes, packed } = this;
    if (indexes.every((index, at) => at === 0 || index > indexes[at - 1]!)) return;
    const rows = [...new Map(indexes.map((index, at) => [index, packed[at]!]))].sort(([a], [b]) => a - b);
    [this.indexes, this.packed] = [rows.map(([index]) => index), rows.map(([, row]) => row)];
  }

  amend({ row, column }: { row: number; column: number }, change: Amendment[1]): void {
    if (!this.amendments.has(row)) this.amendments.set(row, []);
    this.amendments.get(row)!.push([column, change]);
  }

  /** The sheet's own number for the row at this place. */
  indexAt(at: number): number {
    return this.indexes[at]!;
  }

  cellsAt(at: number): GridCell[] {
    const cells: GridCell[] = [];
    let column = 0;
    for (const item of JSON.parse(this.packed[at]!) as (string | number)[]) {
      if (typeof item === 'number') column = item;
      else cells.push({ html: item, column: column++ });
    }
    for (const [amended, change] of this.amendments.get(this.indexAt(at)) ?? []) {
      const place = cells.findIndex((cell) => cell.column === amended);
      if (place >= 0) cells[place] = change(cells[place]!);
    }
    return cells;
  }
}
