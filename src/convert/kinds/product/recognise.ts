import type { Block } from '../../extract/block.js';
import { holds, type Box } from '../../extract/box.js';
import { ARTICLE_TYPE, hasType } from '../../extract/linked-data.js';
import type { Range } from '../../extract/totals.js';
import { sumOf } from '../lists.js';
import type { Evidence } from '../reading.js';
import { findBuyControl } from './buy-box.js';
import { mayHoldMoney } from './money.js';
import { findName, likeness, wordSetOf } from './name.js';
import {
  choosePrice,
  MAX_LINES_BEFORE,
  neighbourCards,
  PRICE_NAME,
  shownPrices,
  type PriceChoice,
  type ShownPrice,
} from './prices.js';
import { Sheet } from './sheet.js';
import { type StatedProducts, type StatedOffer, type StatedProduct } from './stated.js';

/** A page that offers one product, and where on it the offer stands. */
export interface ProductPage {
  readonly sheet: Sheet;
  /** The block of its name. */
  readonly name: number;
  /** What structured data says of this product, the most trusted source first. */
  readonly stated: readonly StatedProduct[];
  readonly offers: readonly StatedOffer[];
  readonly prices: readonly ShownPrice[];
  readonly price?: PriceChoice;
  /** The boxes of other products. */
  readonly cards: readonly Box[];
  /** The block of the button that orders it. */
  readonly buy?: number;
}

const SAME_NAME = 0.6;
const SURE_NAME = 0.9;
/** In blocks after the name or the price. */
const BUY_REACH = 90;
const BUTTON_REACH = 12;
const MAX_LEAD_WORDS = 150;
const MAX_PRICE_WORDS = 12;
/** In lines: so near to the name, a sum that stands alone needs no markup to be the price. */
const NEXT_TO_NAME = 4;
const MIN_PROSE_SIZE = 15;

/** Spares nearly all pages the search: one that sells without structured data has a short line with a sum. */
const mayShowPrice = ({ selection: { layout } }: Evidence): boolean =>
  layout.blocks.some(
    ({ digits, words, size, linkSize, codeSize, text, box }) =>
      digits > 0 &&
      words <= MAX_PRICE_WORDS &&
      linkSize + codeSize < size &&
      (mayHoldMoney(text) || PRICE_NAME.test(layout.elements[box]!.attribs.class ?? '')),
  );

/** Where the price has to stand, if only the page's shape speaks for an offer. */
function reachOf(sheet: Sheet, name: number): Range {
  const { blocks } = sheet;
  let start = name;
  for (let lines = 0; start > 0 && lines <= MAX_LINES_BEFORE; start--)
    if (blocks[start - 1]!.words > 0 && sheet.isShown(start - 1)) lines++;
  let end = name;
  for (let size = 0; end < blocks.length && size <= MAX_LEAD_WORDS; end++)
    if (sheet.isShown(end)) size += blocks[end]!.size;
  return { start, end };
}

