import type { Element } from 'domhandler';
import { Role } from '../../extract/roles.js';
import { findOptions, findStockLine, type Option } from './buy-box.js';
import { findDetails, findPictures, findShopTalk } from './details.js';
import type { ShownPrice } from './prices.js';
import type { ProductPage } from './recognise.js';

/** The parts of a product's page, by the numbers of their blocks. */
export interface Offer {
  /** The price's block or, where that is far or missing, the name's. */
  readonly priceAt: number;
  readonly availability: string | undefined;
  readonly options: readonly Option[];
  readonly pictures: readonly Element[];
  /** The name, the prices and the options, which are written anew. */
  readonly rewritten: readonly number[];
  /** Lines that go under the price as they are: whether it is in stock, and a few notes. */
  readonly lines: readonly number[];
  readonly details: ReadonlySet<number>;
  /** Other wares, banners, controls, and the gallery. */
  readonly clutter: readonly number[];
}

/** In blocks: how far the offer reaches past the price where no button ends it, and the gallery before the name. */
const OFFER_REACH = 25;
const GALLERY_REACH = 60;
export const MAX_QUALIFIER_WORDS = 8;
const MAX_NOTES = 3;
const MAX_NOTE_SIZE = 8;

function findOtherWares({ sheet, name, price, cards }: ProductPage): Set<number> {
  const inCards = cards.flatMap((card) => sheet.shownIn(card));
  const others = inCards.filter((at) => at !== price?.current.block || !price.isOwn);
  return new Set([...others, ...findShopTalk(sheet, name, price?.current.block ?? name)]);
}

/** The lines that show the price and the old price, and those with other sums, such as postage. */
function findSumLines({ prices, price }: ProductPage, buyBox: readonly number[]): { own: number[]; other: number[] } {
  const linesWith = (passes: (sum: ShownPrice) => boolean): number[] =>
    prices.filter((sum) => sum.wordsBeside <= MAX_QUALIFIER_WORDS && passes(sum)).map(({ block }) => block);
  const isOwn = (sum: ShownPrice): boolean =>
    [price?.current, price?.old].some(
      (own) => sum === own || (sum.amount === own?.amount && buyBox.includes(sum.block)),
    );
  return { own: linesWith(isOwn), other: linesWith((sum) => sum.isOtherSum && buyBox.includes(sum.block)) };
}

/** In a small buy box, the few plain lines between the price and the button are about the offer, whatever their names. */
function findNotes({ sheet, prices }: ProductPage, between: readonly number[]): number[] {
  const notes = between.filter((at) => {
    const { size, linkSize, controls, context } = sheet.blocks[at]!;
    const isPlain = !linkSize && !controls && !(context & Role.control);
    return isPlain && size > 0 && size <= MAX_NOTE_SIZE && !prices.some(({ block }) => block === at);
  });
  if (notes.length > MAX_NOTES) return [];
  return notes.filter((at) => !(sheet.blocks[at]!.context & (Role.heading | Role.item | Role.table)));
}

function findControls({ sheet, buy }: ProductPage, buyBox: readonly number[], priceAt: number): number[] {
  const { blocks } = sheet;
  // A lone button right under the price orders the product, whatever its markup calls it.
  const isOrderButton = (at: number): boolean =>
    at > priceAt && at < priceAt + MAX_NOTES && blocks[at]!.controls === 1 && !(blocks[at]!.context & Role.label);
  const orderEnd = buy ?? buyBox.find(isOrderButton) ?? -1;
  // Past the order form, a button is the label of a tab, but a menu is not.
  return buyBox.filter((at) => {
    const { controls, controlSize, size, context } = blocks[at]!;
    if (controls === 0 || controlSize < size) return false;
    return at <= orderEnd || context & Role.form || sheet.elementsIn(at).some(({ name }) => name === 'select');
  });
}

/** @param description What structured data says of the product. */
export function offerOn(page: ProductPage, description: string): Offer {
  const { sheet, name, price, buy } = page;
  const { blocks } = sheet;
  const otherWares = findOtherWares(page);
  const ownIn = (start: number, end: number): number[] =>
    sheet.shownIn({ start, end }).filter((at) => !otherWares.has(at) && at !== name);
  const priceAt = price && price.current.block - name < GALLERY_REACH ? Math.max(price.current.block, name) : name;
  const end = Math.max(buy === undefined ? priceAt + OFFER_REACH : buy + MAX_NOTES, priceAt + MAX_NOTES) + 1;
  const buyBox = ownIn(name, end);

  const sums = findSumLines(page, buyBox);
  const unpriced = buyBox.filter((at) => !sums.own.includes(at));
  const stock = findStockLine(sheet, unpriced, name);
  const options = findOptions(
    sheet,
    unpriced.filter((at) => at !== stock?.at),
    name,
  );
  const { gallery, pictures } = findPictures(sheet, ownIn(name - GALLERY_REACH, end), name);
  const rewritten = [name, ...sums.own, ...options.flatMap((option) => option.blocks)];
  const details = new Set(findDetails(sheet, name, description).filter((at) => !otherWares.has(at)));
  const between = price
    ? ownIn(priceAt, buy ?? priceAt).filter((at) => at !== stock?.at && !rewritten.includes(at))
    : [];
  const notes = findNotes(page, between).filter((at) => !details.has(at));
  // Above the name stand menus and banners, and at times a description.
  const above = ownIn(0, name).filter(
    (at) => !details.has(at) && blocks[at]!.size - blocks[at]!.linkSize <= MAX_NOTE_SIZE,
  );
  const nameCopies = ownIn(0, end).filter((at) => blocks[at]!.hash === blocks[name]!.hash);
  return {
    priceAt,
    availability: stock?.availability,
    options,
    pictures,
    rewritten,
    lines: stock ? [stock.at, ...notes] : notes,
    details,
    clutter: [
      ...otherWares,
      ...above,
      ...sums.other,
      ...gallery,
      ...findControls(page, buyBox, priceAt),
      ...nameCopies,
    ],
  };
}
