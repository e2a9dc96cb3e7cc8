// Opens collapsed sections, reads tabs and presses "load more".
import { changeCount } from './changes.js';
import { closedDetails, closedSections, headOf, isClosed, moreButtons, press } from './controls.js';
import { scrollThrough } from './scroll.js';
import { htmlAfter, htmlWriter } from './serialize.js';
import { losses, type Steps } from './steps.js';
import { hasUnreadTabs, readTabs } from './tabs.js';
import { childrenOf, findAll, panelNamedBy, parentOf, textNodesOf, textOf } from './tree.js';

const MAX_MORE_PRESSES = 50;
const MAX_NESTING = 15;
const MAX_SECTIONS = 5000;
const pressed = new WeakSet<Element>();
const isNew = (control: Element): boolean => !pressed.has(control);
const textLength = (): number => textNodesOf(document).reduce((sum, node) => sum + node.length, 0);
let hasIdlePress = false;
let sectionsOpened = 0;
let morePresses = 0;
let changesAtLastLevel = 0;

function pressOnce(control: HTMLElement): void {
  pressed.add(control);
  press(control);
}

function* loadMore(): Steps {
  for (; morePresses < MAX_MORE_PRESSES; morePresses++) {
    const buttons = moreButtons().filter(isNew);
    if (buttons.length === 0) return;
    const before = textLength();
    buttons.forEach(pressOnce);
    yield 'settle';
    if (textLength() <= before) {
      hasIdlePress = true;
      return;
    }
    for (const button of buttons) pressed.delete(button);
  }
  if (moreButtons().length > 0) losses.add(`A list was cut after ${MAX_MORE_PRESSES} presses of "load more"`);
}

const panelOf = (control: Element): Element | undefined =>
  panelNamedBy(control) ?? headOf(control).nextElementSibling ?? undefined;

/** In some accordions, opening one section takes the last one out of the page. */
function* openInTurn(sections: readonly HTMLElement[], copies: Map<Element, string>): Steps {
  for (const control of sections) {
    pressOnce(control);
    yield 'settle';
    // Controls of one kind answer alike, so there is no use in trying the rest.
    if (isClosed(control)) return;
    copyPanels([control], copies);
  }
}

function copyPanels(sections: readonly Element[], copies: Map<Element, string>): void {
  const write = htmlWriter();
  for (const control of sections) {
    const panel = isClosed(control) ? undefined : panelOf(control);
    if (panel && !panel.querySelector('[aria-expanded]')) copies.set(control, write(childrenOf(panel)));
  }
}

/** A row may have two controls for one panel, a title and an arrow, and the second would close it again. */
function onePerPanel(sections: readonly HTMLElement[]): HTMLElement[] {
  const labelled = new Set(sections.filter((control) => textOf(control) !== '').map(parentOf));
  for (const control of sections) pressed.add(control);
  return sections.filter((control) => textOf(control) !== '' || !labelled.has(parentOf(control)));
}

const nextLevel = (): HTMLElement[] => onePerPanel(closedSections(undefined, isNew));

/** Goes on to the sections within, for as long as all open at once: a repaint for each level is dear on a long page. */
function* pressLevels(first: HTMLElement[], most: number, copies: Map<Element, string>): Steps<HTMLElement[][]> {
  const levels: HTMLElement[][] = [];
  const copied = new Set<Element>();
  let level = first;
  do {
    const open = findAll('[aria-expanded=true]').filter((control) => !copied.has(control));
    copyPanels(open, copies);
    for (const control of [...open, ...level]) copied.add(control);
    changesAtLastLevel = changeCount();
    level.forEach(pressOnce);
    levels.push(level);
    sectionsOpened += level.length;
    yield 'tick';
    const hasOpened = level.every((control) => control.isConnected && !isClosed(control));
    level = hasOpened && levels.length < most && sectionsOpened < MAX_SECTIONS ? nextLevel() : [];
  } while (level.length > 0);
  return levels;
}

/** Returns how many levels it opened, or 0 when that brought no content. */
function* openLevels(most: number): Steps<number> {
  const details = closedDetails().filter(isNew);
  const first = nextLevel();
  if (details.length + first.length === 0) return 0;
  const copies = new Map<Element, string>();
  const before = changeCount();
  for (const element of details) {
    pressed.add(element);
    element.removeAttribute('name');
    element.setAttribute('open', '');
  }
  const levels = yield* pressLevels(first, most, copies);
  const sections = levels.flat();
  yield 'settle';
  hasIdlePress ||= sections.length > 0 && changeCount() === changesAtLastLevel;
  if (changeCount() === before) return 0;

  const stillClosed = sections.filter((control) => control.isConnected && isClosed(control));
  if (stillClosed.length > 0) {
    copyPanels(sections, copies);
    yield* openInTurn(stillClosed, copies);
  }
  for (const [control, html] of copies) {
    const panel = panelNamedBy(control);
    if (!isClosed(control) || (panel && textOf(panel) !== '')) continue;
    pressed.add(control);
    htmlAfter.set(headOf(control), `<div>${html}</div>`);
  }
  return levels.length;
}

function* openSections(): Steps {
  for (let nesting = 0; nesting < MAX_NESTING && sectionsOpened < MAX_SECTIONS;) {
    const opened = yield* openLevels(MAX_NESTING - nesting);
    if (opened === 0) return;
    nesting += opened;
  }
  if (!closedSections().some(isNew)) return;
  losses.add(`Sections were left closed after ${MAX_NESTING} levels or ${MAX_SECTIONS} presses`);
}

/** Returns whether some press brought nothing. */
export function* expand(): Steps<boolean> {
  const before = changeCount();
  yield* loadMore();
  yield* openSections();
  if (changeCount() > before) {
    yield* loadMore();
    yield* scrollThrough();
  }
  yield* readTabs(openSections);
  return hasIdlePress;
}

export const canExpand = (): boolean =>
  [closedSections, closedDetails, moreButtons].some((find) => find().length > 0) || hasUnreadTabs();
