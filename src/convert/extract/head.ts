import { isTag, type Document, type Element } from 'domhandler';
import { createElement } from '../html/node.js';
import { textOf, walk } from '../html/walk.js';
import { addText, Block } from './block.js';

/** What the head says that helps to find the content. */
export interface Head {
  readonly titleTokens: readonly number[];
  readonly descriptionTokens: readonly number[];
  /** Open Graph's type: `article`, `product` and so on. */
  readonly type: string;
  readonly generator: string;
  /** How many tags address social networks. Manuals and plain pages have few or none. */
  readonly socialTags: number;
}

function tokensOf(text: string): number[] {
  const block = new Block(0);
  addText(block, text, 0);
  return block.wordTokens;
}

export function readHead(document: Document): Head & { readonly body: Element } {
  let body: Element | undefined;
  let [title, description, type, generator, socialTags] = ['', '', '', '', 0];
  walk(document, (node) => {
    if (!isTag(node)) return false;
    if (node.name === 'body' || node.name === 'frameset') body ??= node;
    else if (node.name === 'title') title ||= textOf(node);
    else if (node.name === 'meta') {
      const { name, property, content = '' } = node.attribs;
      const key = (property ?? name ?? '').toLowerCase();
      if (key === 'description' || key === 'og:description') description ||= content;
      if (key === 'og:type') type = content.toLowerCase();
      if (key === 'generator') generator += ` ${content}`;
      if (/^(?:og|twitter|fb|article):/.test(key)) socialTags++;
    }
    return node.name === 'html' || node.name === 'head';
  });
  body ??= createElement('body');
  return { body, titleTokens: tokensOf(title), descriptionTokens: tokensOf(description), type, generator, socialTags };
}
