// Keeps the links that show up after the page was copied, when its pagers and its navigation are pressed.
import { escapeHtml } from '../../../convert/markdown/rules/escape.js';
import type { Warning } from '../../../model.js';
import { pageUrl } from '../../../url.js';
import { hiddenNav, startTag } from './markup.js';
import { findAll, textOf } from './tree.js';

const LONGEST_LABEL = 200;
const known = new Set<string>();
const addresses = new Set<string>();
let anchors = '';

/** What is known to lie behind each control that was not followed to its end. */
export const unfollowed = new Map<unknown, Warning>();

function takeNewLinks(root?: Element): HTMLElement[] {
  return findAll('a[href]', root).filter((link) => {
    const url = pageUrl((link as HTMLAnchorElement).href);
    return url !== undefined && !known.has(url) && known.add(url);
  });
}

/** The copy has these already. */
export const ignoreShownLinks = (): void => void takeNewLinks();

/** Returns whether there were new ones. Their labels and icons stay, since those tell a link that acts. */
export function keepNewLinks(root?: Element): boolean {
  const links = takeNewLinks(root);
  for (const link of links) {
    const label = textOf(link) || (link.querySelector('img')?.alt ?? '');
    const icon = link.querySelector('i, svg, span');
    const iconHtml = icon ? `${startTag(icon)}</${icon.localName}>` : '';
    anchors += `${startTag(link)}${iconHtml}${escapeHtml(label.slice(0, LONGEST_LABEL))}</a>`;
  }
  return links.length > 0;
}

export const keepAddress = (url: string): void => void addresses.add(url);

export function foundLinks(): { html: string; warnings: Warning[] } {
  const html = (anchors && `<nav hidden>${anchors}</nav>`) + (addresses.size > 0 ? hiddenNav(addresses) : '');
  return { html, warnings: [...unfollowed.values()] };
}

export interface Departure {
  readonly url: string;
  /** False when a script tried to load another document, which is never let happen. */
  readonly isInPlace: boolean;
}

/** Returns a function that tells where scripts have last led, or tried to, since its last call. */
export function watchDepartures(): () => Departure | undefined {
  let from = pageUrl(location.href);
  let departure: Departure | undefined;
  navigation.addEventListener('navigate', (event) => {
    const { url: written, sameDocument } = event.destination;
    if (!sameDocument) event.preventDefault();
    const url = pageUrl(written);
    if (url && url !== from && !event.formData) departure = { url, isInPlace: sameDocument };
  });
  return () => {
    const last = departure;
    [departure, from] = [undefined, pageUrl(location.href)];
    return last;
  };
}
