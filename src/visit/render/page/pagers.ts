// Turns the pages of a list whose pager is not made of links, for their addresses and the links on them.
import type { Cell } from '../../../convert/inspect/pager/cells.js';
import { controlAfter, pagersAround, type Pager } from '../../../convert/inspect/pager/recognise.js';
import type { Tree } from '../../../convert/inspect/pager/tree.js';
import { pageUrl } from '../../../url.js';
import { isPlainButton, labelOf, mayAct, press } from './controls.js';
import { keepAddress, keepNewLinks, unfollowed, type Departure } from './found-links.js';
import { isInContent, isInNavigation } from './regions.js';
import type { Steps } from './steps.js';
import { childrenOf, findAll, isShown, parentOf, textNodesOf } from './tree.js';

const MAX_PAGES = 500;
const CONTROLS =
  'button, [role=button], [onclick], a:not([href], [id], [name]), a[href="#"], a[href="#!"], a[href=""], a[href^="javascript:" i], [class*=pagina i] > *, [class*=pager i] > *';
const NEXT = /^(go to )?next( page)?\W*$/i;
const DISPLAYED: Tree<Node> = {
  tagOf: (node) => (node instanceof Element ? node.localName : undefined),
  dataOf: (node) => (node instanceof Text ? node.data : undefined),
  attributeOf: (element, name) => (element as Element).getAttribute(name) ?? undefined,
  childrenOf,
  parentOf: (node) => parentOf(node) ?? undefined,
};
const ownUrl = pageUrl(location.href);

function findPagers(): Pager<Node>[] {
  return pagersAround<Node>(findAll(CONTROLS), DISPLAYED).filter(({ box }) =>
    [isInContent, isInNavigation].some((isIn) => isIn(box as Element) && isShown(box)),
  );
}

export const hasPager = (): boolean => findPagers().some((pager) => controlAfter(pager, pager.current ?? 1));

/** "Next" may be the step of a purchase, unless page numbers or a list of links stand beside it. */
function mayPress({ element }: Cell<Node>, { numbers, list }: Pager<Node>): boolean {
  const control = element as Element;
  if (!isPlainButton(control) || (numbers.length === 0 && list !== 'links')) return false;
  return NEXT.test(labelOf(control)) || !mayAct(control);
}

/** Returns a test of whether the page holds words that it never held before, shown or not. */
function watchTexts(): (pager: Pager<Node> | undefined) => boolean {
  const seen = new Set(textNodesOf(document).map(({ data }) => data));
  return (pager) => {
    const before = seen.size;
    for (const node of textNodesOf(document)) if (!pager?.box.contains(node)) seen.add(node.data);
    return seen.size > before;
  };
}

/** Returns whether it ended at a press that brought nothing. */
function* turnPages(index: number, takeDeparture: () => Departure | undefined): Steps<boolean> {
  let pager = findPagers()[index];
  if (!pager) return false;
  const { list, current: first = 1 } = pager;
  const hasNewText = watchTexts();
  const say = (message: string, partial = true): void =>
    void unfollowed.set(index, { message, partial, withheld: true });
  // Where each page has an address, the crawl goes on from there, whatever stops us here.
  let isAddressed = false;
  let page = first;
  for (let turns = 0; ; turns++) {
    const control: Cell<Node> | undefined = pager && controlAfter(pager, page);
    if (!pager || !control) break;
    const label = labelOf(control.element as Element) || 'an arrow';
    if (!isAddressed) say(`The time ran out at page ${page} of a list`);
    if (turns === MAX_PAGES || !mayPress(control, pager)) {
      if (isAddressed) return false;
      if (turns === MAX_PAGES) say(`A list was cut after ${MAX_PAGES} pages`);
      else say(`More content lies behind "${label}", which is not safe to press`);
      return false;
    }
    press(control.element as HTMLElement);
    yield 'settle';

    const box: Node = pager.box;
    const pagers = findPagers();
    pager = pagers.find((found) => found.box === box) ?? pagers[index];
    const [hasLinks, hasText, departure] = [keepNewLinks(), hasNewText(pager), takeDeparture()];
    if (departure && departure.url !== ownUrl) {
      keepAddress(departure.url);
      unfollowed.delete(index);
      isAddressed = true;
      // The first page goes through them all, since an app may write addresses that it does not read.
      if (!departure.isInPlace || first > 1 || !hasLinks) return false;
    } else if (!hasLinks) {
      const isStuck = !hasText && !departure && control.number !== undefined && (pager?.current ?? page) === page;
      if (hasText && !isAddressed) say('More content lies behind a pager whose pages have no address');
      else if (isStuck && !isAddressed) say(`More content lies behind "${label}", which did nothing when pressed`);
      else unfollowed.delete(index);
      if (hasText || isStuck || control.number === undefined) return !hasText;
    }
    page = Math.max(pager?.current ?? 0, control.number ?? page + 1);
  }
  const wasTurned = page > first && !isAddressed && unfollowed.has(index);
  if (wasTurned) say('The later pages of a list have no address, so only their links were taken', list !== 'links');
  return false;
}

/** Returns whether some press brought nothing. */
export function* turnPagers(takeDeparture: () => Departure | undefined): Steps<boolean> {
  let hasIdlePress = false;
  const pagers = findPagers();
  for (const [index, pager] of pagers.entries()) {
    // A list may have the same pager above and below it.
    const isTwin = pagers.slice(0, index).some(({ box }) => box.isEqualNode(pager.box));
    if (!isTwin && (yield* turnPages(index, takeDeparture))) hasIdlePress = true;
  }
  return hasIdlePress;
}
