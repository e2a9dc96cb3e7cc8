import { isTag, isText, type Element } from 'domhandler';
import type { Box } from '../../extract/box.js';
import { Role } from '../../extract/roles.js';
import type { Range } from '../../extract/totals.js';
import { tagSet } from '../../html/markup.js';
import { WIDGET } from '../../html/widgets.js';
import { oneLine } from '../../text/spaces.js';
import { wordsOf } from '../../text/words.js';
import { mayHoldMoney, moneyIn, type Money } from './money.js';
import { markupNamesOf, type Sheet } from './sheet.js';

/** A sum of money that the page shows, and what its markup says of it. */
export interface ShownPrice extends Money {
  readonly block: number;
  readonly line: string;
  /** The line without its words for screen readers. */
  readonly seenLine: string;
  /** How much else its line says. Other numbers do not count. */
  readonly wordsBeside: number;
  readonly isNamedPrice: boolean;
  readonly isStruck: boolean;
  /** Named as the usual price, which is an old one only beside a lower. */
  readonly isUsual: boolean;
  /** Postage, an instalment, a saving, the basket's total or the end of a filter's range. */
  readonly isOtherSum: boolean;
}

const MAX_LINE_WORDS = 40;
/** A number without a sign is a price only beside one word at most. */
const TWO_WORDS = /[a-z] [^]*[a-z]/i;
const NAME_LEVELS = 3;
const FILTER_LEVELS = 6;
const STRIKING_TAGS = tagSet('del s strike');
export const PRICE_NAME = /pri[cz]e|preis|prix|pre[cz]+[io]|prijs|cena|fiyat/i;
const STRUCK_NAME = /line-?through|strike|crossed|barr[eé]/i;
const USUAL_NAME =
  /(?<![a-z])(?:old|was|list|rrp|uvp|msrp|mrp)(?![a-z])|oldpr|listpr|regular|compare|original|previous|before/i;
const OTHER_SUM_NAME =
  /shipping|deliver|postage|install?ment|monthly|financ|klarna|afterpay|saving|(?<![a-z])save|unit-?_?price|per-?unit|mini-?cart|subtotal|warranty|coupon/i;
const FILTER_NAME = /filter|facet|refine/i;
/** Added, taken off, or one of several payments. */
const OTHER_SUM_BEFORE = /(?:^[-−]|\+|\d ?[x×](?: \p{L}+)?) ?$/u;

/** A block's text with the elements around each piece. Cents that stand in an element of their own get their mark. */
function piecesOf(
  sheet: Sheet,
  at: number,
): { line: string; seenLine: string; pieces: { end: number; around: Element[] }[] } {
  let line = '';
  const unseen: Range[] = [];
  const pieces: { end: number; around: Element[] }[] = [];
  const open: Element[] = [];
  sheet.visit(at, (node) => {
    if (isTag(node)) {
      if (node.name === 'select' || node.name === 'textarea') return false;
      if (node.name === 'br' && !line.endsWith(' ')) line += ' ';
      open.push(node);
      return () => void open.pop();
    }
    let text = isText(node) ? node.data.replace(/\s+/g, ' ') : '';
    if (!line || line.endsWith(' ')) text = text.trimStart();
    const isCents = /^\d\d(?![\d.,%])/.test(text) && open.length > 0 && /\d ?$/.test(line) && !/[.,]\d\d ?$/.test(line);
    if (isCents && (!line.endsWith(' ') || open.at(-1)!.name === 'sup'))
      line = line.trimEnd() + (/\.\d{3} ?$/.test(line) ? ',' : '.');
    else if (/\d$/.test(line) && /^[\d\p{L}]/u.test(text) && !/^[円元원]/.test(text)) line += ' ';
    line += text;
    if (open.some(({ attribs }) => WIDGET in attribs))
      unseen.push({ start: line.length - text.length, end: line.length });
    return void pieces.push({ end: line.length, around: open.slice(-NAME_LEVELS - 1) });
  });
  const seenLine = unseen.reduceRight((rest, { start, end }) => `${rest.slice(0, start)} ${rest.slice(end)}`, line);
  return { line: line.trimEnd(), seenLine: oneLine(seenLine), pieces };
}

const countWordsBeside = (line: string, { start, end }: Money): number =>
  wordsOf(`${line.slice(0, start)} ${line.slice(end)}`.replace(/\p{Nd}/gu, '').replace(/(\p{Lo})\p{Lo}{1,2}/gu, '$1'))
    .length;

