import { parseHtml, type ParsedPage } from '../html/parse.js';
import { textOf } from '../html/walk.js';
import { onceEach } from './once-each.js';
import { tidy } from './short-text.js';

export type Item = Readonly<Record<string, unknown>>;

/** What a page's JSON-LD says of the page itself. */
export interface LinkedData {
  readonly headline?: string;
  readonly description?: string;
  readonly language?: string;
  readonly author?: string;
  readonly published?: string;
  readonly modified?: string;
  readonly publisher?: string;
}

const WORK_TYPE = /Article|Posting|Report|Recipe|HowTo|Question|Book|Course|CreativeWork/;
export const ARTICLE_TYPE = /(?<!Tech)Article|BlogPosting|Report|Recipe/;
const PAGE_TYPE = /Page$/;

export const isItem = (value: unknown): value is Item => typeof value === 'object' && value !== null;
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);
// Templates escape these strings as if they were HTML.
const unescaped = (text: string): string =>
  /&#?\w+;/.test(text) ? textOf(parseHtml(text.replaceAll('<', '&lt;'))) : text;
export const stringOf = (value: unknown): string | undefined =>
  typeof value === 'string' && value ? unescaped(value) : undefined;
export const hasType = (item: Item, type: RegExp): boolean =>
  listOf(item['@type']).some((name) => typeof name === 'string' && type.test(name));

function itemsIn(source: string): Item[] {
  let parsed: unknown;
  try {
    // Templates often leave raw line breaks inside strings.
    parsed = JSON.parse(source.replace(/[\n\r\t]/g, ' '));
  } catch {
    return [];
  }
  return listOf(parsed)
    .filter(isItem)
    .flatMap((item) => [item, ...listOf(item['@graph']), item.mainEntity])
    .filter(isItem);
}

/** The things that the page's JSON-LD describes. */
export const linkedItemsOf = onceEach((page: ParsedPage): readonly Item[] => {
  const scripts = page.all('script').filter(({ attribs }) => attribs.type?.includes('ld+json'));
  return scripts.map(textOf).flatMap(itemsIn);
});

function peopleIn(people: unknown, items: readonly Item[]): string | undefined {
  const names = listOf(people).map((person) => {
    if (!isItem(person)) return stringOf(person);
    const id = person['@id'];
    return stringOf(person.name ?? (id && items.find((item) => item['@id'] === id && item.name)?.name));
  });
  return [...new Set(names.filter(Boolean))].join(', ') || undefined;
}

/** Reads the work that the page holds, then the page, and ignores the site, its owner and broken JSON. */
export function readLinkedData(items: readonly Item[]): LinkedData {
  const subjects = [WORK_TYPE, PAGE_TYPE].map((type) => items.find((item) => hasType(item, type))).filter(isItem);
  const first = (read: (item: Item) => string | undefined): string | undefined =>
    tidy(subjects.map(read).find(Boolean));
  return {
    headline: first((item) => stringOf(item.headline)),
    description: first((item) => stringOf(item.description)),
    language: first((item) => stringOf(item.inLanguage)),
    author: first((item) => peopleIn(item.author, items)),
    published: first((item) => stringOf(item.datePublished)),
    modified: first((item) => stringOf(item.dateModified)),
    publisher: first((item) => peopleIn(item.publisher, items)),
  };
}
