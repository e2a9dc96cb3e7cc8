// Finds a listing's items as a family of like boxes, each of which leads to a page of its own.
import type { AnyNode } from 'domhandler';
import { hasType } from '../extract/linked-data.js';
import { Role } from '../extract/roles.js';
import { hasDate } from './dates.js';
import { familiesOf, isMost, partsOf, sumOf, within, type Label, type Part } from './parts.js';
import type { Evidence, KindReader } from './reading.js';

interface Item {
  readonly part: Part;
  /** Its links to its own page. */
  readonly links: readonly Part[];
  readonly heading: Part | undefined;
  readonly price: AnyNode | undefined;
  readonly date: AnyNode | undefined;
  readonly isPictured: boolean;
}

const MIN_ITEMS = 4;
/** A grid that the model left out is the content only from this many items on, and after no more text than this. */
const UNSELECTED = { minItems: 8, maxSizeBefore: 110 };
const MAX_FAMILIES = 12;
/** A shorter box is an entry of a menu, and a longer one a section of a text. */
const ITEM_SIZE = { min: 1.5, max: 150 };
/** A longer block is a sentence that mentions a date or a price. */
const MAX_LINE_SIZE = 30;
const AROUND_CONTENT = Role.navigation | Role.footer | Role.aside | Role.dialog | Role.header;
const PRICE =
  /\p{Sc}\s?\d|\d\s?(?:\p{Sc}|(?:EUR|USD|CHF|PLN|kr|zł|Kč|Ft|lei|TL)\b|[円元원]|руб|грн|,-)|\b(?:EUR|USD|GBP|CHF|Rs\.?|Rp)\s?\d/u;
