import type { Node } from '../tree/node.js';
import { escapeHtml } from './escape.js';
import { delimitedTex } from './math.js';
import { asBlock, type Rule } from './rule.js';

const attribute = (name: string, value: string | number | undefined | false): string =>
  value === undefined || value === false ? '' : ` ${name}="${escapeHtml(String(value)).replaceAll('"', '&quot;')}"`;

function attributesOf({ nodeName, details: { url, span }, childNodes }: Node): string {
  if (nodeName === 'A') return attribute('href', url);
  const start = nodeName === 'OL' ? childNodes[0]?.details.number : undefined;
  return (
    attribute('start', start !== 1 && start) +
    attribute('colspan', span?.columns !== 1 && span?.columns) +
    attribute('rowspan', span?.rows !== 1 && span?.rows)
  );
}

function toHtml(node: Node): string {
  const { text, details } = node;
  const content = node.childNodes.map(toHtml).join('');
  const tag = node.nodeName.toLowerCase();
  switch (node.nodeName) {
    case 'TEXT':
      return escapeHtml(text);
    case 'MATH':
      return escapeHtml(delimitedTex(node));
    case 'CODE':
      return `<code>${escapeHtml(text)}</code>`;
    case 'PRE': {
      // A blank line would end the HTML, and what follows would be read as Markdown.
      const code = escapeHtml(text).replace(/\n(?=[^\S\n]*\n)/g, '&#10;');
      return `<pre><code${attribute('class', !!details.label && `language-${details.label}`)}>${code}</code></pre>`;
    }
    case 'IMG':
      return `<img${attribute('src', details.url)}${attribute('alt', text)}>`;
    case 'BR':
      return '<br>';
    case 'INPUT':
      return details.checked ? '☑ ' : '☐ ';
    case 'NOTE-REFERENCE':
      return `<sup>${details.label}</sup>`;
    case 'P':
      return node.previousSibling?.is('P') || node.nextSibling?.is('P') ? `<p>${content}</p>` : content;
    case 'TABLE':
    case 'THEAD':
    case 'TBODY':
      return `${node.is('TABLE') ? '' : '\n'}<${tag}>${content}\n</${tag}>`;
    default:
      return `${node.is('TR') ? '\n' : ''}<${tag}${attributesOf(node)}>${content}</${tag}>`;
  }
}

/** A table that pipes cannot express. It is written anew from our own nodes, so no attribute of the page survives. */
export const htmlTable: Rule = {
  names: ['HTML-TABLE'],
  write: (_, node) => asBlock(node.details.table ? toHtml(node.details.table) : '', node),
};
