import type { Controls } from './controls.js';
import type { Markup } from './markup.js';
import type { Serializer } from './serialize.js';
import type { Report, Steps } from './steps.js';
import type { Tree } from './tree.js';

export interface Tabs {
  any(): boolean;
  /** Presses the first tab of every list, then the second, so that a page of many lists waits only a few times. */
  read(openSections: () => Steps): Steps;
}

/** Reads tabs whose panels enter the page one at a time, and writes each under its label. */
export function createTabs(
  tree: Tree,
  controls: Controls,
  serializer: Serializer,
  markup: Markup,
  report: Report,
): Tabs {
  /** How far above a list of tabs its panels' common parent may stand. */
  const WIDGET_DEPTH = 4;
  /** More closed sections than this in one round of tabs are a tree to browse, such as a schema under every example. */
  const MAX_SECTIONS = 200;
  const done = new WeakSet<Element>();

  function panelsNear(list: Element): Element[] {
    let widget = tree.parentOf(list);
    for (let depth = 0; widget && depth < WIDGET_DEPTH; depth++, widget = tree.parentOf(widget)) {
      const panels = tree.findAll('[role=tabpanel]', widget).filter((panel) => !panel.contains(list));
      if (panels[0]) return panels.filter((panel) => tree.parentOf(panel) === tree.parentOf(panels[0] ?? panel));
    }
    return [];
  }

  function unread(): ReturnType<Controls['lazyTabLists']> {
    return controls.lazyTabLists().filter(({ list, tabs }) => {
      const filled = panelsNear(list).filter((panel) => tree.textOf(panel) !== '');
      return !done.has(list) && filled.length > 0 && filled.length < tabs.length;
    });
  }

  function putInPlace(list: Element, sections: readonly string[]): void {
    if (sections.length === 0) return;
    serializer.replaced.set(list, sections.join(''));
    for (const panel of panelsNear(list)) serializer.replaced.set(panel, '');
  }

  function* read(openSections: () => Steps): Steps {
    const widgets = unread().map((widget) => ({ ...widget, sections: [] as string[] }));
    const rounds = Math.max(0, ...widgets.map(({ tabs }) => tabs.length));
    for (const { list } of widgets) done.add(list);
    for (let round = 0; round < rounds; round++) {
      const turn = widgets.map((widget) => ({ ...widget, tab: tree.findAll('[role=tab]', widget.list)[round] }));
      for (const { tab } of turn) if (tab && tab.getAttribute('aria-selected') !== 'true') controls.press(tab);
      yield 'settle';
      const shown = turn.flatMap(({ list, tab, sections }) => {
        const panel = tab && panelsNear(list).find((near) => tree.isShown(near) && tree.textOf(near) !== '');
        if (!panel || tab.getAttribute('aria-selected') === 'false') return [];
        return { label: controls.labelOf(tab), panel, sections, closed: controls.closedSections(panel).length };
      });
      const closed = shown.reduce((sum, tab) => sum + tab.closed, 0);
      const isTree = round > 0 && closed > MAX_SECTIONS;
      if (closed > 0 && !isTree) yield* openSections();
      const write = serializer.writer();
      for (const { label, panel, sections, closed } of shown) {
        if (isTree && closed > 0)
          report.doubt(`The "${label}" tabs hold trees of collapsed sections, and were left out`);
        else
          sections.push(
            `<div><p><strong>${markup.escapeText(label)}</strong></p>${write(tree.childrenOf(panel))}</div>`,
          );
      }
      for (const { list, sections } of turn) putInPlace(list, sections);
    }
  }

  return { any: () => unread().length > 0, read };
}
