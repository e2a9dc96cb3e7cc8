import type { Product } from '../../../model.js';
import { amend } from '../../extract/amend.js';
import { contentOf } from '../../extract/index.js';
import { tidy } from '../../extract/short-text.js';
import { adopt } from '../../html/node.js';
import { findElements } from '../../html/walk.js';
import type { Finding } from '../../quality/grade.js';
import { oneLine } from '../../text/spaces.js';
import type { Evidence, Reading } from '../reading.js';
import { readPosts } from '../thread/index.js';
import { findBareHeadings, findFoldedDescription, findReviews, findScraps } from './details.js';
import { codeOf, decimalOf, moneyIn } from './money.js';
import { offerOn, type Offer } from './offer.js';
import { announcedPriceOf, recognise, type ProductPage } from './recognise.js';
import { statedProducts, type StatedProducts } from './stated.js';
import { paragraphOf, writeOffer } from './write.js';

const MIN_NAME_SHARE = 0.75;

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

/** A heading may hold a code or a label beside the name. */
function titleOf({ sheet, name, stated }: ProductPage): string {
  const shown = sheet.lineAt(name);
  const isMostOfIt = (text = ''): boolean => shown.includes(text) && text.length > shown.length * MIN_NAME_SHARE;
  return stated.find((source) => isMostOfIt(source.name))?.name ?? shown;
}

/** The blocks that do not follow the offer. */
function droppedFrom({ sheet, name }: ProductPage, offer: Offer, keepsReviews: boolean): Set<number> {
  const { details } = offer;
  const dropped = new Set([
    ...offer.clutter,
    ...offer.rewritten,
    ...offer.lines,
    ...findScraps(sheet).filter((at) => !details.has(at)),
    ...(keepsReviews ? [] : findReviews(sheet, [name, offer.priceAt, ...details])),
  ]);
  const { keep } = sheet.selection.verdicts;
  for (const at of findBareHeadings(sheet, (at) => !dropped.has(at) && (keep[at] === 1 || details.has(at))))
    dropped.add(at);
  return dropped;
}

/** A product's page: its offer, and then all that describes it. */
export function readProduct(evidence: Evidence): Reading | undefined {
  const products = statedProducts(evidence.page, evidence.items);
  const page = recognise(evidence, products);
  if (!page) return missingPriceOf(evidence, products);
  const { sheet, stated } = page;
  const description = oneLine(
    stated.find((source) => source.description)?.description?.replace(/<[^<>]*>/g, ' ') ?? '',
  );
  const offer = offerOn(page, description);
  const posts = readPosts(evidence);
  const reviews = posts?.kind ? undefined : posts;
  // Reviews that cannot be told apart cannot be appended either, so those who ask for them get them where they stand.
  const dropped = droppedFrom(page, offer, !!evidence.rules.comments && !reviews);
  const details = [...offer.details].filter((at) => !dropped.has(at));
  const drops = [...dropped, ...(reviews?.drops ?? [])];
  const content = contentOf(amend(evidence.selection, { keeps: details, drops }, 'product'));
  for (const heading of findElements(content, ({ name }) => name === 'h1')) heading.name = 'h2';

  const product = productOf(page, offer.availability);
  const title = titleOf(page);
  adopt(content, [
    ...writeOffer(page, offer, title, product),
    ...findFoldedDescription(sheet, description).map((at) => paragraphOf(sheet.lineAt(at))),
    ...content.children,
    ...(reviews?.appended ? [reviews.appended] : []),
  ]);
  return {
    kind: 'product',
    content,
    keeps: [...details, ...offer.rewritten, ...offer.lines],
    drops,
    comments: reviews?.comments,
    metadata: { title, ...(Object.keys(product).length > 0 && { product }) },
    findings: findingsOf(page, product),
  };
}
