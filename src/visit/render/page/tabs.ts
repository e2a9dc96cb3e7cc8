// Reads tabs whose panels enter the page one at a time, and writes each under its label.
import { escapeHtml } from '../../../convert/markdown/rules/escape.js';
import { closedSections, labelOf, lazyTabLists, press } from './controls.js';
import { hasContent } from './placeholders.js';
import { htmlInstead, htmlWriter } from './serialize.js';
import type { Steps } from './steps.js';
import { childrenOf, closest, findAll, isShown, parentOf, textNodesOf, textOf } from './tree.js';

interface Widget {
  readonly list: Element;
  /** Of each panel that was seen, as it first showed itself. */
  readonly texts: string[];
  readonly sections: string[];
}

/** How far above a list of tabs its panels' common parent may stand. */
const WIDGET_DEPTH = 4;
const done = new WeakSet<Element>();

function markedPanelsNear(list: Element): Element[] {
  let widget = parentOf(list);
  for (let depth = 0; widget && depth < WIDGET_DEPTH; depth++, widget = parentOf(widget)) {
    const panels = findAll('[role=tabpanel]', widget).filter((panel) => !panel.contains(list));
    if (panels[0]) return panels.filter((panel) => parentOf(panel) === parentOf(panels[0] ?? panel));
  }
  return [];
}

/** With no marked panel, it is what follows the tabs, unless the other panels lie hidden there. */
function panelsNear(list: Element): Element[] {
  const marked = markedPanelsNear(list);
  if (marked.length > 0) return marked;
  const bar = closest(list, (at) => at.nextElementSibling !== null);
  const next = bar && textOf(bar) === textOf(list) ? bar.nextElementSibling : null;
  if (!next) return [];
  const texts = [next, next.nextElementSibling ?? next].flatMap(textNodesOf);
  return texts.every(isShown) ? [next] : [];
}

function unread(): ReturnType<typeof lazyTabLists> {
  return lazyTabLists().filter(({ list, tabs }) => {
    const filled = panelsNear(list).filter(hasContent);
    return !done.has(list) && filled.length > 0 && filled.length < tabs.length;
  });
}

function replaceWidget({ list, texts, sections }: Widget): void {
  // Tabs that change nothing here switch something else, and the guess at their panel was wrong.
  if (sections.length === 0 || (new Set(texts).size === 1 && markedPanelsNear(list).length === 0)) return;
  htmlInstead.set(list, sections.join(''));
  for (const panel of panelsNear(list)) htmlInstead.set(panel, '');
}

/** Presses the first tab of every list, then the second, so that a page of many lists waits only a few times. */
export function* readTabs(openSections: () => Steps): Steps {
  const found = unread();
  const widgets = found.map(({ list }): Widget => ({ list, texts: [], sections: [] }));
  const rounds = Math.max(0, ...found.map(({ tabs }) => tabs.length));
  for (const { list } of widgets) done.add(list);
  for (let round = 0; round < rounds; round++) {
    const current = widgets.map((widget) => ({ ...widget, tab: findAll('[role=tab]', widget.list)[round] }));
    for (const { tab } of current) if (tab && tab.getAttribute('aria-selected') !== 'true') press(tab);
    yield 'settle';
    const shown = current.flatMap(({ list, tab, texts, sections }) => {
      const panel = tab && panelsNear(list).find((near) => isShown(near) && textOf(near) !== '');
      if (!panel || tab.getAttribute('aria-selected') === 'false') return [];
      texts.push(textOf(panel));
      return { label: labelOf(tab), panel, sections };
    });
    if (shown.some(({ panel }) => closedSections(panel).length > 0)) yield* openSections();
    const write = htmlWriter();
    for (const { label, panel, sections } of shown)
      sections.push(`<div><p><strong>${escapeHtml(label)}</strong></p>${write(childrenOf(panel))}</div>`);
    widgets.forEach(replaceWidget);
  }
}

export const hasUnreadTabs = (): boolean => unread().length > 0;
