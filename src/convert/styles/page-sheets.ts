import { isTag, type AnyNode, type Element } from 'domhandler';
import type { ParsedPage } from '../html/parse.js';
import { textOf } from '../html/walk.js';
import { RuleIndex, type PlacedSheet } from './rule-set.js';
import { digestOf, screensOf } from './digest.js';
import { MAX_LINKED_SHEETS, sheetKeyOf, type GivenStyles } from '../../sheet.js';
import type { Digest, SheetLink } from './rule.js';

/** The sheets of one page, in the order of the cascade. */
interface PageSheets {
  readonly placed: readonly PlacedSheet[];
  /** Those that it links to or imports, as far as is known. */
  readonly urls: readonly string[];
  /** No sheet is lacking that may well show what the others hide. */
  readonly isWhole: boolean;
}

const MAX_CACHED_CHARACTERS = 8_000_000;
const MAX_CACHED_ADDRESSES = 1000;
const NO_BASE = 'https://base.invalid/';
const FONT_SERVICE = /font|typekit/i;
/** Text for screen readers goes by these names on most sites, so it is known even where no sheet can be had. */
const CONVENTIONS = new RuleIndex({
  imports: [],
  rules: ['.sr-only', '.visually-hidden', '.visuallyhidden', '.screen-reader-text'].map((key) => ({
    selector: key,
    key,
    specificity: 0,
    layer: 'conventions',
    style: { clip: 'inset(50%)' },
  })),
});

const indexes = new Map<string, RuleIndex>();
let cachedCharacters = 0;

/** The pages of a site repeat their sheets, linked or not, so a thread indexes each once. */
function indexOf(key: string, size: number, digest: (key: string) => Digest): RuleIndex {
  let index = indexes.get(key);
  if (index) return index;
  if ((cachedCharacters += size) > MAX_CACHED_CHARACTERS) {
    indexes.clear();
    cachedCharacters = size;
  }
  // An embedded sheet is a slice of its page, which it would keep in memory.
  const copy = structuredClone(key);
  indexes.set(copy, (index = new RuleIndex(digest(copy))));
  return index;
}

interface Address {
  readonly href: string;
  readonly key: string;
  readonly isOwn: boolean;
}

const addresses = new Map<string, Address | undefined>();

/** Undefined for a sheet that is not to be asked for. The pages of a folder repeat their links, so it remembers them. */
function addressOf(written: string, base: string): Address | undefined {
  const name = `${/^\s*(?:[?#]|$)/.test(written) ? base : /^[^?#]*\//.exec(base)?.[0]} ${written}`;
  if (addresses.has(name)) return addresses.get(name);
  if (addresses.size > MAX_CACHED_ADDRESSES) addresses.clear();
  const url = written.trim() ? URL.parse(written, base) : null;
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  url.hash = url.username = url.password = '';
  const isOwn = base.startsWith(`${url.origin}/`);
  const address =
    isOwn || !FONT_SERVICE.test(url.href) ? { href: url.href, key: sheetKeyOf(url.href), isOwn } : undefined;
  addresses.set(name, address);
  return address;
}

function isInTemplate(element: Element): boolean {
  for (let at: AnyNode | null = element; at; at = at.parent) if (isTag(at) && at.name === 'template') return true;
  return false;
}

function linksToSheet({ attribs: { rel = '', as, onload, disabled } }: Element): boolean {
  if (/\bpreload\b/i.test(rel) && as === 'style' && onload) return true;
  return /\bstylesheet\b/i.test(rel) && !/\balternate\b/i.test(rel) && disabled === undefined;
}

export function sheetsOf(page: ParsedPage, given: GivenStyles | undefined): PageSheets {
  const base = given?.base ?? page.baseUrl ?? NO_BASE;
  const placed: PlacedSheet[] = [{ index: CONVENTIONS }];
  const urls = new Map<string, string>();
  const count = { read: 0, lackingOwn: 0, lackingOther: 0 };

  const place = (index: RuleIndex, outer: Omit<SheetLink, 'url'>): void => {
    for (const { url, isConditional = outer.isConditional, layer = outer.layer } of index.imports)
      link({ url, isConditional, layer });
    placed.push({ index, ...outer });
  };
  const link = ({ url: written, ...how }: SheetLink): void => {
    const address = addressOf(written, base);
    if (!address || urls.has(address.key)) return;
    const { href, key, isOwn } = address;
    const sheet = urls.size < MAX_LINKED_SHEETS ? urls.set(key, href) && given?.sheets[key] : 'unread';
    if (typeof sheet === 'object') {
      count.read++;
      place(
        indexOf(sheet.id, sheet.json.length, () => JSON.parse(sheet.json) as Digest),
        how,
      );
    } else if (sheet !== 'absent') count[isOwn ? 'lackingOwn' : 'lackingOther']++;
  };
  const embed = (css: string, isConditional: boolean): void =>
    place(indexOf(css, css.length, digestOf), { isConditional });

  // Only links and embedded sheets have an order among themselves.
  const sheets =
    page.all('style').length === 0
      ? page.all('link')
      : page.elements.filter(({ name }) => name === 'link' || name === 'style');
  for (const element of sheets.concat(page.all('noscript'))) {
    const { name, attribs } = element;
    if ((name === 'link' && !linksToSheet(element)) || isInTemplate(element)) continue;
    // A link that loads as "print" and then switches itself on does not hold up the first paint.
    const screens = attribs.onload ? 'all' : screensOf(attribs.media);
    if (screens === 'none') continue;
    if (name === 'style' && /^(?:text\/css)?$/i.test(attribs.type ?? '')) embed(textOf(element), screens === 'some');
    else if (name === 'link') link({ url: attribs.href ?? '', isConditional: screens === 'some' });
    // What is shown to a reader without scripts, a script shows to the others.
    else if (name === 'noscript')
      for (const [, css] of textOf(element).matchAll(/<style[^<>]*>([^<]*)/gi)) embed(css!, true);
  }
  // Another host's sheet is a library's, unless the page has no other.
  const isWhole = count.lackingOwn === 0 && (count.lackingOther === 0 || count.read > 0);
  return { placed, urls: [...urls.values()], isWhole };
}
