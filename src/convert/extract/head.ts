import { parentOf } from '../html/markup.js';
import type { ParsedPage } from '../html/parse.js';
import { textOf } from '../html/walk.js';
import { addText, Block } from './block.js';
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
  readonly linkedTypes: Readonly<Record<keyof typeof LINKED_TYPES, boolean>>;
  /** Each pair of neighbouring words in the texts that JSON-LD quotes. */
  readonly linkedPairs: ReadonlySet<number>;
}

const LINKED_TYPES = {
  news: /^\w*NewsArticle$/,
  article: /^(?:\w*Article|BlogPosting)$/,
  product: /^Product(?:Group)?$/,
  thread: /^(?:DiscussionForumPosting|QAPage)$/,
  listing: /^(?:ItemList|CollectionPage)$/,
};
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

/** Patterns read it, because they cost less than parsing and pass over broken JSON. */
function readLinked(page: ParsedPage): Pick<Head, 'linkedTypes' | 'linkedPairs'> {
  const scripts = page.all('script').filter(({ attribs }) => attribs.type === 'application/ld+json');
  const source = scripts
    .map((script) => textOf(script))
    .join('')
    .slice(0, MAX_LINKED_LENGTH);
  const types = Array.from(source.matchAll(LINKED_TYPE), ([, type]) => type!);
  const linkedPairs = new Set<number>();
  for (const [, quoted] of source.matchAll(LINKED_TEXT)) {
    const text = quoted!.replace(/\\(?:u([\da-f]{4})|.)/gi, (_, code?: string) =>
      code ? String.fromCharCode(parseInt(code, 16)) : ' ',
    );
    const tokens = text.match(PHRASE)!.flatMap(tokensOf);
    for (let at = 1; at < tokens.length; at++) linkedPairs.add(pairOf(tokens, at));
  }
  const families = Object.entries(LINKED_TYPES).map(([name, family]) => [
    name,
    types.some((type) => family.test(type)),
  ]);
  return { linkedTypes: Object.fromEntries(families) as Head['linkedTypes'], linkedPairs };
}

const heads = new WeakMap<ParsedPage, Head>();

export function readHead(page: ParsedPage): Head {
  if (!heads.has(page)) heads.set(page, headOf(page));
  return heads.get(page)!;
}

function headOf(page: ParsedPage): Head {
  let [title, description, type, generator, socialTags] = ['', '', '', '', 0];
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
  return {
    titleTokens: tokensOf(title),
    descriptionTokens: tokensOf(description),
    hosts: addresses.map((address = '') => hostOf(address)),
    type,
    generator,
    socialTags,
    ...readLinked(page),
  };
}
