import { isTag, isText, type AnyNode, type Element } from 'domhandler';
import { BLOCK_TAGS, tagSet } from '../../src/convert/html/markup.js';
import { traverse } from '../../src/convert/html/traverse.js';

/** The text of a page or of an extractor's output, and its code blocks. */
export interface Reading {
  readonly text: string;
  readonly codeBlocks: readonly string[];
  /** The text of its first `<h1>`. */
  readonly h1?: string;
  /** From an extractor's metadata. */
  readonly title?: string;
  readonly author?: string;
  readonly price?: string;
}

const UNREAD_TAGS = tagSet('script style template noscript svg');
const isHidden = ({ attribs }: Element): boolean => 'hidden' in attribs || /display:\s*none/.test(attribs.style ?? '');

/** Space at line ends and blank lines around a block cannot be seen, so they do not count. */
const trimCode = (code: string): string => code.replace(/[^\S\n]+$/gm, '').replace(/^\n+|\n+$/g, '');

/** Reads HTML plainly, with none of the product's repairs. */
export function readingOf(root: AnyNode, includes: (node: AnyNode) => boolean = () => true): Reading {
  const parts: string[] = [];
  const codeBlocks: string[] = [];
  let h1: string | undefined;
  traverse(root, (node) => {
    if (isText(node) && includes(node)) parts.push(node.data);
    if (!isTag(node)) return undefined;
    if (UNREAD_TAGS.has(node.name) || isHidden(node)) return false;
    if (node.name === 'br') parts.push('\n');
    if (!BLOCK_TAGS.has(node.name)) return undefined;
    const start = parts.push('\n');
    return () => {
      const code = node.name === 'pre' ? trimCode(parts.slice(start).join('')) : '';
      if (code) codeBlocks.push(code);
      if (node.name === 'h1') h1 ??= parts.slice(start).join('');
      parts.push('\n');
    };
  });
  return { text: parts.join(''), codeBlocks, h1 };
}
