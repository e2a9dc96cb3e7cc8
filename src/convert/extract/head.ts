import { parentOf } from '../html/markup.js';
import type { ParsedPage } from '../html/parse.js';
import { textOf } from '../html/walk.js';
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
  const block = new Block(0, 0);
  addText(block, text, 0);
  return block.wordTokens;
}

export function readHead(page: ParsedPage): Head {
  let [title, description, type, generator, socialTags] = ['', '', '', '', 0];
  for (const element of page.all('title', 'meta')) {
    if (parentOf(element)?.name !== 'head') continue;
    const { name, property, content = '' } = element.attribs;
    const key = (property ?? name ?? '').toLowerCase();
    if (element.name === 'title') title ||= textOf(element);
    else if (key === 'description' || key === 'og:description') description ||= content;
    else if (key === 'generator') generator += ` ${content}`;
    if (key === 'og:type') type = content.toLowerCase();
    if (/^(?:og|twitter|fb|article):/.test(key)) socialTags++;
  }
  return { titleTokens: tokensOf(title), descriptionTokens: tokensOf(description), type, generator, socialTags };
}
