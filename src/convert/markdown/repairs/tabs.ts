import { isTag, type AnyNode, type Element } from 'domhandler';
import { findNear, isMarkedAsTabList, labelOf, parentOf, withClass } from '../../html/markup.js';
import { nextOutside, walk } from '../../html/walk.js';
import { erase, labelLine, moveOut, rewrite } from './edit.js';

const hasPanelClass = withClass('tabbed-block tab-pane tab-panel tabs-panel ui-tabs-panel');
const hasPanelsClass = withClass('blocks tab-content tabbed-content');
/** How far from a row of tabs its panels may stand. */
const MAX_WRAPPERS = 3;
const MAX_NODES_BETWEEN = 200;

const isTab = ({ name, attribs }: Element): boolean =>
  attribs.role === 'tab' || name === 'label' || name === 'button' || (name === 'a' && !!attribs.href?.startsWith('#'));

const isMarkedPanel = (element: Element): boolean => element.attribs.role === 'tabpanel' || hasPanelClass(element);

function isTabList(element: Element): boolean {
  if (!isMarkedAsTabList(element)) return false;
  // The same class often sits on the box around both tabs and panels.
  return !findNear(
    element,
    MAX_NODES_BETWEEN,
    (child) => isMarkedPanel(child) || child.name === 'pre' || child.name === 'p',
  );
}

function tabsOf(list: Element): Element[] {
  const tabs: Element[] = [];
  walk(list, (node) => {
    if (!isTag(node) || !isTab(node)) return !(isTag(node) && isMarkedAsTabList(node));
    tabs.push(node);
    return false;
  });
  return tabs;
}

function namesPanel(tab: Element, { attribs }: Element): boolean {
  const target = tab.attribs['aria-controls'] ?? (tab.attribs['data-bs-target'] ?? tab.attribs.href)?.slice(1);
  return (!!target && target === attribs.id) || (!!tab.attribs.id && tab.attribs.id === attribs['aria-labelledby']);
}

function panelsAfter(list: Element, count: number): Element[] {
  let scope = list;
  for (let up = 0; up < MAX_WRAPPERS; up++) scope = parentOf(scope) ?? scope;
  const panels: Element[] = [];
  let node: AnyNode | null = nextOutside(list, scope);
  for (let left = MAX_NODES_BETWEEN; node && left > 0 && panels.length < count; left--) {
    if (isTag(node) && node.attribs.role === 'tablist') break;
    const parent = parentOf(node);
    const panel = isTag(node) && (isMarkedPanel(node) || (parent && hasPanelsClass(parent))) ? node : undefined;
    if (panel) panels.push(panel);
    node = (!panel && isTag(node) && node.children[0]) || nextOutside(node, scope);
  }
  return panels;
}

/** Moves each tab's label to the head of its panel, since Markdown shows all panels at once. */
export function repairTabs(list: Element): void {
  if (!isTabList(list)) return;
  const tabs = tabsOf(list);
  const panels = panelsAfter(list, tabs.length);
  const selected = tabs.filter(({ attribs }) => attribs['aria-selected'] === 'true');
  // Some widgets keep only the open panel in the page.
  const inOrder = panels.length === tabs.length ? tabs : panels.length === 1 ? selected : [];
  const owners = panels.map((panel, index) => tabs.find((tab) => namesPanel(tab, panel)) ?? inOrder[index]);
  panels.forEach((panel, index) => {
    const tab = owners[index];
    const label = tab && labelOf(tab);
    if (!tab || !label) return;
    rewrite(panel, 'div', [labelLine(tab.children), moveOut(panel)]);
    erase(tab);
  });
}
