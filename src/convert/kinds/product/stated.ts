import type { Element } from 'domhandler';
import { hasType, isItem, listOf, stringOf, type Item } from '../../extract/linked-data.js';
import { markedElementsOf } from '../../extract/marked-elements.js';
import { nameIn, tidy } from '../../extract/short-text.js';
import { parentOf } from '../../html/markup.js';
import type { ParsedPage } from '../../html/parse.js';
import { codeOf, statedAmountOf } from './money.js';

/** What one source of structured data says of a product. */
export interface StatedProduct {
  readonly name?: string;
  readonly offers: readonly StatedOffer[];
  readonly sku?: string;
  readonly brand?: string;
  readonly description?: string;
  readonly image?: string;
  /** The element that microdata describes. */
  readonly scope?: Element;
  /** Its offers are summed up as a range, which is also how a category passes itself off as a product. */
  readonly isRange?: boolean;
}

export interface StatedOffer {
  readonly amount?: number;
  readonly currency?: string;
  readonly availability?: string;
  readonly sku?: string;
}

export interface StatedProducts {
  /** The products that JSON-LD and microdata describe, neighbours among them. */
  readonly all: readonly StatedProduct[];
  readonly graph: StatedProduct & { readonly isProduct: boolean };
}

const PRODUCT_TYPE = /(?:^|[/:])(?:(?:Individual)?Product(?:Group|Model)?|Vehicle|Car)$/i;
/** These are products only when they are on sale. */
const SALEABLE_TYPE = /(?:^|[/:])(?:Book|\w*Event|VideoGame|MusicAlbum)$/;
const FORMER_PRICE = /ListPrice|Strikethrough|MSRP|SRP|Installment|Downpayment/;
const AVAILABILITIES =
  'InStock OutOfStock PreOrder PreSale BackOrder SoldOut Discontinued LimitedAvailability InStoreOnly OnlineOnly MadeToOrder';

/** Schema.org's name for it, however it is spelt. */
function availabilityOf(value: unknown): string | undefined {
  const letters = stringOf(value)?.replace(/^.*[/:]|[^a-z]/gi, '');
  return letters ? AVAILABILITIES.split(' ').find((name) => name.toLowerCase() === letters.toLowerCase()) : undefined;
}

function statedText(value: unknown, key = 'name'): string | undefined {
  const [first] = listOf(value);
  const text = isItem(first) ? first[key] : first;
  return tidy(typeof text === 'number' ? String(text) : stringOf(text));
}

function offerOf(price: unknown, sign: unknown, availability: unknown, sku?: string): StatedOffer {
  const currency = codeOf(statedText(sign));
  return { amount: statedAmountOf(price, currency), currency, availability: availabilityOf(availability), sku };
}

function linkedOffersOf(product: Item): StatedOffer[] {
  const offers = listOf(product.offers).filter(isItem);
  return [...offers, ...offers.flatMap((offer) => listOf(offer.offers).filter(isItem))].map((offer) => {
    const detail = listOf(offer.priceSpecification)
      .filter(isItem)
      .find(
        ({ priceType, priceComponentType }) => !FORMER_PRICE.test(statedText(priceType ?? priceComponentType) ?? ''),
      );
    const price = offer.price ?? offer.lowPrice ?? detail?.price;
    return offerOf(
      price,
      offer.priceCurrency ?? detail?.priceCurrency,
      offer.availability,
      statedText(product.sku ?? offer.sku),
    );
  });
}

function linkedProducts(items: readonly Item[]): StatedProduct[] {
  return items
    .filter((item) => hasType(item, PRODUCT_TYPE) || (item.offers && hasType(item, SALEABLE_TYPE)))
    .map((item) => ({
      name: statedText(item.name),
      offers: [item, ...listOf(item.hasVariant).filter(isItem)].flatMap(linkedOffersOf),
      isRange: listOf(item.offers).some((offer) => isItem(offer) && hasType(offer, /AggregateOffer/)),
      sku: statedText(item.sku),
      brand: statedText(item.brand),
      description: statedText(item.description),
      image: statedText(item.image, 'url'),
    }));
}

const valueOf = (element: Element | undefined): string | undefined =>
  element && (tidy(element.attribs.content) ?? (element.name === 'link' ? element.attribs.href : nameIn(element)));
const MAX_SCOPE_DISTANCE = 40;

function scopeAbove(element: Element): Element | undefined {
  let scope = parentOf(element);
  for (let left = MAX_SCOPE_DISTANCE; scope && scope.attribs.itemtype === undefined; left--)
    scope = left > 0 ? parentOf(scope) : undefined;
  return scope;
}

function microdataProducts(page: ParsedPage): StatedProduct[] {
  const marked = markedElementsOf(page);
  const scopes = marked.scopes.filter(({ attribs }) => PRODUCT_TYPE.test(attribs.itemtype!.trim()));
  if (scopes.length === 0) return [];
  const properties = new Map<Element | undefined, Element[]>();
  for (const element of marked.properties) {
    const scope = scopeAbove(element);
    if (scope && !properties.get(scope)?.push(element)) properties.set(scope, [element]);
  }
  const all = (scope: Element | undefined, name: string): Element[] =>
    properties.get(scope)?.filter(({ attribs }) => attribs.itemprop!.split(' ').includes(name)) ?? [];
  const value = (scope: Element | undefined, name: string): string | undefined => valueOf(all(scope, name)[0]);
  return scopes.map((scope) => ({
    name: value(scope, 'name'),
    offers: [...all(scope, 'offers'), scope].map((offer) =>
      offerOf(
        value(offer, 'price') ?? value(offer, 'lowPrice'),
        value(offer, 'priceCurrency'),
        all(offer, 'availability')[0]?.attribs.href ?? value(offer, 'availability'),
      ),
    ),
    sku: value(scope, 'sku'),
    brand: value(all(scope, 'brand')[0], 'name') ?? value(scope, 'brand'),
    scope,
  }));
}

/** Open Graph describes the page itself, and so never a neighbour. */
function openGraphProduct(page: ParsedPage): StatedProducts['graph'] {
  const tags = { product: new Map<string, string | undefined>(), og: new Map<string, string | undefined>() };
  for (const { attribs } of page.all('meta').reverse()) {
    const key = attribs.property ?? attribs.name ?? '';
    if (key.startsWith('og:')) tags.og.set(key.slice('og:'.length), attribs.content);
    if (key.startsWith('product:')) tags.product.set(key.slice('product:'.length), attribs.content);
  }
  const tag = (key: string): string | undefined => tidy(tags.product.get(key) ?? tags.og.get(key));
  const offer = offerOf(tag('sale_price:amount') ?? tag('price:amount'), tag('price:currency'), tag('availability'));
  return {
    isProduct: /(?:product|:item)(?:\.item)?$/i.test(tag('type') ?? ''),
    name: tag('title'),
    offers: [offer],
    sku: tag('retailer_item_id'),
    brand: tag('brand'),
    image: tag('image'),
  };
}

export const statedProducts = (page: ParsedPage, items: readonly Item[]): StatedProducts => ({
  all: linkedProducts(items).concat(microdataProducts(page)),
  graph: openGraphProduct(page),
});
