import type { Changes } from './changes.js';
import type { Controls } from './controls.js';
import type { Scrolling } from './scroll.js';
import type { Serializer } from './serialize.js';
import type { Report, Steps } from './steps.js';
import type { Tabs } from './tabs.js';
import type { Tree } from './tree.js';

export interface Expansion {
  isNeeded(): boolean;
  /** Returns whether some press brought nothing. */
  expand(): Steps<boolean>;
}

interface Parts {
  readonly tree: Tree;
  readonly changes: Changes;
  readonly controls: Controls;
  readonly serializer: Serializer;
  readonly scrolling: Scrolling;
  readonly tabs: Tabs;
  readonly report: Report;
}

/** Opens collapsed sections, reads tabs and presses "load more". */
export function createExpansion({ tree, changes, controls, serializer, scrolling, tabs, report }: Parts): Expansion {
  const MAX_MORE_PRESSES = 50;
  const MAX_NESTING = 15;
  const MAX_SECTIONS = 5000;
  const pressed = new WeakSet<Element>();
  const isNew = (control: Element): boolean => !pressed.has(control);
  const { isClosed } = controls;
  const textLength = (): number => tree.textNodesOf(document).reduce((sum, node) => sum + node.length, 0);
  let hasIdlePress = false;
  let sectionsOpened = 0;
  let morePresses = 0;
  let changesAtLastLevel = 0;

  function press(control: HTMLElement): void {
    pressed.add(control);
    controls.press(control);
  }

  function* loadMore(): Steps {
    for (; morePresses < MAX_MORE_PRESSES; morePresses++) {
      const buttons = controls.moreButtons().filter(isNew);
      if (buttons.length === 0) return;
      const before = textLength();
      buttons.forEach(press);
      yield 'settle';
      if (textLength() <= before) {
        hasIdlePress = true;
        return;
      }
      for (const button of buttons) pressed.delete(button);
    }
    if (controls.moreButtons().length > 0)
      report.loss(`A list was cut after ${MAX_MORE_PRESSES} presses of "load more"`);
  }

  const panelOf = (control: Element): Element | undefined =>
    tree.panelNamedBy(control) ?? controls.headOf(control).nextElementSibling ?? undefined;

  /** In some accordions, opening one section takes the last one out of the page. */
  function* openInTurn(sections: readonly HTMLElement[], copies: Map<Element, string>): Steps {
    for (const control of sections) {
      press(control);
      yield 'settle';
      // Controls of one kind answer alike, so there is no use in trying the rest.
      if (isClosed(control)) return;
      copyPanels([control], copies);
    }
  }

  function copyPanels(sections: readonly Element[], copies: Map<Element, string>): void {
    const write = serializer.writer();
    for (const control of sections) {
      const panel = isClosed(control) ? undefined : panelOf(control);
      if (panel && !panel.querySelector('[aria-expanded]')) copies.set(control, write(tree.childrenOf(panel)));
    }
  }

  /** A row may have two controls for one panel, a title and an arrow, and the second would close it again. */
  function onePerPanel(sections: readonly HTMLElement[]): HTMLElement[] {
    const labelled = new Set(sections.filter((control) => tree.textOf(control) !== '').map(tree.parentOf));
    for (const control of sections) pressed.add(control);
    return sections.filter((control) => tree.textOf(control) !== '' || !labelled.has(tree.parentOf(control)));
  }

  const nextLevel = (): HTMLElement[] => onePerPanel(controls.closedSections(undefined, isNew));

  /** Goes on to the sections within, for as long as all open at once: a frame for each level is dear on a long page. */
  function* pressLevels(first: HTMLElement[], most: number, copies: Map<Element, string>): Steps<HTMLElement[][]> {
    const levels: HTMLElement[][] = [];
    const copied = new Set<Element>();
    let level = first;
    do {
      const open = tree.findAll('[aria-expanded=true]').filter((control) => !copied.has(control));
      copyPanels(open, copies);
      for (const control of [...open, ...level]) copied.add(control);
      changesAtLastLevel = changes.count();
      level.forEach(press);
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
    const details = controls.closedDetails().filter(isNew);
    const first = nextLevel();
    if (details.length + first.length === 0) return 0;
    const copies = new Map<Element, string>();
    const before = changes.count();
    for (const element of details) {
      pressed.add(element);
      element.removeAttribute('name');
      element.setAttribute('open', '');
    }
    const levels = yield* pressLevels(first, most, copies);
    const sections = levels.flat();
    yield 'settle';
    hasIdlePress ||= sections.length > 0 && changes.count() === changesAtLastLevel;
    if (changes.count() === before) return 0;

    const stillClosed = sections.filter((control) => control.isConnected && isClosed(control));
    if (stillClosed.length > 0) {
      copyPanels(sections, copies);
      yield* openInTurn(stillClosed, copies);
    }
    for (const [control, html] of copies) {
      const panel = tree.panelNamedBy(control);
      if (!isClosed(control) || (panel && tree.textOf(panel) !== '')) continue;
      pressed.add(control);
      serializer.followed.set(controls.headOf(control), `<div>${html}</div>`);
    }
    return levels.length;
  }

  function* openSections(except: readonly Element[] = []): Steps {
    for (const control of except) pressed.add(control);
    for (let nesting = 0; nesting < MAX_NESTING && sectionsOpened < MAX_SECTIONS;) {
      const opened = yield* openLevels(MAX_NESTING - nesting);
      if (opened === 0) return;
      nesting += opened;
    }
    if (!controls.closedSections().some(isNew)) return;
    report.loss(`Sections were left closed after ${MAX_NESTING} levels or ${MAX_SECTIONS} presses`);
  }

  function* expand(): Steps<boolean> {
    const before = changes.count();
    yield* loadMore();
    yield* openSections();
    if (changes.count() > before) {
      yield* loadMore();
      yield* scrolling.scrollThrough();
    }
    yield* tabs.read(openSections);
    return hasIdlePress;
  }

  const isNeeded = (): boolean =>
    [controls.closedSections, controls.closedDetails, controls.moreButtons].some((find) => find().length > 0) ||
    tabs.any();

  return { isNeeded, expand };
}