/** What is known of a product before its page is searched for prices. */
interface Search {
  readonly sheet: Sheet;
  /** The block of its name. */
  readonly name: number;
  /** The sums that structured data states, and their currency. */
  readonly amounts: ReadonlySet<number>;
  readonly currency: string | undefined;
}

/** The numbers in a block that are money by their sign, their markup, or the structured data. */
function pricesAt({ sheet, name, amounts, currency }: Search, at: number): ShownPrice[] {
  const { line, seenLine, pieces } = piecesOf(sheet, at);
  const mayBeBare = at !== name && !TWO_WORDS.test(line);
  if (!mayBeBare && !mayHoldMoney(line)) return [];
  const sums = moneyIn(line, currency).filter(({ amount, sign }) => amount > 0 && (sign || mayBeBare));
  if (sums.length === 0) return [];
  const around = sheet.nearBoxes(at, name, FILTER_LEVELS);
  const boxes = around.slice(0, NAME_LEVELS);
  // A box around several lines speaks for none of them.
  const own = boxes.filter(({ box }) => box.end - box.start <= 2).map(({ element }) => element);
  const prices: ShownPrice[] = [];
  for (const money of sums) {
    const { amount, sign, start, end } = money;
    const digit = start + line.slice(start).search(/\p{Nd}/u);
    const near = (pieces.find((piece) => piece.end > digit)?.around ?? []).concat(own);
    const names = near.map(markupNamesOf).join(' ');
    const isNamedPrice =
      PRICE_NAME.test(names) || (!!sign && boxes.some(({ element }) => PRICE_NAME.test(markupNamesOf(element))));
    if (!sign && !isNamedPrice && !(amounts.has(amount) && /[.,]/.test(line))) continue;
    const wordsBeside = countWordsBeside(line, money);
    if (!sign && wordsBeside > 1) continue;
    const isStruck = near.some(
      ({ name, attribs }) => STRIKING_TAGS.has(name) || STRUCK_NAME.test(`${attribs.style} ${attribs.class}`),
    );
    const isOtherSum =
      around.some(({ element }) => FILTER_NAME.test(markupNamesOf(element))) ||
      OTHER_SUM_NAME.test(names) ||
      OTHER_SUM_BEFORE.test(line.slice(0, start));
    const isUsual = USUAL_NAME.test(names);
    prices.push({
      amount,
      sign,
      start,
      end,
      block: at,
      line,
      seenLine,
      wordsBeside,
      isNamedPrice,
      isStruck,
      isUsual,
      isOtherSum,
    });
  }
  return prices;
}

/** The prices on the short lines of a range. */
export function shownPrices(search: Search, range: Range): ShownPrice[] {
  const prices: ShownPrice[] = [];
  for (const at of search.sheet.shownIn(range)) {
    const { digits, words, context } = search.sheet.blocks[at]!;
    if (digits && words <= MAX_LINE_WORDS && !(context & Role.code)) prices.push(...pricesAt(search, at));
  }
  return prices;
}

const MAX_CARD_BLOCKS = 30;
const MAX_CARD_DEPTH = 15;

/** The boxes of other products: each has a price and a link, and a sibling from the same template that has too. */
export function neighbourCards(sheet: Sheet, name: number, prices: readonly ShownPrice[]): Box[] {
  const leadsAway = ({ start, end, context }: Box): boolean =>
    !!(context & Role.link) ||
    sheet.blocks
      .slice(start, end)
      .some(({ links, anchorLinks, context }) => links > anchorLinks || context & Role.link);
  const families = new Map<string, Set<Box>>();
  for (const block of new Set(prices.map(({ block }) => block)))
    for (const { box } of sheet.nearBoxes(block, name, MAX_CARD_DEPTH)) {
      if (box.end - box.start > MAX_CARD_BLOCKS) break;
      // The price's own path tells two cards from two unlike columns.
      const key = `${box.parent} ${box.tag} ${sheet.layout.boxes[sheet.blocks[block]!.box]!.depth}`;
      if (leadsAway(box)) families.set(key, (families.get(key) ?? new Set<Box>()).add(box));
    }
  return [...families.values()].flatMap((family) => {
    const cards = [...family];
    const alike = cards.filter(
      (card) => cards.length > 2 || cards.some((other) => other !== card && other.path === card.path),
    );
    return alike.length > 1 ? alike : [];
  });
}

