import type { Element } from 'domhandler';
import { build, type BuildOptions } from './tree/build.js';
import { write } from './turndown.js';

export { build, write };
export type { MarkdownTree } from './tree/node.js';

export interface MarkdownOptions extends BuildOptions {
  /** Replacements for image sources, keyed as in `images`. */
  readonly imageTargets?: ReadonlyMap<string, string>;
}

/** Builds and writes in one step, for a caller that needs neither the tree nor an account. */
export function toMarkdown(content: Element, options: MarkdownOptions = {}): { markdown: string; images: string[] } {
  const tree = build(content, { mayBeSaved: (source) => !!options.imageTargets?.has(source), ...options });
  return { markdown: write(tree, options.imageTargets), images: tree.images };
}
