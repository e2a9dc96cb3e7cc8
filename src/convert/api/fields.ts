// Turns a schema into a tree of fields. Schemas refer to each other in circles, so each is opened once in an operation.
import { isNode, listOf, nodeOf, stringOf, type ApiDocument, type Node, type Target } from './document.js';

/** How many named schemas deep a body is opened: the first of these that keeps it within `MAX_FIELDS`. */
const DEPTHS = [8, 3, 2, 1];
const MAX_FIELDS = 250;
const MAX_NESTING = 40;
const SHAPE_KEYS = ['$ref', 'properties', 'additionalProperties', 'items', 'allOf', 'oneOf', 'anyOf'];

export interface Field {
  /** Absent for a body, and for one of several alternatives. */
  readonly name?: string;
  /** Such as `array of Pet`. */
  readonly type: string;
  readonly isRequired?: boolean;
  /** With its `allOf` merged in. */
  readonly schema: Node;
  /** What each element is, if this is an array. */
  readonly item?: Field;
  readonly fields: readonly Field[];
  readonly choice?: { readonly label: string; readonly options: readonly Field[] };
  /** Its fields stand earlier in the operation. */
  readonly isRepeat?: boolean;
}

/** Reads the schemas of one operation. */
export class FieldReader {
  private opened = new Set<Node>();
  private count = 0;
  private most = Infinity;

  /** @param named gains each named schema that has fields, for the list at the end of the reference. */
  constructor(
    private readonly document: ApiDocument,
    private readonly named: Map<Node, string>,
  ) {}

  /** @param depths by default, as many as keep the tree readable. */
  read(schema: unknown, depths: readonly number[] = DEPTHS): Field {
    const before = this.opened;
    for (let at = 0; ; at++) {
      [this.opened, this.count] = [new Set(before), 0];
      this.most = at < depths.length - 1 ? MAX_FIELDS : Infinity;
      const field = this.fieldOf(schema, depths[at]!, 0);
      if (this.count <= this.most) return field;
    }
  }

  /** @param array the array whose element this is, which may be an array of itself. */
  private fieldOf(value: unknown, depth: number, nesting: number, array?: Node): Field {
    const target = this.unwrapped(this.document.follow(value));
    const { name, identity } = target;
    const schema = this.merged(target.node, new Set([identity]));
    const choices = listOf(schema.oneOf ?? schema.anyOf ?? schema.prefixItems ?? schema.items);
    const properties = propertiesOf(schema);
    const closed = { type: typeOf(schema), schema, fields: [] };
    if (++this.count > this.most || nesting > MAX_NESTING) return closed;
    if (properties.length + choices.length === 0) {
      if (identity === array) return { ...closed, type: name ?? closed.type };
      if (!isNode(schema.items)) return { ...closed, type: closed.type || (name ?? '') };
      const item = this.fieldOf(schema.items, depth, nesting + 1, array ?? identity);
      const type = item.type ? `array of ${item.type}` : 'array';
      return { ...closed, item, type: listOf(schema.type).includes('null') ? `${type} or null` : type };
    }

    if (name && !this.named.has(identity)) this.named.set(identity, name);
    const type = name ? [name, ...listOf(schema.type).filter((it) => it === 'null')].join(' or ') : closed.type;
    if (this.opened.has(identity)) return { ...closed, type, isRepeat: true };
    if (name && depth === 0) return { ...closed, type };
    this.opened.add(identity);
    const inner = (child: unknown): Field => this.fieldOf(child, name ? depth - 1 : depth, nesting + 1);
    const required = listOf(schema.required);
    const fields = properties.map(([key, child]) => ({
      ...inner(child),
      name: key,
      isRequired: required.includes(key),
    }));
    const options = choices.map(inner);
    const label = schema.oneOf ? 'One of' : schema.anyOf ? 'Any of' : 'In order';
    if (fields.length === 0 && label !== 'In order') {
      // Generators write an optional value as a choice between it and null.
      const real = options.filter((option) => option.type !== 'null');
      const types = options.map((option) => option.type).join(' or ');
      if (real.length === 1) return { ...real[0]!, type: types, schema: { ...real[0]!.schema, ...schema } };
      if (options.every(({ schema: own }) => own.type && Object.keys(own).length === 1))
        return { ...closed, type: types };
    }
    return { type: type || (fields.length > 0 ? 'object' : ''), schema, fields, choice: { label, options } };
  }

  /** Before 3.1, a `$ref` could have a description only inside an `allOf`. */
  private unwrapped(target: Target): Target {
    const { allOf, ...rest } = target.node;
    const parts = listOf(allOf).map(nodeOf);
    const [only, ...others] = parts.filter(hasShape);
    if (!only || others.length > 0 || target.name || hasShape(rest)) return target;
    const inner = this.document.follow(only);
    return { ...inner, node: Object.assign({}, inner.node, ...parts.filter((part) => part !== only), rest) as Node };
  }

  private merged(schema: Node, met: Set<Node>): Node {
    if (!schema.allOf) return schema;
    const parts = listOf(schema.allOf).flatMap<Node>((value) => {
      const { node, identity } = this.document.follow(value);
      return met.has(identity) ? [] : this.merged(node, met.add(identity));
    });
    return [...parts, schema].reduce<Node>((all, next) => {
      const properties = { ...nodeOf(all.properties) };
      for (const [key, value] of Object.entries(nodeOf(next.properties)))
        properties[key] =
          hasShape(nodeOf(value)) || !properties[key] ? value : { allOf: [properties[key]], ...nodeOf(value) };
      return { ...all, ...next, properties, required: [...listOf(all.required), ...listOf(next.required)] };
    }, {});
  }
}

/** False for a schema that only describes or limits another. */
const hasShape = (schema: Node): boolean => SHAPE_KEYS.some((key) => schema[key] !== undefined);

/** Stands for the keys of a map. */
export const ANY_KEY = '{key}';

function propertiesOf({ properties, patternProperties, additionalProperties }: Node): [string, unknown][] {
  const entries = [...Object.entries(nodeOf(properties)), ...Object.entries(nodeOf(patternProperties))];
  return Object.keys(nodeOf(additionalProperties)).length > 0 ? [...entries, [ANY_KEY, additionalProperties]] : entries;
}

function typeOf({ type }: Node): string {
  return [type].flat().map(stringOf).filter(Boolean).join(' or ');
}