export interface PriceChoice {
  readonly current: ShownPrice;
  readonly old?: ShownPrice;
  /** The structured data says the same. */
  readonly isConfirmed: boolean;
  /** Its line is the product's own. If not, only the structured data speaks for the sum. */
  readonly isOwn: boolean;
  /** In lines from the name. */
  readonly distance: number;
}

/** How many lines from the name a price may stand, if only its place speaks for it. */
const REACH = { before: 6, after: 45 };
const MAX_WORDS_BESIDE = { named: 8, unnamed: 2 };
const PAIR_REACH = 3;
/** So many lines before the name, no price can be chosen without structured data. */
export const MAX_LINES_BEFORE = REACH.before + PAIR_REACH;

/** The product's own price. */
export function choosePrice(
  sheet: Sheet,
  name: number,
  all: readonly ShownPrice[],
  cards: readonly Box[],
  stated: ReadonlySet<number>,
): PriceChoice | undefined {
  const inCard = new Uint8Array(sheet.blocks.length);
  for (const { start, end } of cards) inCard.fill(1, start, end);
  const lineNumbers: number[] = [];
  sheet.blocks.reduce((count, { words }, at) => (lineNumbers[at] = count + Number(words > 0 && sheet.isShown(at))), 0);
  const offsetOf = ({ block }: ShownPrice): number => lineNumbers[block]! - lineNumbers[name]!;
  const distanceOf = (price: ShownPrice): number =>
    Math.max(offsetOf(price), (-offsetOf(price) * REACH.after) / REACH.before);
  const nearest = all.toSorted((a, b) => distanceOf(a) - distanceOf(b));
  const isOwn = (price: ShownPrice): boolean => {
    const { context, linkSize, size } = sheet.blocks[price.block]!;
    // A sum after the name of another page is that page's.
    const followsLink = linkSize > 0 && price.start > 0 && linkSize >= price.wordsBeside && !stated.has(price.amount);
    const isElsewhere = context & (Role.navigation | Role.footer) || linkSize >= size || followsLink;
    return !inCard[price.block] && !isElsewhere && !price.isOtherSum;
  };
  const isBare = (price: ShownPrice): boolean =>
    (price.isNamedPrice && price.start === 0) ||
    price.wordsBeside <= MAX_WORDS_BESIDE[price.isNamedPrice ? 'named' : 'unnamed'];
  const pairsOf = (price: ShownPrice): ShownPrice[] =>
    nearest.filter(
      (other) => Math.abs(offsetOf(other) - offsetOf(price)) <= PAIR_REACH && other.sign === price.sign && isOwn(other),
    );

  const payable = nearest.filter((price) => !price.isStruck);
  const placed = payable.filter((price) => isOwn(price) && isBare(price) && distanceOf(price) <= REACH.after);
  const marked =
    placed.find((price) => price.isNamedPrice && price.sign) ?? placed.find(({ sign }) => sign) ?? placed[0];
  // "Save 10" or "12 a month" needs its words, in any language, beside a larger sum that stands alone.
  const isWhole = (price: ShownPrice): boolean =>
    price.wordsBeside === 0 && !price.isUsual && price.amount > 2 * marked!.amount && placed.includes(price);
  const likely = (marked && marked.wordsBeside > 0 && pairsOf(marked).find(isWhole)) || marked;
  const agreeing = payable.filter((price) => stated.has(price.amount));
  const confirmed = placed.find((price) => stated.has(price.amount)) ?? agreeing.find(isOwn) ?? agreeing[0];
  // Structured data is often stale, or without tax. What stands by the name as its price is what a buyer pays.
  const first = confirmed ?? (stated.size === 0 || (likely?.isNamedPrice && likely.sign) ? likely : undefined);
  if (!first) return undefined;

  const touches = (a: ShownPrice, b: ShownPrice): boolean =>
    a.block === b.block && !a.line.slice(Math.min(a.end, b.end), Math.max(a.start, b.start)).trim();
  const isReduced = (from: ShownPrice, to: ShownPrice): boolean =>
    from.amount > to.amount && (from.isStruck || (from.isUsual && !to.isUsual) || touches(from, to));
  const reduced = pairsOf(first).find(
    (other) => !other.isStruck && isBare(other) && isReduced(first, other) && other.isNamedPrice,
  );
  const current =
    reduced && (!confirmed || (first.isUsual && !reduced.wordsBeside) || stated.has(reduced.amount)) ? reduced : first;
  const old = pairsOf(current).find((other) => isReduced(other, current));
  return {
    current,
    old,
    isConfirmed: stated.has(current.amount),
    isOwn: isOwn(current),
    distance: distanceOf(current),
  };
}
