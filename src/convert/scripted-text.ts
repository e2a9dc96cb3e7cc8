// Text that a script would put into the page, and that the page holds in another form.
import { isTag, type Element } from 'domhandler';
import { linkedItemsOf, listOf, isItem, stringOf, type Item } from './extract/linked-data.js';
import { isEmpty, shownTextOf } from './html/markup.js';
import { adopt, createText, wrap } from './html/node.js';
import { parseIndexed, type ParsedPage } from './html/parse.js';
import { textOf } from './html/walk.js';

const PROTECTED_LINK = /\/cdn-cgi\/l\/email-protection(?:#([\da-f]+))?$/i;
const MIN_ARTICLE_LENGTH = 100;
const MOUNT_NAME = /root|app|content|main|article|body|post|story|mount|next|nuxt|gatsby/i;
const PROBE_LENGTH = 30;

/** Cloudflare writes an address in hex, each byte mixed with the first. */
function deciphered(hex: string | undefined): string | undefined {
  if (!hex) return undefined;
  const [key, ...bytes] = Buffer.from(hex, 'hex');
  return bytes.length > 0 ? Buffer.from(bytes.map((byte) => byte ^ key!)).toString() : undefined;
}

/** Puts back what Cloudflare took for an e-mail address, which is as often a package's version. */
export function restoreAddresses(page: ParsedPage): void {
  for (const element of page.all('a', 'span')) {
    const { attribs } = element;
    const text = deciphered(attribs['data-cfemail']);
    if (text) adopt(element, [createText(text)]);
    const link = attribs.href?.includes('/cdn-cgi/') && PROTECTED_LINK.exec(attribs.href);
    const address = link && deciphered(link[1]);
    if (address) attribs.href = `mailto:${address}`;
    else if (text) {
      element.name = 'span';
      delete attribs.href;
      delete attribs.class;
    }
  }
}

const isPaid = (item: Item): boolean =>
  [item, ...listOf(item.hasPart).filter(isItem)].some((part) => /^false$/i.test(String(part.isAccessibleForFree)));

function mountIn(page: ParsedPage): Element | undefined {
  const isMount = (box: Element): boolean =>
    isEmpty(box) &&
    box.attribs.hidden === undefined &&
    (box.name !== 'div' || MOUNT_NAME.test(`${box.attribs.id} ${box.attribs.class}`));
  const mounts = page.all('article', 'main', 'div').filter(isMount);
  const isInContent = (box: Element): boolean => {
    for (let at: Element['parent'] = box; at && isTag(at); at = at.parent)
      if (/^(?:main|article)$/.test(at.name)) return true;
    return false;
  };
  return mounts.find(isInContent) ?? mounts.find(({ attribs }) => attribs.id) ?? mounts[0];
}

/** Fills an empty mount point with the free article that only the page's JSON-LD holds. Returns whether it did. */
export function mountArticle(page: ParsedPage): boolean {
  const items = linkedItemsOf(page);
  const article = items.find(({ articleBody }) => typeof articleBody === 'string');
  const written = (article?.articleBody ?? '') as string;
  const mount = written.length >= MIN_ARTICLE_LENGTH && !items.some(isPaid) && mountIn(page);
  if (!article || !mount) return false;
  const paragraphs = (): Element[] =>
    stringOf(written)!
      .split(/\s*\n\s*/)
      .map((line) => wrap('p', [createText(line)]));
  const body = /<\/(?:p|div|h\d|li)>/i.test(written) ? parseIndexed(written).body : wrap('body', paragraphs());
  const [text, shown] = [body, page.body].map((root) => shownTextOf(root).replace(/\s+/g, '')) as [string, string];
  // A page may show the opening as a teaser.
  const hasPart = (share: number): boolean => shown.includes(text.slice(text.length * share).slice(0, PROBE_LENGTH));
  if (hasPart(0.5) || hasPart(0.8) || page.all('p').reduce((sum, p) => sum + textOf(p).length, 0) > text.length)
    return false;
  const headline = page.all('h1').length === 0 && stringOf(article.headline);
  adopt(mount, [wrap('article', [...(headline ? [wrap('h1', [createText(headline)])] : []), ...body.children])]);
  return true;
}
