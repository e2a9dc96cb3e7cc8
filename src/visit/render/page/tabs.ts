import type { Controls } from './controls.js';
import type { Markup } from './markup.js';
import type { Placeholders } from './placeholders.js';
import type { Serializer } from './serialize.js';
import type { Steps } from './steps.js';
import type { Tree } from './tree.js';

export interface Tabs {
  any(): boolean;
  /** Presses the first tab of every list, then the second, so that a page of many lists waits only a few times. */
  read(openSections: (except: readonly Element[]) => Steps): Steps;
}

interface Widget {
  readonly list: Element;
  /** Of each panel that was seen, as it first showed itself. */
  readonly texts: string[];
  readonly sections: string[];
}

/** Reads tabs whose panels enter the page one at a time, and writes each under its label. */
export function createTabs(
  tree: Tree,
  controls: Controls,
  { hasContent }: Placeholders,
  serializer: Serializer,
  markup: Markup,
): Tabs {
  /** How far above a list of tabs its panels' common parent may stand. */
  const WIDGET_DEPTH = 4;
  /** More closed sections than this in one round of tabs are trees to browse, such as a schema under every example. */
  const MANY_SECTIONS = 200;
  const done = new WeakSet<Element>();

  function markedPanelsNear(list: Element): Element[] {
    let widget = tree.parentOf(list);
    for (let depth = 0; widget && depth < WIDGET_DEPTH; depth++, widget = tree.parentOf(widget)) {
      const panels = tree.findAll('[role=tabpanel]', widget).filter((panel) => !panel.contains(list));
      if (panels[0]) return panels.filter((panel) => tree.parentOf(panel) === tree.parentOf(panels[0] ?? panel));
    }
    return [];
  }

  /** With no marked panel, it is what follows the tabs, unless the other panels lie hidden there. */
  function panelsNear(list: Element): Element[] {
    const marked = markedPanelsNear(list);
    if (marked.length > 0) return marked;
    const bar = tree.closest(list, (at) => at.nextElementSibling !== null);
    const next = bar && tree.textOf(bar) === tree.textOf(list) ? bar.nextElementSibling : null;
    if (!next) return [];
    const texts = [next, next.nextElementSibling ?? next].flatMap(tree.textNodesOf);
    return texts.every(tree.isShown) ? [next] : [];
  }

  function unread(): ReturnType<Controls['lazyTabLists']> {
    return controls.lazyTabLists().filter(({ list, tabs }) => {
      const filled = panelsNear(list).filter(hasContent);
      return !done.has(list) && filled.length > 0 && filled.length < tabs.length;
    });
  }

  function putInPlace({ list, texts, sections }: Widget): void {
    // Tabs that change nothing here switch something else, and the guess at their panel was wrong.
    if (sections.length === 0 || (new Set(texts).size === 1 && markedPanelsNear(list).length === 0)) return;
    serializer.replaced.set(list, sections.join(''));
    for (const panel of panelsNear(list)) serializer.replaced.set(panel, '');
  }

  /** Returns a test of whether a panel is the outline of a section with its title that stands open outside the tabs. */
  function surveyOpenSections(): (panel: Element) => boolean {
    const OPEN = '[aria-expanded=true]';
    const wordsIn = (root: Node): string[] => tree.textOf(root).match(/[\p{L}\p{N}]+/gu) ?? [];
    const outside = tree.findAll(OPEN).filter((control) => !control.closest('[role=tabpanel]'));
    const sections = new Map(outside.reverse().map((control) => [tree.textOf(control), tree.parentOf(control)]));
    return (panel) => {
      const title = tree.findAll(OPEN, panel).map(tree.textOf).find(Boolean);
      const section = title && sections.get(title);
      if (!section) return false;
      const known = new Set(wordsIn(section));
      return wordsIn(panel).every((word) => known.has(word));
    };
  }

  function* read(openSections: (except: readonly Element[]) => Steps): Steps {
    const found = unread();
    const widgets = found.map(({ list }): Widget => ({ list, texts: [], sections: [] }));
    const rounds = Math.max(0, ...found.map(({ tabs }) => tabs.length));
    for (const { list } of widgets) done.add(list);
    for (let round = 0; round < rounds; round++) {
      const turn = widgets.map((widget) => ({ ...widget, tab: tree.findAll('[role=tab]', widget.list)[round] }));
      for (const { tab } of turn) if (tab && tab.getAttribute('aria-selected') !== 'true') controls.press(tab);
      yield 'settle';
      const shown = turn.flatMap(({ list, tab, texts, sections }) => {
        const panel = tab && panelsNear(list).find((near) => tree.isShown(near) && tree.textOf(near) !== '');
        if (!panel || tab.getAttribute('aria-selected') === 'false') return [];
        texts.push(tree.textOf(panel));
        return {
          label: controls.labelOf(tab),
          panel,
          sections,
          key: texts.join('\n'),
          closed: controls.closedSections(panel),
        };
      });
      // Such trees repeat each other and the page's own sections, and each is opened and written only once.
      const areTrees = round > 0 && shown.flatMap(({ closed }) => closed).length > MANY_SECTIONS;
      const firsts = new Map(shown.map((tab) => [tab.key, tab] as const).reverse());
      const trees = areTrees ? shown.filter(({ closed }) => closed.length > 0) : [];
      const repeatsSection = trees.length > 0 ? surveyOpenSections() : undefined;
      const repeats = new Set(trees.filter((tab) => firsts.get(tab.key) !== tab || repeatsSection?.(tab.panel)));
      if (shown.some(({ closed }) => closed.length > 0))
        yield* openSections([...repeats].flatMap(({ closed }) => closed));
      const write = serializer.writer();
      for (const { label, panel, sections } of shown.filter((tab) => !repeats.has(tab)))
        sections.push(`<div><p><strong>${markup.escapeText(label)}</strong></p>${write(tree.childrenOf(panel))}</div>`);
      widgets.forEach(putInPlace);
    }
  }

  return { any: () => unread().length > 0, read };
}
