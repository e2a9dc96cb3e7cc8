// Collects the rows of a recycling list, which keeps in the page only those that are in view.
import { showsPlaceholder } from './placeholders.js';
import { isInContent } from './regions.js';
import { htmlInside, htmlWriter } from './serialize.js';
import { losses, type Steps } from './steps.js';
import { childrenOf, closest, findAll, isShown, parentOf, textOf } from './tree.js';

interface Row {
  readonly element: Element;
  readonly text: string;
  /** From the top of the scrolled content. */
  readonly top: number;
  readonly bottom: number;
}

const FEWEST_ROWS = 3;
const MAX_ROWS = 10_000;
/** A rewritten element lower than this is a row or a part of one, not the list. */
const LOWEST_LIST_PX = 150;
const MAX_STEPS_BACK = 3;

function filledChildren(parent: Element): Element[] {
  return childrenOf(parent)
    .flatMap((child) => (child instanceof HTMLSlotElement ? childrenOf(child) : [child]))
    .filter((child) => child instanceof Element)
    .filter((child) => textOf(child) !== '' || child.querySelector('img, br'));
}

/** Looks through wrappers, since some lists replace their whole table at each step. */
function parentOfRows(list: Element): Element {
  for (let parent = list; ;) {
    const children = filledChildren(parent);
    const [tallest] = children.sort((a, b) => b.scrollHeight - a.scrollHeight);
    if (!tallest || children.length >= FEWEST_ROWS) return parent;
    parent = tallest;
  }
}

function rowsOf(list: Element, scroller: Element): Row[] {
  const origin =
    (scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top) - scroller.scrollTop;
  const rows = filledChildren(parentOfRows(list)).map((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return { element, text: textOf(element), top: top - origin, bottom: bottom - origin };
  });
  // Spare rows are parked hidden or above the list.
  return rows.filter((row) => row.bottom > Math.max(row.top, 0)).sort((a, b) => a.top - b.top);
}

/** The list within `scroller` that these rewritten elements belong to. */
export function listAmong(rewritten: readonly Element[], scroller: Element): Element | undefined {
  const isPinned = (element: Element): boolean => /fixed|sticky/.test(getComputedStyle(element).position);
  const isTall = (element: Element): boolean => element === scroller || element.scrollHeight >= LOWEST_LIST_PX;
  const holders = new Set<Element>();
  for (const element of rewritten) {
    const holder = closest(element, isTall);
    if (holder && closest(holder, (at) => at === scroller || isPinned(at)) === scroller) holders.add(holder);
  }
  // Tall rows that are rewritten in place are siblings, and the list is their parent.
  const parents = [...holders].map(parentOf);
  const shared = parents.filter((parent, index) => parent && parent === parents[index + 1] && parent !== document.body);
  const candidates = new Set([...holders, ...shared.filter((parent) => parent !== null)]);
  const isRowOfAnother = (list: Element): boolean =>
    shared.includes(parentOf(list)) && list.scrollHeight < scroller.clientHeight;
  return [...candidates].find((list) => !isRowOfAnother(list) && rowsOf(list, scroller).length >= FEWEST_ROWS);
}

/** The rows after `last`, which is found again by its text because rows of unknown height move as they are measured. */
function rowsAfter(last: Row | undefined, rows: Row[]): Row[] {
  if (!last) return rows;
  const distance = (row: Row): number => Math.abs(row.top - last.top);
  const [same] = rows.filter((row) => row.text === last.text).sort((a, b) => distance(a) - distance(b));
  const isSameRow = same && (distance(same) < 1 || !rows.some((row) => row !== same && row.text === same.text));
  return isSameRow ? rows.slice(rows.lastIndexOf(same) + 1) : rows.filter((row) => row.top > last.top + 1);
}

/** The height of the rows that were passed over, when no row was in view both before and now. */
function gapBetween(last: Row | undefined, [first]: Row[], rows: Row[]): number {
  if (!last || !first || first !== rows[0]) return 0;
  const spacing = Math.max((rows[1]?.top ?? 0) - first.bottom, 0);
  const gap = first.top - last.bottom - spacing;
  return gap > (first.bottom - first.top) / 2 ? gap : 0;
}

/** Brings the last row to the top, so that each step overlaps the one before. Returns false at the end. */
function advance(scroller: Element, last: Row | undefined): boolean {
  const from = scroller.scrollTop;
  const lastTop = last?.top ?? 0;
  scroller.scrollTo({ top: lastTop > from + 1 ? lastTop : from + scroller.clientHeight, behavior: 'instant' });
  return scroller.scrollTop - from >= 1;
}

/** Scrolls through the list from the top. Returns false when it turns out to keep its rows. */
export function* collectRows(list: Element, scroller: Element): Steps<boolean> {
  const collected: string[] = [];
  let last: Row | undefined;
  let recycles = false;
  let hasSettled = true;
  let stepsBack = 0;
  scroller.scrollTo({ top: 0, behavior: 'instant' });
  yield 'settle';
  while (list.isConnected && collected.length < MAX_ROWS) {
    const rows = rowsOf(list, scroller);
    const fresh = rowsAfter(last, rows);
    const gap = gapBetween(last, fresh, rows);
    const hasGap = gap > 0;
    if (hasSettled ? hasGap && stepsBack++ < MAX_STEPS_BACK : hasGap || fresh.length === 0 || showsPlaceholder(list)) {
      if (hasSettled) scroller.scrollBy({ top: -gap, behavior: 'instant' });
      hasSettled = true;
      yield 'settle';
      continue;
    }
    if (hasGap) losses.add('Some rows of a scrolling list were never shown');
    const write = htmlWriter();
    for (const row of fresh) collected.push(write([row.element]));
    last = fresh.at(-1) ?? last;
    recycles ||= collected.length > rows.length;
    // Stored at each step, because the time may run out at any of them.
    if (recycles) htmlInside.set(parentOfRows(list), collected.join(''));
    if (!advance(scroller, last) && fresh.length === 0) return recycles;
    [hasSettled, stepsBack] = [false, 0];
    yield 'glance';
  }
  if (collected.length >= MAX_ROWS) losses.add(`A scrolling list was cut at ${MAX_ROWS} rows`);
  return recycles;
}

/** Says what is missing from a grid that keeps only the columns in view, and states how many it has. */
export function missingColumns(): string | undefined {
  for (const grid of findAll('[aria-colcount]').filter((it) => isShown(it) && isInContent(it))) {
    const all = Number(grid.ariaColCount);
    const shown = new Set(findAll('[aria-colindex]', grid).map((cell) => cell.ariaColIndex)).size;
    // Without a box that scrolls, the others are columns that the page chose to hide.
    const scrolls = (box: Element): boolean =>
      box.scrollWidth > box.clientWidth && /auto|scroll/.test(getComputedStyle(box).overflowX);
    if (shown > 0 && shown < all && [grid, ...findAll('div', grid)].some(scrolls))
      return `A grid shows only ${shown} of its ${all} columns at a time`;
  }
  return undefined;
}
