import type { Element } from 'domhandler';
import type { Product } from '../../../model.js';
import { amend } from '../../extract/amend.js';
import { contentOf } from '../../extract/index.js';
import { tidy } from '../../extract/raw-metadata.js';
import { Role } from '../../extract/roles.js';
import { adopt, copyOf } from '../../html/node.js';
import { findElements } from '../../html/walk.js';
import { create } from '../../markdown/repairs/edit.js';
import type { Finding } from '../../quality/grade.js';
import { oneLine } from '../../text/spaces.js';
import type { Evidence, Reading } from '../reading.js';
import { readPosts } from '../thread/index.js';
import { findOptions, findStockLine, type Option } from './buy-box.js';
import {
  findBareHeadings,
  findDetails,
  findFoldedDescription,
  findPictures,
  findReviews,
  findScraps,
  findShopTalk,
} from './details.js';
import { codeOf, decimalOf, moneyIn } from './money.js';
import type { PriceChoice, ShownPrice } from './prices.js';
import { announcedPriceOf, recognise, type ProductPage } from './recognise.js';
import { statedProducts, type StatedProducts } from './stated.js';

/** In blocks: how far the offer reaches past the price where no button ends it, and the gallery before the name. */
const OFFER_REACH = 25;
const GALLERY_REACH = 60;
const MAX_QUALIFIER_WORDS = 8;
/** What stands before a second sum that belongs with the price: the end of a range, or the price of a unit. */
const QUALIFYING_SUM = /[-–~(/] ?$/;
const MIN_NAME_SHARE = 0.75;
const MAX_NOTES = 3;
const MAX_NOTE_SIZE = 8;

const paragraphOf = (content: Element | string): Element => create('p', [content]);
const textOfPrice = ({ line, start, end }: ShownPrice): string => line.slice(start, end);

/** The price with the words that qualify it, such as "from" or "per kg", after the old one. */
function priceLine({ current, old, isOwn }: PriceChoice, all: readonly ShownPrice[], currency = ''): Element {
  const others = all.filter((price) => price.block === current.block && price !== current);
  const isPlain =
    isOwn &&
    current.wordsBeside <= MAX_QUALIFIER_WORDS &&
    others.every(
      (price) =>
        QUALIFYING_SUM.test(price.line.slice(0, Math.max(price.start, current.start))) &&
        !price.isStruck &&
        price.amount !== current.amount &&
        price.amount !== old?.amount,
    );
  const text = `${isPlain ? current.seenLine : textOfPrice(current)}${current.sign || (isPlain && current.wordsBeside) ? '' : ` ${currency}`}`;
  return old ? create('p', [create('del', [textOfPrice(old)]), ` ${text}`]) : paragraphOf(text);
}

const optionLine = ({ label, choices }: Option): Element =>
  create('li', [`${label ? `${label}: ` : ''}${choices.join(', ')}`]);

function productOf({ stated, offers, price }: ProductPage, shownAvailability: string | undefined): Product {
  const priced = offers.filter(({ amount }) => amount);
  const matching = priced.filter(({ amount }) => amount === (price?.current.amount ?? priced[0]!.amount));
  const amount = price?.current.amount ?? priced[0]?.amount;
  const sign = price?.current.sign;
  const statedCurrency = [...matching, ...offers].find(({ currency }) => currency)?.currency;
  const currency = (price?.isConfirmed ? (statedCurrency ?? codeOf(sign)) : (codeOf(sign) ?? statedCurrency)) ?? sign;
  const availabilities = (matching.some(({ availability }) => availability) ? matching : offers).map(
    ({ availability }) => availability,
  );
  const product: Product = {
    price: amount === undefined ? undefined : decimalOf(amount, currency),
    currency: amount === undefined ? undefined : currency,
    // One size that is sold out does not make the product so.
    availability: availabilities.includes('InStock') ? 'InStock' : (availabilities.find(Boolean) ?? shownAvailability),
    sku: [...stated, ...matching].find(({ sku }) => sku)?.sku,
    brand: stated.find(({ brand }) => brand && !/^[${]/.test(brand))?.brand,
  };
  return Object.fromEntries(Object.entries(product).filter(([, value]) => value));
}

function findingsOf({ price, offers }: ProductPage, { price: stated, availability = 'InStock' }: Product): Finding[] {
  if (!price && stated) return [['B', 'the price in its structured data was not found in the text of the page']];
  if (!price)
    return /OutOfStock|SoldOut|Discontinued/.test(availability) ? [] : [['B', 'no price was found for the product']];
  return !price.isConfirmed && offers.some(({ amount }) => amount)
    ? [['B', 'the page shows another price than its structured data states']]
    : [];
}

function missingPriceOf(evidence: Evidence, products: StatedProducts): Reading | undefined {
  const { layout, verdicts, unwanted } = evidence.selection;
  const announced = unwanted.size === 0 && announcedPriceOf(evidence, products);
  if (!announced) return undefined;
  const isShown = layout.blocks.some(
    ({ text, digits }, at) =>
      digits && verdicts.keep[at] && moneyIn(tidy(text)!).some(({ amount }) => amount === announced),
  );
  return isShown ? undefined : { findings: [['B', 'the price in its structured data is not in the content']] };
}

/** A product's page: its name, price, availability, options and a few pictures, and then all that describes it. */
export function readProduct(evidence: Evidence): Reading | undefined {
  const products = statedProducts(evidence.page, evidence.items);
  const found = recognise(evidence, products);
  return found ? readOffer(found, evidence) : missingPriceOf(evidence, products);
}

function readOffer(found: ProductPage, evidence: Evidence): Reading {
  const { sheet, name, stated, prices, price, cards, buy } = found;
  const { blocks } = sheet;
  const inCards = new Set(
    cards.flatMap((card) => sheet.shownIn(card)).filter((at) => at !== price?.current.block || !price.isOwn),
  );
  for (const at of findShopTalk(sheet, name, price?.current.block ?? name)) inCards.add(at);
  const ownIn = (start: number, end: number): number[] =>
    sheet.shownIn({ start, end }).filter((at) => !inCards.has(at) && at !== name);
  const priceAt = price && price.current.block - name < GALLERY_REACH ? Math.max(price.current.block, name) : name;
  const offerEnd = Math.max(buy === undefined ? priceAt + OFFER_REACH : buy + MAX_NOTES, priceAt + MAX_NOTES) + 1;
  const offer = ownIn(name, offerEnd);

  const priceBlocks = prices
    .filter(
      (other) =>
        other === price?.current ||
        other === price?.old ||
        (offer.includes(other.block) && [price?.current.amount, price?.old?.amount].includes(other.amount)),
    )
    .filter((other) => other.wordsBeside <= MAX_QUALIFIER_WORDS)
    .map(({ block }) => block);
  const stock = findStockLine(
    sheet,
    offer.filter((at) => !priceBlocks.includes(at)),
    name,
  );
  const options = findOptions(
    sheet,
    offer.filter((at) => !priceBlocks.includes(at) && at !== stock?.at),
    name,
  );
  const { gallery, pictures } = findPictures(sheet, ownIn(name - GALLERY_REACH, offerEnd), name);
  const moved = [name, ...priceBlocks, ...(stock ? [stock.at] : []), ...options.flatMap((option) => option.blocks)];

  // In a small buy box, the few plain lines between the price and the button are about the offer, whatever their names.
  const isPlainLine = (at: number): boolean => {
    const { size, linkSize, controls, context } = blocks[at]!;
    return (
      size > 0 &&
      size <= MAX_NOTE_SIZE &&
      !linkSize &&
      !controls &&
      !(context & Role.control) &&
      !moved.includes(at) &&
      !prices.some(({ block }) => block === at)
    );
  };
  const notes = price ? ownIn(priceAt, buy ?? priceAt).filter(isPlainLine) : [];
  const description = oneLine(
    stated.find((source) => source.description)?.description?.replace(/<[^<>]*>/g, ' ') ?? '',
  );
  const details = findDetails(sheet, name, description).filter((at) => !inCards.has(at));
  // A lone button right under the price orders the product, whatever its markup calls it.
  const isLoneButton = (at: number): boolean => blocks[at]!.controls === 1 && !(blocks[at]!.context & Role.label);
  const orderEnd = buy ?? ownIn(priceAt + 1, priceAt + MAX_NOTES).find(isLoneButton) ?? -1;
  // Past the order form, a button is the label of a tab, but a menu is not.
  const isControl = (at: number): boolean => {
    const { controls, controlSize, size, context } = blocks[at]!;
    if (controls === 0 || controlSize < size) return false;
    return at <= orderEnd || (context & Role.form) !== 0 || sheet.elementsIn(at).some(({ name }) => name === 'select');
  };
  const repeatsName = (at: number): boolean => blocks[at]!.hash === blocks[name]!.hash;
  const otherSums = prices.filter(
    (other) => other.isOtherSum && offer.includes(other.block) && other.wordsBeside <= MAX_QUALIFIER_WORDS,
  );
  // Above the name stand menus and banners, and at times a description.
  const isLead = (at: number): boolean => blocks[at]!.size - blocks[at]!.linkSize > MAX_NOTE_SIZE;
  const above = ownIn(0, name).filter((at) => !details.includes(at) && !isLead(at));
  const posts = readPosts(evidence);
  const reviews = posts?.kind ? undefined : posts;
  // Reviews that cannot be told apart cannot be appended either, so those who ask for them get them where they stand.
  const keepsReviews = evidence.rules.comments && !reviews;
  const dropped = new Set([
    ...inCards,
    ...above,
    ...otherSums.map(({ block }) => block),
    ...gallery,
    ...offer.filter(isControl),
    ...ownIn(0, offerEnd).filter(repeatsName),
    ...moved,
    ...findScraps(sheet).filter((at) => !details.includes(at)),
    ...(keepsReviews ? [] : findReviews(sheet, [name, priceAt, ...details])),
  ]);
  const lines = [
    ...(stock ? [stock.at] : []),
    ...(notes.length <= MAX_NOTES
      ? notes.filter((at) => !details.includes(at) && !(blocks[at]!.context & (Role.heading | Role.item | Role.table)))
      : []),
  ];
  for (const at of lines) dropped.add(at);
  const stays = (at: number): boolean =>
    !dropped.has(at) && (evidence.selection.verdicts.keep[at] === 1 || details.includes(at));
  for (const at of findBareHeadings(sheet, stays)) dropped.add(at);
  const kept = details.filter((at) => !dropped.has(at));
  const drops = [...dropped, ...(reviews?.drops ?? [])];
  const content = contentOf(amend(evidence.selection, { keeps: kept, drops }, 'product'));
  for (const heading of findElements(content, ({ name }) => name === 'h1')) heading.name = 'h2';

  const product = productOf(found, stock?.availability);
  const shownName = sheet.lineAt(name);
  // A heading may hold a code or a label beside the name.
  const title =
    stated.find(
      (source) =>
        source.name && shownName.includes(source.name) && source.name.length > shownName.length * MIN_NAME_SHARE,
    )?.name ?? shownName;
  // What the user removed must not come back from the structured data.
  const mayAdd = evidence.selection.unwanted.size === 0;
  const head = [create('h1', [title])];
  if (price && !title.includes(textOfPrice(price.current))) head.push(priceLine(price, prices, product.currency));
  else if (!price && product.price && mayAdd) head.push(paragraphOf(`${product.price} ${product.currency ?? ''}`));
  head.push(...lines.map((at) => paragraphOf(sheet.lineAt(at))));
  if (options.length > 0) head.push(create('ul', options.map(optionLine)));
  const images = pictures.map((picture) => copyOf(picture));
  const src = stated.find(({ image }) => image)?.image;
  if (images.length === 0 && src && mayAdd) images.push(create('img', [], { src, alt: '' }));
  const folded = findFoldedDescription(sheet, description).map((at) => sheet.lineAt(at));
  const paragraphs = [...images, ...folded].map(paragraphOf);
  adopt(content, [...head, ...paragraphs, ...content.children, ...(reviews?.appended ? [reviews.appended] : [])]);
  return {
    kind: 'product',
    content,
    keeps: [...kept, ...moved, ...lines],
    drops,
    comments: reviews?.comments,
    metadata: { title, ...(Object.keys(product).length > 0 && { product }) },
    findings: findingsOf(found, product),
  };
}