export function recognise(evidence: Evidence, { all, graph }: StatedProducts): ProductPage | undefined {
  const { items, metadata, selection } = evidence;
  if (all.length === 0 && !graph.isProduct && !graph.offers[0]!.amount && !mayShowPrice(evidence)) return undefined;

  const sheet = new Sheet(selection);
  const titles = [metadata.title, graph.name];
  const isTitled = (text: string | undefined, least = SAME_NAME): boolean =>
    titles.some((title) => likeness(wordSetOf(text), wordSetOf(title)) >= least);
  const name = findName(sheet, [
    ...titles,
    all.length <= 2 ? all[0]?.name : all.find(({ name }) => isTitled(name))?.name,
  ]);
  if (name === undefined) return undefined;
  const words = wordSetOf(sheet.blocks[name]!.text);
  const around = new Set(sheet.nearBoxes(name, -1, Infinity).map(({ element }) => element));
  const scores = all.map(({ name, scope }) => {
    const own = wordSetOf(name);
    return scope && around.has(scope) ? 1 : (likeness(words, own) + likeness(own, words)) / 2;
  });
  const best = scores.reduce((a, b) => Math.max(a, b), 0);
  const isOnly = (product: StatedProduct): boolean =>
    all.length === 1 && (!product.name || isTitled(product.name, SAME_NAME / 2));
  const own = all.filter((product, at) => scores[at]! >= Math.max(SAME_NAME, best - 0.1) || isOnly(product));
  const stated = [...own, graph];
  const offers = stated.flatMap(({ offers }) => offers);
  const amounts = new Set(offers.flatMap(({ amount }) => amount ?? []));

  const search = { sheet, name, amounts, currency: offers.find(({ currency }) => currency)?.currency };
  const isDeclared = graph.isProduct || own.length > 0;
  if (!isDeclared && amounts.size === 0 && shownPrices(search, reachOf(sheet, name)).length === 0) return undefined;
  const prices = shownPrices(search, sheet.layout.boxes[0]!);
  const cards = neighbourCards(sheet, name, prices);
  const price = choosePrice(sheet, name, prices, cards, amounts);
  const at = Math.max(price?.current.block ?? name, name);
  const control = findBuyControl(sheet, { start: name, end: at + BUY_REACH }, name);
  const buy = control !== undefined && !cards.some((card) => holds(card, control)) ? control : undefined;
  const found = { sheet, name, stated, offers, prices, price, cards, buy };
  // A review describes a product too.
  if (buy === undefined && items.some((item) => hasType(item, ARTICLE_TYPE))) return undefined;
  const isSingle = best > SURE_NAME && own.some(({ isRange, scope }) => !isRange && !scope);
  const isSure = own.some(({ sku }) => sku || graph.isProduct);
  if (amounts.size > 0)
    return buy !== undefined || (price?.isConfirmed && price.isOwn) || isSingle || isSure || !opensWithCards(found)
      ? found
      : undefined;
  if (!price) return isSure || (isDeclared && buy !== undefined) ? found : undefined;
  return !opensWithCards(found) && (isDeclared || looksLikeOffer(found, price)) ? found : undefined;
}

/** A category may state its cheapest product, but other products come before any price of its own. */
function opensWithCards({ name, price, cards, buy }: ProductPage): boolean {
  const before = cards.filter(({ start }) => start > name && start < (price?.current.block ?? Infinity));
  return before.length > 2 && buy === undefined;
}

/** By its shape alone: a price close under the name, and a button that follows it. */
function looksLikeOffer({ sheet, name, cards, buy }: ProductPage, { current, distance }: PriceChoice): boolean {
  const blocksIn = (start: number, end: number): Block[] =>
    sheet.shownIn({ start, end }).map((at) => sheet.blocks[at]!);
  if (sumOf(blocksIn(name, current.block), ({ size }) => size) > MAX_LEAD_WORDS) return false;
  if (buy !== undefined) return true;
  const isPrice = current.isNamedPrice
    ? distance <= BUTTON_REACH
    : distance <= NEXT_TO_NAME && current.wordsBeside === 0;
  const later = cards.filter(({ start }) => start > name).map(({ start }) => start);
  const isDescribed =
    later.length <= 2 ||
    blocksIn(
      name + 1,
      later.reduce((a, b) => Math.min(a, b)),
    ).some(({ size }) => size >= MIN_PROSE_SIZE);
  return (
    isPrice && isDescribed && blocksIn(current.block, current.block + BUTTON_REACH).some(({ controls }) => controls > 0)
  );
}

/** The price of the one product that structured data announces, on a page where its offer was not found. */
export function announcedPriceOf({ items }: Evidence, { all, graph }: StatedProducts): number | undefined {
  if (all.length > 1 || all[0]?.isRange || items.some((item) => hasType(item, ARTICLE_TYPE))) return undefined;
  return (all.at(0)?.offers ?? []).concat(graph.offers).find(({ amount }) => amount)?.amount;
}
