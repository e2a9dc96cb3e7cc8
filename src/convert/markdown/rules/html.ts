import { childrenOf, type Node, type Style } from '../tree/node.js';
import { escapeHtml } from './escape.js';
import { inDollars, oneLineTex } from './math.js';
import { addressOf, type Cursor } from './rule.js';

const STYLE_TAGS = { emphasis: 'em', strong: 'strong', delete: 'del', superscript: 'sup', subscript: 'sub' };

const tagged = (tag: string, content: string, attributes = ''): string => `<${tag}${attributes}>${content}</${tag}>`;
export const inTag = (style: Style, content: string): string => tagged(STYLE_TAGS[style], content);

const attribute = (name: string, value: string): string => ` ${name}="${escapeHtml(value).replaceAll('"', '&quot;')}"`;
const unlessOne = (name: string, value = 1): string => (value === 1 ? '' : attribute(name, String(value)));

/** Writes a table that pipes cannot express. It is written anew from our nodes, so no attribute of the page survives. */
export function toHtml(node: Node, table: Cursor, besideParagraph = false): string {
  const content = childrenOf(node)
    .map((child, at, all) =>
      toHtml(child, table, all[at - 1]?.type === 'paragraph' || all[at + 1]?.type === 'paragraph'),
    )
    .join('');
  switch (node.type) {
    case 'text':
      return escapeHtml(node.value);
    case 'inlineMath':
      return escapeHtml(inDollars(oneLineTex(node.value), node.display));
    case 'inlineCode':
      return tagged('code', escapeHtml(node.value));
    case 'code': {
      // A blank line would end the HTML, and what follows would be read as Markdown.
      const code = escapeHtml(node.value).replace(/\n(?=[^\S\n]*\n)/g, '&#10;');
      return tagged('pre', tagged('code', code, node.lang && attribute('class', `language-${node.lang}`)));
    }
    case 'image': {
      const address = addressOf(node, table);
      return address ? `<img${attribute('src', address)}${attribute('alt', node.alt)}>` : escapeHtml(node.alt);
    }
    case 'link':
      return tagged('a', content, attribute('href', node.url));
    case 'break':
      return '<br>';
    case 'footnoteReference':
      return tagged('sup', node.label);
    case 'paragraph':
      return besideParagraph ? tagged('p', content) : content;
    case 'blockquote':
      return tagged('blockquote', content);
    case 'list':
      return node.ordered ? tagged('ol', content, unlessOne('start', node.children[0]?.number)) : tagged('ul', content);
    case 'listItem':
      return tagged('li', (node.checked === undefined ? '' : node.checked ? '☑ ' : '☐ ') + content);
    case 'htmlTable':
      return tagged('table', `${content}\n`);
    case 'rowGroup':
      return `\n${tagged(node.isHeader ? 'thead' : 'tbody', `${content}\n`)}`;
    case 'tableRow':
      return `\n${tagged('tr', content)}`;
    case 'tableCell':
      return tagged(
        node.isHeader ? 'th' : 'td',
        content,
        unlessOne('colspan', node.span?.columns) + unlessOne('rowspan', node.span?.rows),
      );
    default:
      return node.type in STYLE_TAGS ? inTag(node.type as Style, content) : content;
  }
}
