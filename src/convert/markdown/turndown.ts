// All that Turndown and its GFM plugin ask of us is in this file. It rests on how both read their input, which they
// do not document, so their versions are pinned.

// This build leaves out Turndown's own HTML parser, which is slow to load and is never needed here.
import TurndownService from 'turndown/lib/turndown.browser.cjs.js';
import { tables, taskListItems } from 'turndown-plugin-gfm';
import { BLOCK_RULES } from './rules/blocks.js';
import { writeInline } from './rules/inline.js';
import type { Cursor, Rule } from './rules/rule.js';
import { childrenOf, type MarkdownTree, type Node } from './tree/node.js';

const RULES = BLOCK_RULES as Partial<Record<Node['type'], Rule<Node['type']>>>;

/** The names by which Turndown and the plugin know what they write themselves, and the parent of a task's box. */
const NAMES: Partial<Record<Node['type'], string>> = {
  thematicBreak: 'HR',
  table: 'TABLE',
  tableRow: 'TR',
  tableCell: 'TD',
  listItem: 'LI',
};

/** Turndown copies its input, collapses white space and looks for blank nodes. Ours needs none of that. */
const AS_ELEMENT = { nodeType: 1, textContent: 'x' };
const CHECKBOX = { ...AS_ELEMENT, nodeName: 'INPUT', type: 'checkbox', childNodes: [] };

/** Turndown settles the line ends between nodes, which is dear, and inside these there are none to settle. */
const isWrittenWhole = ({ type }: Node): boolean => type === 'paragraph' || type === 'heading' || type === 'htmlTable';

/** A block as Turndown sees it, with just as much of the DOM as it reads. It sets its own fields here, not in the tree. */
class View implements Cursor {
  readonly nodeType = AS_ELEMENT.nodeType;
  readonly textContent = AS_ELEMENT.textContent;
  readonly nodeName: string;
  readonly childNodes: object[] = [];
  readonly firstChild: View | undefined;
  next: View | undefined;

  constructor(
    readonly node: Node,
    readonly imageTargets: ReadonlyMap<string, string>,
    readonly parent: View | undefined,
    readonly previous: View | undefined,
  ) {
    // As a block, a node is spared the search for spaces at its edges.
    this.nodeName = node.type === 'tableCell' && node.isHeader ? 'TH' : (NAMES[node.type] ?? 'DIV');
    if (node.type === 'listItem' && node.checked !== undefined)
      this.childNodes.push({ ...CHECKBOX, checked: node.checked, parentNode: this });
    let last: View | undefined;
    for (const child of isWrittenWhole(node) ? [] : childrenOf(node)) {
      const view: View = new View(child, imageTargets, this, last);
      if (last) last.next = view;
      else this.firstChild = view;
      this.childNodes.push((last = view));
    }
  }

  get parentNode(): object {
    return this.parent ?? AS_ELEMENT;
  }

  get rows(): object[] {
    return this.childNodes;
  }

  /** The plugin asks for one attribute only. */
  getAttribute(): string | undefined {
    return this.node.type === 'tableCell' ? this.node.align : undefined;
  }
}

// A rule of dashes would read as front matter at the top of a file, and as a heading's underline below text.
const turndown = new TurndownService({ hr: '***' }).use([tables, taskListItems]);
const written = new WeakMap<object, string>();
turndown.addRule('nodes', {
  filter: ({ nodeName }) => nodeName === 'DIV' || nodeName === 'LI',
  replacement(content, element) {
    const at = element as unknown as View;
    const { node } = at;
    if (node.type === 'paragraph' || node.type === 'heading') content = writeInline(node.children, at);
    if (at.parent) return RULES[node.type]?.(node, content, at) ?? content;
    // Turndown trims its result with a pattern that is quadratic in each run of spaces, so it is taken before that.
    written.set(at, content.trim());
    return '';
  },
});

/** Writes CommonMark with GFM, and changes nothing. `imageTargets` replaces the sources of images. */
export function write(tree: MarkdownTree, imageTargets: ReadonlyMap<string, string> = new Map()): string {
  const root = new View(tree, imageTargets, undefined, undefined);
  // With no `firstChild`, the "copy" has no white space to collapse.
  turndown.turndown({ ...AS_ELEMENT, cloneNode: () => ({ childNodes: [root] }) } as unknown as HTMLElement);
  return written.get(root) ?? '';
}
