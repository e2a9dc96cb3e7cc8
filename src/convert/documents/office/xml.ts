import { Parser } from 'htmlparser2';

/** An element. Its name has no namespace prefix, because each producer chooses its own. */
export interface Xml {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string>>;
  readonly children: Xml[];
  text: string;
  /** Where the element stands in its source. */
  readonly start: number;
  end: number;
}

/**
 * Sees each element as it closes. By returning true it keeps that element out of the tree, so that a sheet's rows need
 * not all be in memory at once.
 */
export type Consumer = (element: Xml, parent: Xml) => boolean;

/** Gives a node that holds the root element. */
export function parseXml(source: string, consume?: Consumer): Xml {
  const { parser, top } = xmlParser(consume);
  parser.end(source);
  return top;
}

/** `top` holds the root element once the parser has ended. */
export function xmlParser(consume?: Consumer): { parser: Parser; top: Xml } {
  const top: Xml = { name: '', attributes: {}, children: [], text: '', start: 0, end: 0 };
  const open = [top];
  const parser: Parser = new Parser(
    {
      onopentag(name, attributes) {
        const localName = name.slice(name.indexOf(':') + 1);
        open.push({ name: localName, attributes, children: [], text: '', start: parser.startIndex, end: 0 });
      },
      ontext(text) {
        open[open.length - 1]!.text += text;
      },
      onclosetag() {
        const element = open.pop()!;
        element.end = parser.endIndex + 1;
        const parent = open[open.length - 1]!;
        if (!consume?.(element, parent)) parent.children.push(element);
      },
    },
    { xmlMode: true },
  );
  return { parser, top };
}

/** Replaces a range of the source. */
export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly xml: string;
}

/** The edits are in order, and do not overlap. */
export function applyEdits(source: string, edits: readonly Edit[]): string {
  const edited = edits.map(({ start, xml }, at) => source.slice(edits[at - 1]?.end ?? 0, start) + xml).join('');
  return edited + source.slice(edits.at(-1)?.end);
}

/** The first element at the end of a path of children. */
export function child(parent: Xml | undefined, ...path: string[]): Xml | undefined {
  let at = parent;
  for (const name of path) at = at?.children.find((element) => element.name === name);
  return at;
}

export function children(parent: Xml | undefined, name: string): Xml[] {
  return parent?.children.filter((element) => element.name === name) ?? [];
}

/** The outermost descendants with one of these names, in order. */
export function descendants(parent: Xml | undefined, ...names: string[]): Xml[] {
  const found: Xml[] = [];
  const pending = parent?.children.toReversed() ?? [];
  for (let element = pending.pop(); element; element = pending.pop()) {
    if (names.includes(element.name)) found.push(element);
    else for (let at = element.children.length - 1; at >= 0; at--) pending.push(element.children[at]!);
  }
  return found;
}

/** An attribute that has a namespace prefix, such as `r:id` or `w:val`. */
export function prefixed(element: Xml | undefined, name: string): string | undefined {
  for (const key in element?.attributes) if (key.endsWith(`:${name}`)) return element.attributes[key];
  return undefined;
}

/** The `w:val` of the element at the end of a path, in which Word keeps each setting. */
export function valueAt(parent: Xml | undefined, ...path: string[]): string | undefined {
  return prefixed(child(parent, ...path), 'val');
}

export function isOn(value: string | undefined): boolean {
  return value === '1' || value === 'true';
}

/** The text of all the runs in an element. */
export function runText(element: Xml | undefined): string {
  return descendants(element, 't')
    .map(({ text }) => text)
    .join('');
}
