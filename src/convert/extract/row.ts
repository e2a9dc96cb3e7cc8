/** A tree names a feature by one byte. */
const MAX_FEATURES = 256;

/** The features of one block. It is reused, and its first `length` values count. */
export class Row {
  readonly values = new Float32Array(MAX_FEATURES);
  length = 0;
  group = 'page';

  /** @param names Receives the name of each feature that is added. */
  constructor(private readonly names?: string[]) {}

  add(name: string, value: number | boolean): void {
    this.names?.push(`${this.group}.${name}`);
    this.values[this.length++] = +value;
  }
}
