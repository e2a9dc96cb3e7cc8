/** The name of each feature, in the order of a row. A model records them, and loading it checks them. */
export class Columns {
  readonly names: string[];

  constructor(before?: Columns) {
    this.names = [...(before?.names ?? [])];
  }

  /** Appends features, and gives the place of each in a row. */
  add<const Name extends string>(group: string, names: readonly Name[]): Readonly<Record<Name, number>> {
    const places = names.map((name) => [name, this.names.push(`${group}.${name}`) - 1]);
    return Object.fromEntries(places) as Record<Name, number>;
  }
}
