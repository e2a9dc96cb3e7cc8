// Finds the controls that show more content, and are safe to press.
import { termsOf, verbIn } from '../../../convert/inspect/acts/verbs.js';
import { hasContent } from './placeholders.js';
import { isInContent, classAndIdOf } from './regions.js';
import { closest, findAll, isShown, panelNamedBy, parentOf, textNodesOf, textOf } from './tree.js';

const NO_DISCLOSURE =
  ':disabled, [aria-disabled=true], [aria-haspopup]:not([aria-haspopup=false]), [role=combobox], [role=switch], [role=checkbox], [aria-pressed], [popovertarget], [download], input, select, textarea, label';
const CLOSED = '[aria-expanded=false], .collapsed:not([aria-expanded])';
const WITH_ARROW = 'button:not([aria-expanded]):has(> svg)';
const ACTION_VERB =
  /^(accept|agree|i agree|got it|ok|dismiss|allow|approve|reject|delete|remove|discard|archive|clear|reset|revoke|cancel|confirm|submit|send|save|publish|buy|pay|order|checkout|add to|mark (all )?as|(un)?subscribe|(un)?follow|like|vote|reply|edit|next|previous|back|continue|(log|sign) ?(in|out|up|off))\b/iu;
/** A longer label is the title of a section, such as a question. */
const ACTION = new RegExp(`${ACTION_VERB.source}(\\s+[\\p{L}\\d]+){0,3}[.!…]*$`, 'iu');
const MORE =
  /^((load|show|view|see|read|display) (\d+ )?(more|all|older|next|full)( [\p{L}\d]+){0,3}|expand all|more( results| posts| items| articles)?|older (posts|entries)|mehr (laden|anzeigen)|weitere .{0,20}(laden|anzeigen)|(voir|afficher|charger) plus|(ver|cargar|mostrar|carregar) (más|mais)|(mostra|carica) (altro|altri|di più)|meer (laden|tonen)|(показать|загрузить) ещ[её]|(加载|查看|显示)更多|もっと見る|さらに表示|더 ?보기)( ?\(.*\))?[^\p{L}]*$/iu;
const BUTTON = 'button, a, [role=button], [onclick], [class*=more i]';
const MORE_NAME = /(load|show)[_-]?more/i;
const LONGEST_MORE_LABEL = 50;

export const labelOf = (control: Element): string => textOf(control) || (control.getAttribute('aria-label') ?? '');

function leavesOrSubmits(element: Element): boolean {
  if (element instanceof HTMLButtonElement) return element.form !== null && element.type !== 'button';
  return element.matches('a[href]') && !/^(#(?![/!].)|javascript:)/i.test(element.getAttribute('href') ?? '');
}

/** Neither a link, a submit button, a switch nor the opener of a pop-up. */
export const isPlainButton = (control: Element): boolean =>
  !control.matches(NO_DISCLOSURE) && !closest(control, leavesOrSubmits);

/** For controls that do not say by their markup that they only show more. It knows the verbs of links that act, too. */
export function mayAct(control: Element): boolean {
  const label = labelOf(control);
  return ACTION.test(label) || (verbIn(termsOf(label))?.others ?? Infinity) <= 2;
}

function isSafe(control: Element): boolean {
  if (!isPlainButton(control)) return false;
  // "Delete my account" is a topic when it heads a section or names a tab.
  const isTopic = control.closest('h1, h2, h3, h4, h5, h6, dt, [role=tab]') !== null;
  return (isTopic || !ACTION.test(labelOf(control))) && isShown(control) && isInContent(control);
}

/** The outermost element that holds nothing but the control, such as its heading. */
export function headOf(control: Element): Element {
  let head = control;
  while (head.parentElement?.childElementCount === 1 && head.parentElement.matches('h1, h2, h3, h4, h5, h6, dt')) {
    head = head.parentElement;
  }
  return head;
}

/** A disclosure's arrow stands turned to the right, and is animated to turn down. */
function hasTurnedArrow(button: Element): boolean {
  const { transform, transitionProperty } = getComputedStyle(button.querySelector(':scope > svg') ?? button);
  return transitionProperty.includes('transform') && Math.abs(new DOMMatrix(transform).b) === 1;
}

const hasPointer = (element: Element | null): boolean =>
  element !== null && getComputedStyle(element).cursor === 'pointer';
const startsPointer = (element: Element): boolean => hasPointer(element) && !hasPointer(parentOf(element));

function isDisclosure(control: Element): boolean {
  if (control.matches('[role=tab], details > summary')) return false;
  if (control.hasAttribute('aria-expanded')) return true;
  if (!control.matches(CLOSED)) return textOf(control) !== '' && hasTurnedArrow(control);
  // Known by its class alone, it must be a whole clickable heading, not an arrow in one or a section around one.
  return startsPointer(control) && textOf(control) !== '' && !control.querySelector(CLOSED);
}

function saysMore(control: Element): boolean {
  if (control.childElementCount > 3 || control.matches('[aria-expanded], :has(button, a)')) return false;
  const label = labelOf(control);
  if (label.length > LONGEST_MORE_LABEL) return false;
  return (
    MORE.test(label) ||
    (MORE_NAME.test(classAndIdOf(control)) && !/less|fewer/i.test(label) && !ACTION_VERB.test(label))
  );
}

/** The label of a control that would show more, but is not for us to press. */
export function forbiddenMore(): string | undefined {
  const control = findAll('form button:enabled:not([aria-disabled=true], .disabled)').find(
    (button) => leavesOrSubmits(button) && saysMore(button) && isInContent(button) && isShown(button),
  );
  return control && labelOf(control);
}

/** Text that a script has made into a button, which only its cursor shows. */
function bareMoreLabels(): HTMLElement[] {
  return textNodesOf(document)
    .filter(({ data }) => data.length <= LONGEST_MORE_LABEL && MORE.test(data.trim()))
    .map(parentOf)
    .filter((parent) => parent instanceof HTMLElement)
    .filter((label) => startsPointer(label) && !closest(label, (at) => at.matches(`${BUTTON}, summary`)));
}

export function press(control: HTMLElement): void {
  // Some tabs answer to the button going down, not to the click.
  const options = { bubbles: true, cancelable: true, composed: true };
  if (control.matches('[role=tab]')) control.dispatchEvent(new MouseEvent('mousedown', options));
  control.click();
}

/** Closed sections whose content is not in the page yet. */
export function closedSections(root?: Element, isWanted: (control: Element) => boolean = () => true): HTMLElement[] {
  return findAll(`${CLOSED}, ${WITH_ARROW}`, root)
    .filter(isWanted)
    .filter((control) => isDisclosure(control) && !hasContent(panelNamedBy(control)) && isSafe(control));
}

export const isClosed = (control: Element): boolean => control.matches(CLOSED);

/** Closed `<details>`, which a script may fill when they open. */
export const closedDetails = (): HTMLElement[] => findAll('details:not([open])').filter(isInContent);

export const moreButtons = (): HTMLElement[] =>
  [...findAll(BUTTON), ...bareMoreLabels()].filter((control) => saysMore(control) && isSafe(control));

/** The tabs of each list whose panels are not all in the page. */
export function lazyTabLists(): { list: HTMLElement; tabs: HTMLElement[] }[] {
  return findAll('[role=tablist]')
    .map((list) => ({ list, tabs: findAll('[role=tab]', list) }))
    .filter(({ tabs }) => {
      const panels = tabs.map(panelNamedBy);
      return tabs.length > 1 && new Set(panels.filter(hasContent)).size < tabs.length && tabs.every(isSafe);
    });
}
