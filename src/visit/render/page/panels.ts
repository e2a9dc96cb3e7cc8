// Tells hidden content that a reader can open (tabs, accordions, slides) from what is hidden for good.
import { isPanelName } from '../../../convert/html/panel-names.js';
import { findAll, isShown, panelNamedBy, parentOf, textOf } from './tree.js';

const OVERLAY = 'dialog, [popover], [role=dialog], [role=alertdialog], [role=menu], [role=listbox], [role=tooltip]';
const DISCLOSURE = '[aria-expanded]:not([aria-haspopup]:not([aria-haspopup=false]))';
const NAMING_CONTROLS = `${DISCLOSURE}, [role=tab], [data-toggle=tab], [data-toggle=collapse], [data-bs-toggle=tab], [data-bs-toggle=collapse]`;
/** How far above a panel its widget's name may stand. */
const WIDGET_DEPTH = 2;

const hasPanelName = (element: Element): boolean =>
  isPanelName(element.localName, element.getAttribute('class'), element.id);

/** The same words for another size of screen. */
function isDouble(element: Element): boolean {
  const neighbours = [element.previousElementSibling, element.nextElementSibling];
  const text = textOf(element);
  return text !== '' && neighbours.some((other) => other && isShown(other) && textOf(other) === text);
}

function standsInWidget(element: Element): boolean {
  if (element.matches('span, a, button, label, i')) return hasPanelName(element);
  let at: Element | null = element;
  for (let depth = 0; at && depth <= WIDGET_DEPTH; depth++, at = parentOf(at)) {
    if (at === document.body) break;
    if (hasPanelName(at)) return at === element || !isDouble(element);
  }
  return false;
}

function followsItsControl(element: Element): boolean {
  const before = element.previousElementSibling;
  if (!before || !isShown(before)) return false;
  if (before.matches(DISCLOSURE) || before.querySelector(`:scope > ${DISCLOSURE}`)) return true;
  // A bare "Copy" button before its hidden "Copied" is no accordion.
  const opensOnClick = before.matches('button') || getComputedStyle(before).cursor === 'pointer';
  return opensOnClick && !before.matches('a[href]:not([href^="#"])') && element.matches('div, section, dd, p, ul, ol');
}

/** Returns the test, which holds until the page changes. */
export function surveyPanels(): (hidden: Element) => boolean {
  let named: Set<Element | undefined> | undefined;
  return (element) => {
    if (element.matches(OVERLAY)) return false;
    if (element.matches('[role=tabpanel], [hidden=until-found]')) return true;
    // MathML is often hidden beside a picture of the formula, and is the better copy.
    if (element.localName === 'math' || element.firstElementChild?.localName === 'math') return true;
    named ??= new Set(findAll(NAMING_CONTROLS).map(panelNamedBy));
    return named.has(element) || standsInWidget(element) || followsItsControl(element);
  };
}

/** The children of a component with tabs or sections for which it has no slot just now. */
export const unslottedIn = (host: Element): Element[] =>
  host.shadowRoot?.querySelector('slot') && hasPanelName(host)
    ? [...host.children].filter((child) => !child.assignedSlot)
    : [];
