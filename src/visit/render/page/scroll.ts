// Scrolls the page and its scrolling boxes, for content that loads as it comes into view.
import { changeCount, takeRewritten } from './changes.js';
import { handlesScrollOf, observeMarkersAfresh, observesIntersections, unseenElements } from './listeners.js';
import { collectRows, listAmong } from './rows.js';
import { losses, type Steps } from './steps.js';
import { closest, isShown, textNodesOf, walk } from './tree.js';

const MAX_BATCHES = 50;
/** A page longer than this many screens is crossed in longer strides. */
const STRIDES = 20;
const LOWEST_BOX_PX = 100;
const FEWEST_LOST_TEXTS = 5;
const LOST_SHARE = 0.2;
const NEVER_SCROLLED = 'nav, aside, [role=navigation], textarea, select';
const heightsDone = new WeakMap<Element, number>();
const collected = new WeakSet<Element>();

const isWatched = (element: HTMLElement): boolean => handlesScrollOf(element) || observesIntersections();

function scrollers(): HTMLElement[] {
  const found: HTMLElement[] = [];
  walk(document, (node) => {
    if (!(node instanceof HTMLElement) || !isWatched(node)) return;
    if (node === document.scrollingElement) found.push(node);
    else if (node.clientHeight >= LOWEST_BOX_PX && node.scrollHeight > node.clientHeight) {
      if (/auto|scroll/.test(getComputedStyle(node).overflowY) && !node.closest(NEVER_SCROLLED)) found.push(node);
    }
  });
  return found.filter((element) => !collected.has(element) && heightsDone.get(element) !== element.scrollHeight);
}

/** Returns true when it met a recycling list, and collected that to its end. */
function* crossOnce(scroller: HTMLElement, tried: Set<Element>): Steps<boolean> {
  const end = scroller.scrollHeight - scroller.clientHeight;
  // Where only observers watch, the elements that they wait for are shown afterwards.
  const stride = handlesScrollOf(scroller) ? Math.max(scroller.clientHeight, end / STRIDES) : end;
  for (let top = scroller.scrollTop, isLast = false; !isLast;) {
    top += stride;
    isLast = top >= end;
    const from = scroller.scrollTop;
    scroller.scrollTo({ top, behavior: 'instant' });
    // A first batch that fits the screen leaves nothing to scroll, and its page would never ask for the second.
    if (scroller.scrollTop === from) {
      (scroller === document.scrollingElement ? document : scroller).dispatchEvent(
        new Event('scroll', { bubbles: true }),
      );
    }
    yield isLast ? 'settle' : 'glance';
    const list = scroller.scrollTop > from ? listAmong(takeRewritten(), scroller) : undefined;
    if (!list || tried.has(list)) continue;
    tried.add(list);
    if (yield* collectRows(list, scroller)) return true;
  }
  return false;
}

const textsIn = (scroller: Element): Set<string> => new Set(textNodesOf(scroller).map((node) => node.data));

/** For a list that recycles its rows in a way that was not recognised. */
function hasLostText(scroller: Element, first: Set<string>): boolean {
  const now = textsIn(scroller);
  const lost = [...first].filter((text) => !now.has(text)).length;
  return lost >= Math.max(FEWEST_LOST_TEXTS, first.size * LOST_SHARE);
}

function* scrollToEnd(scroller: HTMLElement): Steps {
  const atStart = changeCount();
  const tried = new Set<Element>();
  const first = textsIn(scroller);
  takeRewritten();
  for (let batch = 0; batch < MAX_BATCHES; batch++) {
    const before = changeCount();
    // An end marker that has stayed in view would not be noticed again.
    observeMarkersAfresh();
    if (yield* crossOnce(scroller, tried)) return void collected.add(scroller);
    if (changeCount() > before) continue;
    heightsDone.set(scroller, scroller.scrollHeight);
    if (changeCount() > atStart && hasLostText(scroller, first)) losses.add('Text left the page as it was scrolled');
    return;
  }
  collected.add(scroller);
  losses.add(`An endless list was cut after ${MAX_BATCHES} batches`);
}

/** Links are watched to be prefetched and headings to be tracked in a menu; neither brings content. */
function* showUnseen(): Steps {
  const waiting = [...unseenElements].filter((element) => !element.matches('a, h1, h2, h3, h4, h5, h6'));
  let hasMoved = false;
  for (const element of waiting) {
    if (!unseenElements.delete(element) || !isShown(element)) continue;
    if (closest(element, (at) => collected.has(at) || at.matches(NEVER_SCROLLED))) continue;
    element.scrollIntoView({ behavior: 'instant' });
    hasMoved = true;
    yield 'glance';
  }
  if (hasMoved) yield 'settle';
}

export function* scrollThrough(): Steps {
  for (const scroller of scrollers()) yield* scrollToEnd(scroller);
  yield* showUnseen();
}
