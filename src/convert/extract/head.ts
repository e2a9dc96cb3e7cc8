import { parentOf } from '../html/markup.js';
import type { ParsedPage } from '../html/parse.js';
import { textOf } from '../html/walk.js';
import { addText, Block } from './block.js';
import { onceEach } from './once-each.js';
import { hostOf, mix } from './tokens.js';

/** What the head says that helps to find the content. */
export interface Head {
  readonly titleTokens: readonly number[];
  readonly descriptionTokens: readonly number[];
  /** The hosts of the page's address and of the one that it states, hashed as those of links are. */
  readonly hosts: readonly number[];
  /** Open Graph's type: `article`, `product` and so on. */
  readonly type: string;
  readonly generator: string;
  /** How many tags address social networks. Manuals and plain pages have few or none. */
  readonly socialTags: number;
  /** Whether JSON-LD names a type of each family. */
  readonly linkedTypes: Readonly<Record<'news' | 'article' | 'product' | 'thread' | 'listing', boolean>>;
  /** Each pair of neighbouring words in the texts that JSON-LD quotes. */
  readonly linkedPairs: ReadonlySet<number>;
}

const LINKED_TYPE = /"@type"\s*:[\s[]*"(\w+)"/g;
const LINKED_TEXT = /"(?:articleBody|description|text)"\s*:\s*"((?:[^"\\]|\\.){40,20000})/g;
/** Short enough for all its words to be opening words. */
const PHRASE = /[^]{1,23}[!-\u0dff]{0,30}/g;
const MAX_LINKED_LENGTH = 100_000;

export const pairOf = (tokens: readonly number[], at: number): number => mix(tokens[at - 1]! << 8, tokens[at]!);

function tokensOf(text: string): number[] {
  const block = new Block(0, 0);
  addText(block, text, 0);
  return block.wordTokens;
}

/** Patterns read JSON-LD here, because they pass over broken JSON. */
function linkedSourceOf(page: ParsedPage): string {
  const scripts = page.all('script').filter(({ attribs }) => attribs.type === 'application/ld+json');
  return scripts.map(textOf).join('').slice(0, MAX_LINKED_LENGTH);
}

function linkedTypesIn(source: string): Head['linkedTypes'] {
  const types = source ? Array.from(source.matchAll(LINKED_TYPE), (match) => match[1]!) : [];
  const has = (family: RegExp): boolean => types.some((type) => family.test(type));
  return {
    news: has(/^\w*NewsArticle$/),
    article: has(/^(?:\w*Article|BlogPosting)$/),
    product: has(/^Product(?:Group)?$/),
    thread: has(/^(?:DiscussionForumPosting|QAPage)$/),
    listing: has(/^(?:ItemList|CollectionPage)$/),
  };
}

function linkedPairsIn(source: string): Set<number> {
  const pairs = new Set<number>();
  if (!source) return pairs;
  for (const match of source.matchAll(LINKED_TEXT)) {
    const text = match[1]!.replace(/\\(?:u([\da-f]{4})|.)/gi, (_, code?: string) =>
      code ? String.fromCharCode(parseInt(code, 16)) : ' ',
    );
    const tokens: number[] = [];
    for (const phrase of text.match(PHRASE)!) tokens.push(...tokensOf(phrase));
    for (let at = 1; at < tokens.length; at++) pairs.add(pairOf(tokens, at));
  }
  return pairs;
}

export const readHead = onceEach((page: ParsedPage): Head => {
  let title = '';
  let description = '';
  let type = '';
  let generator = '';
  let socialTags = 0;
  const addresses = [page.url];
  for (const element of page.all('title', 'meta')) {
    if (parentOf(element)?.name !== 'head') continue;
    const { name, property, content = '' } = element.attribs;
    const key = (property ?? name ?? '').toLowerCase();
    if (element.name === 'title') title ||= textOf(element);
    else if (key === 'description' || key === 'og:description') description ||= content;
    else if (key === 'generator') generator += ` ${content}`;
    if (key === 'og:url') addresses.push(content);
    if (key === 'og:type') type = content.toLowerCase();
    if (/^(?:og|twitter|fb|article):/.test(key)) socialTags++;
  }
  const linked = linkedSourceOf(page);
  return {
    titleTokens: tokensOf(title),
    descriptionTokens: tokensOf(description),
    hosts: addresses.map((address = '') => hostOf(address)),
    type,
    generator,
    socialTags,
    linkedTypes: linkedTypesIn(linked),
    linkedPairs: linkedPairsIn(linked),
  };
});