const NO_PAGE = /^(?:#|javascript:|$)/;

const hrefOf = ({ element }: Part): string => element.attribs.href ?? '';

/** Spares articles and manuals a closer look. */
function mayBeListing({ selection, items }: Evidence): boolean {
  if (items.some((item) => hasType(item, /CollectionPage|SearchResultsPage/))) return true;
  if (items.some((item) => hasType(item, /Article|BlogPosting|Recipe/))) return false;
  if (selection.verdicts.kind !== 'manual') return true;
  const isStamped = (text: string): boolean => hasDate(text) || PRICE.test(text);
  return (
    sumOf(
      selection.layout.blocks,
      ({ digits, size, codeSize, text }) => digits > 0 && size <= MAX_LINE_SIZE && codeSize === 0 && isStamped(text),
    ) >= MIN_ITEMS
  );
}

function itemsOf(family: readonly Part[], all: readonly Part[], labels: readonly Label[]): Item[] {
  const members = family.filter((part, at) => (family[at + 1]?.at ?? Infinity) >= part.end);
  const linksOf = (part: Part): Part[] =>
    (part.link ? [part.link] : all.slice(part.at, part.end)).filter(
      (one) => one.link === one && !NO_PAGE.test(hrefOf(one)),
    );
  const uses = new Map<string, number>();
  for (const part of members)
    for (const href of new Set(linksOf(part).map(hrefOf))) uses.set(href, (uses.get(href) ?? 0) + 1);
  return members.flatMap((part) => {
    // A link that many items have is a category's or a button's.
    const own = linksOf(part).filter((link) => uses.get(hrefOf(link))! <= 2);
    if (own.length === 0) return [];
    const inside = all.slice(part.at, part.end);
    const texts = within(labels, part, (label) => label.part.at).filter(({ text }) => /\d/.test(text));
    const heading = inside.find(({ roles, size }) => roles & Role.heading && size > 0);
    const main = own.find((link) => link.context & Role.heading) ?? own[0]!;
    return {
      part,
      links: own.filter((link) => hrefOf(link) === hrefOf(main)),
      heading,
      price: texts.find(({ text, part }) => PRICE.test(text) || /price/i.test(`${part.names} ${part.parent?.names}`))
        ?.node,
      date:
        inside.find(({ element }) => element.name === 'time')?.element ?? texts.find(({ text }) => hasDate(text))?.node,
      isPictured: inside.some(({ element }) => element.name === 'img'),
    };
  });
}

function worthOf(items: readonly Item[]): number {
  return sumOf(items, ({ part, heading, price, date, isPictured }) => {
    const traits = (price ? 2 : 0) + sumOf([heading, date, isPictured], Boolean);
    return Math.sqrt(part.size) * traits * (part.isCut ? 1 : 2);
  });
}

/** Whether the items are what the page is for, and not teasers beside a text or a product. */
function areContent(items: readonly Item[], all: readonly Part[], evidence: Evidence): boolean {
  const most = (passes: (item: Item) => unknown): boolean =>
    isMost(
      sumOf(items, (item) => Boolean(passes(item))),
      items,
    );
  const isPriced = most(({ price }) => price);
  if (evidence.selection.verdicts.kind === 'manual' && !isPriced && !most(({ date }) => date)) return false;
  const first = items[0]!.part;
  const before = sumOf(all.slice(0, first.at), ({ kept, children }) => kept - sumOf(children, (child) => child.kept));
  const outside = all[0]!.kept - sumOf(items, ({ part }) => part.kept);
  const size = sumOf(items, ({ part }) => part.size);
  const isSelected = sumOf(items, ({ part }) => !part.isCut) >= items.length / 4;
  if (isSelected && size > outside && size > 3 * before) return true;
  const isProduct = sumOf(evidence.items, (item) => hasType(item, /^Product/)) === 1;
  const title = all.find(({ element }) => element.name === 'h1');
  const isFirst = (title?.at ?? 0) < first.at && before <= UNSELECTED.maxSizeBefore;
  return (
    isFirst &&
    !isProduct &&
    items.length >= UNSELECTED.minItems &&
    (isPriced || (outside < MAX_LINE_SIZE && most(({ heading }) => heading)))
  );
}

/** What names an item and leads to it, with its date and its price. The model decides on the rest. */
function essentialsOf({ links, heading, price, date }: Item): AnyNode[] {
  const named = links.filter(({ size }) => size > 0);
  const link =
    named.find(({ context }) => context & Role.heading) ?? named.find(({ isCut }) => !isCut) ?? named[0] ?? links[0]!;
  // A link around the whole item stays with its heading.
  const isWrapper = heading && heading.link === link;
  return [heading?.element, isWrapper ? undefined : link.element, price, date].filter((node) => node !== undefined);
}

export const listingReader: KindReader = {
  name: 'listing',
  read(evidence) {
    if (!mayBeListing(evidence)) return undefined;
    const parts = partsOf(evidence.selection);
    const labels = parts.labels.toSorted((a, b) => a.part.at - b.part.at);
    const isBox = ({ context, roles, size, children }: Part): boolean =>
      !(context & ~roles & AROUND_CONTENT) &&
      !(roles & Role.paragraph) &&
      size >= ITEM_SIZE.min &&
      size <= ITEM_SIZE.max &&
      children.length > 0;
    const [items] = familiesOf(parts.all.filter(isBox))
      .filter(({ length }) => length >= MIN_ITEMS)
      .map((family) => ({ family, weight: sumOf(family, ({ size, isCut }) => Math.sqrt(size) * (isCut ? 1 : 2)) }))
      .sort((a, b) => b.weight - a.weight)
      .slice(0, MAX_FAMILIES)
      .map(({ family }) => itemsOf(family, parts.all, labels))
      .filter((found) => found.length >= MIN_ITEMS && worthOf(found) > 0)
      .sort((a, b) => worthOf(b) - worthOf(a));
    if (!items || !areContent(items, parts.all, evidence)) return undefined;
    // A carousel repeats its items.
    const firsts = new Map(items.toReversed().map((item) => [hrefOf(item.links[0]!), item]));
    return { kind: 'listing', keeps: [...firsts.values()].flatMap(essentialsOf) };
  },
};
