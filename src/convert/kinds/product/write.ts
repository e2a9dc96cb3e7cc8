import type { Element } from 'domhandler';
import type { Product } from '../../../model.js';
import { copyOf } from '../../html/node.js';
import { create } from '../../markdown/repairs/edit.js';
import type { Option } from './buy-box.js';
import { MAX_QUALIFIER_WORDS, type Offer } from './offer.js';
import type { PriceChoice, ShownPrice } from './prices.js';
import type { ProductPage } from './recognise.js';

/** What stands before a second sum that belongs with the price: the end of a range, or the price of a unit. */
const QUALIFYING_SUM = /[-–~(/] ?$/;

export const paragraphOf = (content: Element | string): Element => create('p', [content]);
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

/** The name, the price, whether it is in stock, the options and a few pictures. */
export function writeOffer(page: ProductPage, offer: Offer, title: string, product: Product): Element[] {
  const { sheet, stated, prices, price } = page;
  // What the user removed must not come back from the structured data.
  const mayAdd = sheet.selection.unwanted.size === 0;
  const written = [create('h1', [title])];
  if (price && !title.includes(textOfPrice(price.current))) written.push(priceLine(price, prices, product.currency));
  else if (!price && product.price && mayAdd) written.push(paragraphOf(`${product.price} ${product.currency ?? ''}`));
  written.push(...offer.lines.map((at) => paragraphOf(sheet.lineAt(at))));
  if (offer.options.length > 0) written.push(create('ul', offer.options.map(optionLine)));
  const images = offer.pictures.map((picture) => copyOf(picture));
  const src = stated.find(({ image }) => image)?.image;
  if (images.length === 0 && src && mayAdd) images.push(create('img', [], { src, alt: '' }));
  return [...written, ...images.map(paragraphOf)];
}
