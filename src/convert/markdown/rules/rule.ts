import type { Node, NodeOf } from '../tree/node.js';

/** A node and where it stands, for the length of one `write`. */
export interface Cursor {
  readonly node: Node;
  readonly parent: Cursor | undefined;
  readonly previous: Cursor | undefined;
  readonly next: Cursor | undefined;
  readonly imageTargets: ReadonlyMap<string, string>;
}

/** Writes one node. `content` is the Markdown of its children. */
export type Rule<Type extends Node['type']> = (node: NodeOf<Type>, content: string, at: Cursor) => string;
export type Rules<Type extends Node['type']> = { readonly [Each in Type]: Rule<Each> };

/** The nearest ancestor of one of the types. */
export function within(at: Cursor, ...types: Node['type'][]): Cursor | undefined {
  let ancestor = at.parent;
  while (ancestor && !types.includes(ancestor.node.type)) ancestor = ancestor.parent;
  return ancestor;
}

/** A `data:` image has an address to write only once it has been saved. */
export const addressOf = ({ url }: NodeOf<'image'>, { imageTargets }: Cursor): string | undefined =>
  imageTargets.get(url) ?? (/^data:/i.test(url) ? undefined : url);
