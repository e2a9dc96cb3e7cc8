// Reads an OpenAPI document as people write it: any value may be missing, or of another type than the standard says.
import { unescape } from 'node:querystring';
import { parseDocument } from 'yaml';
import { parseJson } from '../../json.js';
import type { ApiFile } from './embedded.js';

export type Node = Readonly<Record<string, unknown>>;

const EMPTY: Node = {};
const MAX_REF_HOPS = 20;

export const isNode = (value: unknown): value is Node =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
export const nodeOf = (value: unknown): Node => (isNode(value) ? value : EMPTY);
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const stringOf = (value: unknown): string =>
  typeof value === 'string' ? value.trim() : typeof value === 'number' ? String(value) : '';
/** The entries of a map that extensions may be mixed into. */
export const entriesOf = (value: unknown): [string, unknown][] =>
  Object.entries(nodeOf(value)).filter(([key]) => !key.startsWith('x-'));

/** What a value stands for once its `$ref`s are followed. */
export interface Target {
  /** With the keys that stood beside each `$ref`. */
  readonly node: Node;
  /** The same for every way to it. */
  readonly identity: Node;
  /** The last part of the `$ref`, if there was one. */
  readonly name?: string;
}

export class ApiDocument {
  readonly root: Node;
  readonly url: string;
  /** The `$ref`s that lead nowhere. */
  readonly unresolved = new Set<string>();
  private readonly files = new Map<string, unknown>();
  /** The file of each `$ref` outside the first. */
  private readonly homes = new WeakMap<object, string>();

  constructor(files: readonly ApiFile[]) {
    this.url = files[0]!.url;
    for (const { url, text } of files) {
      const value = parseJson(text) ?? parseYaml(text);
      this.files.set(url, value);
      if (url !== this.url) this.noteHome(value, url);
    }
    this.root = nodeOf(this.files.get(this.url));
  }

  resolve(value: unknown): Node {
    return this.follow(value).node;
  }

  follow(value: unknown): Target {
    let identity = nodeOf(value);
    let beside: Node | undefined;
    let name: string | undefined;
    for (let hops = 0; typeof identity.$ref === 'string' && hops < MAX_REF_HOPS; hops++) {
      const { $ref, ...rest } = identity;
      name ??= decodePart($ref.split(/[/#]/).at(-1)!).replace(/\.(json|ya?ml)$/, '');
      if (Object.keys(rest).length > 0) beside = { ...rest, ...beside };
      identity = nodeOf(this.lookUp($ref, this.homes.get(identity) ?? this.url));
    }
    return { node: beside ? { ...identity, ...beside } : identity, identity, name };
  }

  private lookUp(ref: string, home: string): unknown {
    const [file, pointer = ''] = ref.split('#') as [string, string?];
    let value = this.files.get(file ? (URL.parse(file, home)?.href ?? file) : home);
    for (const key of pointer.split('/').slice(1).map(decodePart))
      value = typeof value === 'object' && value && Object.hasOwn(value, key) ? (value as Node)[key] : undefined;
    if (value === undefined) this.unresolved.add(ref);
    return value;
  }

  private noteHome(root: unknown, url: string): void {
    const values = new Set([root]);
    for (const value of values) {
      if (typeof value !== 'object' || !value) continue;
      if ('$ref' in value) this.homes.set(value, url);
      for (const inner of Object.values(value)) values.add(inner);
    }
  }
}

const decodePart = (part: string): string => unescape(part).replaceAll('~1', '/').replaceAll('~0', '~');

/** Viewers pass over many of a document's faults, so this does too. Aliases are shared, not copied, and need no limit. */
function parseYaml(text: string): unknown {
  try {
    return parseDocument(text, { merge: true, uniqueKeys: false, logLevel: 'silent' }).toJS({ maxAliasCount: -1 });
  } catch {
    return undefined;
  }
}
