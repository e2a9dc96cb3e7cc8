// This build leaves out Turndown's own HTML parser, which is slow to load and is never needed here.
import TurndownService from 'turndown/lib/turndown.browser.cjs.js';
import { tables, taskListItems } from 'turndown-plugin-gfm';
import { Node } from '../tree/node.js';
import { blockquote } from './blockquote.js';
import { codeBlock } from './code-block.js';
import { codeSpan } from './code-span.js';
import { emphasis } from './emphasis.js';
import { footnote, footnoteReference } from './footnote.js';
import { heading } from './heading.js';
import { htmlTable } from './html-table.js';
import { image } from './image.js';
import { lineBreak } from './line-break.js';
import { link } from './link.js';
import { list, listItem } from './list.js';
import { math } from './math.js';
import { paragraph } from './paragraph.js';
import type { Rule } from './rule.js';
import { superscript } from './superscript.js';
import { text } from './text.js';

// Turndown trims its result with a pattern that is quadratic in each run of spaces, so the result is taken before that.
const document: Rule = {
  names: ['DIV'],
  write(content, node) {
    node.text = content.trim();
    return '';
  },
};

// Turndown tries the last rule first, so the commonest come last.
const RULES = [
  document,
  htmlTable,
  footnote,
  footnoteReference,
  math,
  superscript,
  blockquote,
  image,
  lineBreak,
  codeBlock,
  heading,
  list,
  listItem,
  emphasis,
  link,
  codeSpan,
  paragraph,
  text,
];

// A rule of dashes would read as front matter at the top of a file, and as a heading's underline below text.
const turndown = new TurndownService({ hr: '***' }).use([tables, taskListItems]);
for (const { names, write } of RULES) {
  turndown.addRule(names.join(), {
    filter: ({ nodeName }) => (names as readonly string[]).includes(nodeName),
    replacement: (content, node) => write(content, node as unknown as Node),
  });
}

export function writeMarkdown(tree: Node): string {
  const root = new Node('DIV');
  root.append(tree);
  turndown.turndown(root as unknown as HTMLElement);
  return tree.text;
}
