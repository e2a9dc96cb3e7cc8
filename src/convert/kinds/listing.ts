// Finds a listing's items as a family of like boxes, each of which leads to a page of its own.
import type { AnyNode } from 'domhandler';
import { hasType } from '../extract/linked-data.js';
import { AROUND_CONTENT, Role } from '../extract/roles.js';
import { textOf } from '../html/walk.js';
import { oneLine } from '../text/spaces.js';
import { isDated, TIME_TAGS } from './dates.js';
import { familiesOf } from './families.js';
import { bestOf, countOf, groupsOf, isMost, mostOf, ranked, sumOf } from './lists.js';
import { closest, contains, countWithin, hrefOf, partsOf, within, type Label, type Part, type Parts } from './parts.js';
import { holdsPrice, mayHoldMoney } from './product/money.js';
import { isFiledAsDocs } from './prose.js';
import type { Evidence, Reading } from './reading.js';

interface Entry {
  readonly part: Part;
  /** Its link to its own page. */
  readonly link: Part;
  /** The heading or the link that names it. */
  readonly name: Part;
  readonly price: AnyNode | undefined;
  readonly date: AnyNode | undefined;
  readonly isHeaded: boolean;
  readonly isPictured: boolean;
}

/** Fewer items are a listing only where each is marked as an article. */
const MIN_ITEMS = 4;
const MIN_ARTICLES = 2;
/** A grid that the model left out is the content only from this many items on, and after no more text than this. */
const UNSELECTED = { minItems: 8, maxSizeBefore: 110 };
const MAX_FAMILIES = 12;
/** A shorter box is an entry of a menu, and a longer one a section of a text. */
const ITEM_SIZE = { min: 1.5, max: 150 };
/** A longer block is a sentence that mentions a date or a price. */
const MAX_LINE_SIZE = 30;
const MAX_BUTTON_SIZE = 4;
const NO_PAGE = /^(?:#|javascript:|mailto:|tel:|$)/;

const isPrice = (text: string): boolean => mayHoldMoney(text) && holdsPrice(oneLine(text));

/** Families overlap, and items repeat their words, so each text is tested once. */
function remembering(test: (text: string) => boolean): (text: string) => boolean {
  const known = new Map<string, boolean>();
  return (text) => known.get(text) ?? known.set(text, test(text)).get(text)!;
}

/** What items are made of, each list in document order. */
interface Materials {
  readonly labels: readonly Label[];
  readonly numbers: readonly Label[];
  readonly links: readonly Part[];
  readonly headings: readonly Part[];
  readonly times: readonly Part[];
  readonly images: readonly Part[];
  readonly isPrice: (text: string) => boolean;
  readonly isDate: (text: string) => boolean;
}

const leadsToPage = (link: Part): boolean => !NO_PAGE.test(hrefOf(link));

const materialsOf = ({ all, labels }: Parts, isDate: Materials['isDate']): Materials => ({
  labels,
  numbers: labels.filter(({ text }) => /\p{Nd}/u.test(text)),
  links: all.filter((part) => part.link === part && leadsToPage(part)),
  headings: all.filter(({ roles, size }) => roles & Role.heading && size > 0),
  times: all.filter(({ element }) => TIME_TAGS.includes(element.name)),
  images: all.filter(({ element }) => element.name === 'img'),
  isPrice: remembering(isPrice),
  isDate: remembering(isDate),
});

/** Spares articles and manuals a closer look. */
function mayBeListing(
  { page, selection: { layout, verdicts }, items }: Evidence,
  isDate: (text: string) => boolean,
): boolean {
  if (items.some((item) => hasType(item, /CollectionPage|SearchResultsPage/))) return true;
  if (items.some((item) => hasType(item, /Article|BlogPosting|Recipe/))) return false;
  const kept = verdicts.keptSize().all;
  // Items have links, which a long text has too few of.
  const links = countOf(layout.blocks, ({ linkSize }) => linkSize > 0);
  if (kept > links * ITEM_SIZE.max) return false;
  if (verdicts.kind !== 'manual' && !isFiledAsDocs(page)) return true;
  const stamps = countOf(
    layout.blocks,
    ({ digits, size, codeSize, text }) =>
      digits > 0 && size <= MAX_LINE_SIZE && codeSize === 0 && (isDate(text) || isPrice(text)),
  );
  return stamps >= (page.all('article').length > 1 ? MIN_ARTICLES : MIN_ITEMS) && kept <= 2 * stamps * ITEM_SIZE.max;
}

function itemOf(part: Part, links: readonly Part[], materials: Materials): Entry {
  const heading = within(materials.headings, part).at(0);
  const headed = heading && links.find((link) => contains(heading, link) || contains(link, heading));
  const likeFirst = (one: Part): boolean => hrefOf(one) === hrefOf(links[0]!);
  const link = headed ?? bestOf(links.filter(likeFirst), ({ size }) => size)!;
  const numbers = within(materials.numbers, part);
  const price =
    numbers.find(({ text }) => materials.isPrice(text)) ??
    numbers.find(({ part }) => /price/i.test(part.names) || /price/i.test(part.parent?.names ?? ''));
  return {
    part,
    link,
    name: heading ?? link,
    price: price?.node,
    date: within(materials.times, part).at(0)?.element ?? numbers.find(({ text }) => materials.isDate(text))?.node,
    isHeaded: heading !== undefined,
    isPictured: countWithin(materials.images, part) > 0,
  };
}

function itemsOf(family: readonly Part[], materials: Materials): Entry[] {
  const members = family.filter((part, at) => at + 1 === family.length || family[at + 1]!.at >= part.end);
  const links = members.map((part) => (part.link ? [part.link].filter(leadsToPage) : within(materials.links, part)));
  const uses = new Map<string, number>();
  for (const own of links) for (const href of new Set(own.map(hrefOf))) uses.set(href, (uses.get(href) ?? 0) + 1);
  const items: Entry[] = [];
  members.forEach((part, at) => {
    // A link that many items have is a category's or a button's.
    const own = links[at]!.filter((link) => uses.get(hrefOf(link))! <= 2);
    if (own.length > 0) items.push(itemOf(part, own, materials));
  });
  // A menu's entries may have the items' tag, but have nothing else of theirs.
  const usual = TRAITS.filter((trait) => mostOf(items, trait));
  return items.filter((item) => isMost(countOf(usual, (trait) => trait(item)) + Number(!item.part.isCut), usual));
}

const TRAITS: readonly ((item: Entry) => unknown)[] = [
  ({ price }) => price,
  ({ date }) => date,
  ({ isHeaded }) => isHeaded,
  ({ isPictured }) => isPictured,
];

function worthOf(items: readonly Entry[]): number {
  return sumOf(items, (item) => {
    const traits = Number(!!item.price) + countOf(TRAITS, (trait) => trait(item));
    return Math.sqrt(item.part.size) * traits * (item.part.isCut ? 1 : 2);
  });
}

/** Whether the items are what the page is for, and not teasers beside a text or a product. */
function areContent(items: readonly Entry[], all: readonly Part[], evidence: Evidence): boolean {
  const { page, selection, metadata } = evidence;
  const isPriced = mostOf(items, ({ price }) => price);
  const hasDates = mostOf(items, ({ date }) => date);
  // A manual's table of releases or fees has links too, but they are numbers, or the same words each time.
  const names = new Set(items.map(({ name }) => oneLine(textOf(name.element))).filter((text) => /\p{L}/u.test(text)));
  const isManual = selection.verdicts.kind === 'manual' || isFiledAsDocs(page);
  if (isManual && !((isPriced || hasDates) && isMost(names.size, items))) return false;
  // An article on the ten best of something links to other sites.
  const isOwn = ({ link }: Entry): boolean =>
    !page.url || URL.parse(hrefOf(link), page.baseUrl)?.host === URL.parse(page.url)?.host;
  if (!isPriced && !hasDates && !mostOf(items, isOwn)) return false;
  const first = items[0]!.part;
  const before = sumOf(all.slice(0, first.at), ({ kept, children }) => kept - sumOf(children, (child) => child.kept));
  const outside = all[0]!.kept - sumOf(items, ({ part }) => part.kept);
  if (items.length < MIN_ITEMS)
    return (
      outside < MAX_LINE_SIZE &&
      items.every(({ part, name, link, date }) => part.roles & Role.article && date && contains(name, link))
    );
  const size = sumOf(items, ({ part, name }) =>
    part.isCut ? 0 : Math.max(part.kept, name.size) + part.size - part.prose,
  );
  // A page's sections have headings and links too, but seldom headings that are links.
  const areTeasers =
    isPriced || hasDates || mostOf(items, ({ name, link }) => contains(name, link) || contains(link, name));
  const isSelected = countOf(items, ({ part }) => !part.isCut) >= items.length / 4;
  if (isSelected && size > 3 * before && size > outside * (areTeasers ? 1 : 4) * (metadata.author ? 3 : 1)) return true;
  const isProduct = countOf(evidence.items, (item) => hasType(item, /^Product/)) === 1;
  const title = all.find(({ element }) => element.name === 'h1');
  const isFirst = (title?.at ?? 0) < first.at && before <= UNSELECTED.maxSizeBefore;
  const isAlone = outside < MAX_LINE_SIZE && mostOf(items, ({ isHeaded }) => isHeaded);
  return isFirst && !isProduct && items.length >= UNSELECTED.minItems && (isPriced || isAlone);
}

/** What names an item and leads to it, with its date and its price. The model decides on the rest. */
function essentialsOf({ link, name, price, date }: Entry, hasDates: boolean): AnyNode[] {
  // A link around the whole item stays with its heading.
  const isWrapper = name !== link && contains(link, name);
  return [name.element, isWrapper ? undefined : link.element, price, hasDates ? date : undefined].filter(
    (node) => node !== undefined,
  );
}

/** The same few words, as a link or a button on a line of its own in most items: "Add to basket", "Read more". */
function buttonsOf(items: readonly Entry[], { labels }: Materials): AnyNode[] {
  const buttons = items.flatMap(({ part: item, link }) =>
    within(labels, item).filter(({ part }) => {
      const control = part.link ?? (part.context & Role.control ? part : undefined);
      const line = closest(part, ({ roles }) => roles & Role.block)!;
      return control && control !== link && line.size <= MAX_BUTTON_SIZE && line.size === control.size;
    }),
  );
  return [...groupsOf(buttons, ({ text }) => text).values()]
    .filter(({ length }) => length >= MIN_ITEMS && length > items.length * 0.75)
    .flatMap((same) => same.map(({ node }) => node));
}

const mayBeItem = ({ context, roles, size, children }: Part): boolean =>
  !(context & (AROUND_CONTENT | Role.header)) &&
  !(roles & Role.paragraph) &&
  size >= ITEM_SIZE.min &&
  size <= ITEM_SIZE.max &&
  children.length > 0;

const areEnough = (boxes: readonly Part[]): boolean =>
  boxes.length >= (boxes[0]!.roles & Role.article ? MIN_ARTICLES : MIN_ITEMS);

const weightOf = (family: readonly Part[]): number =>
  sumOf(family, ({ size, isCut }) => Math.sqrt(size) * (isCut ? 1 : 2));

export function readListing(evidence: Evidence): Reading | undefined {
  const isDate = (text: string): boolean => isDated(text, evidence.metadata.language);
  if (!mayBeListing(evidence, isDate)) return undefined;
  const parts = partsOf(evidence.selection);
  const materials = materialsOf(parts, isDate);
  const candidates = ranked(familiesOf(parts.all.filter(mayBeItem), MIN_ARTICLES).filter(areEnough), weightOf)
    .slice(0, MAX_FAMILIES)
    .map((family) => itemsOf(family, materials))
    .filter((found) => worthOf(found) > 0 && areEnough(found.map(({ part }) => part)));
  const items = bestOf(candidates, worthOf);
  if (!items || !areContent(items, parts.all, evidence)) return undefined;
  // A carousel repeats its items.
  const firsts = [...groupsOf(items, ({ link }) => hrefOf(link)).values()].map(
    (same) => same.find(({ part }) => !part.isCut) ?? same[0]!,
  );
  const hasDates = mostOf(items, ({ date }) => date);
  const keeps = firsts.flatMap((item) => essentialsOf(item, hasDates));
  return { kind: 'listing', keeps, drops: buttonsOf(items, materials) };
}
