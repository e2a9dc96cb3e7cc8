// Finds the routes that a site's navigation gives no link for until it is pressed.
import { isPlainButton, labelOf, mayAct, press } from './controls.js';
import { keepAddress, keepNewLinks, unfollowed, type Departure } from './found-links.js';
import { isInNavigation, NAVIGATION, classAndIdOf } from './regions.js';
import type { Steps } from './steps.js';
import { closest, findAll, isShown, panelNamedBy, parentOf, textOf } from './tree.js';

const MAX_PRESSES = 2000;
/** One disclosure alone opens a menu, and two buttons switch the theme and the language. */
const MIN_BRANCHES = 2;
const MIN_ROUTE_BUTTONS = 3;
/** So many buttons of a kind that lead nowhere show that the rest are no routes either. */
const MAX_IDLE_PRESSES = 2;
const ROUTE_BUTTON =
  ':is(button, [role=button], [role=link], [role=treeitem]):not([aria-expanded], [role=tab], a[href])';
const SETTING_NAME = /filter|facet|sort|refine/i;
const pressed = new Set<string>();

const itemOf = (control: Element): Element => control.closest('li, [role=treeitem]') ?? parentOf(control) ?? control;
const kindOf = (control: Element): string => `${parentOf(control)?.localName} ${control.localName}`;

/** An app may build its navigation anew at each press, so a control is known by its place and label. */
function keyOf(control: Element): string {
  let key = `${control.id} ${labelOf(control)}`;
  for (let at: Element | null | undefined = itemOf(control); at; at = at.parentElement?.closest('li'))
    key += ` < ${at.firstElementChild?.textContent.trim().slice(0, 60)}`;
  return key;
}

function isSafe(control: Element): boolean {
  if (!isPlainButton(control) || !isInNavigation(control) || !isShown(control)) return false;
  return !closest(
    control,
    (at) => at.matches('form') || (!at.matches('html, body') && SETTING_NAME.test(classAndIdOf(at))),
  );
}

function alike(controls: readonly HTMLElement[], least: number): HTMLElement[] {
  const counts = new Map<string, number>();
  for (const kind of controls.map(kindOf)) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  return controls.filter((control) => counts.get(kindOf(control))! >= least);
}

/** Closed branches of a tree, whose links are not in the page yet. */
function closedBranches(): HTMLElement[] {
  const isEmpty = (branch: Element): boolean =>
    panelNamedBy(branch)?.matches('a[href], :has(a[href], button)') !== true &&
    findAll(':is(ul, ol, [role=group]) a[href]', itemOf(branch)).every((link) => isShown(link));
  return findAll(NAVIGATION).flatMap((region) => {
    const branches = findAll('[aria-expanded]', region);
    const isTree = (branch: HTMLElement): boolean => branch.matches('li *, [role=tree] *');
    return [...new Set([...alike(branches, MIN_BRANCHES), ...branches.filter(isTree)])].filter(
      (branch) => branch.ariaExpanded === 'false' && textOf(itemOf(branch)) !== '' && isEmpty(branch) && isSafe(branch),
    );
  });
}

/** Buttons that stand where a navigation would have its links. */
function routeButtons(): HTMLElement[] {
  return findAll(`:is(${NAVIGATION}):not(aside)`).flatMap((region) => {
    const named = findAll(ROUTE_BUTTON, region).filter((button) => /\p{L}/u.test(button.textContent));
    const buttons = alike(named, MIN_ROUTE_BUTTONS);
    return buttons.length > findAll('a[href]', region).length ? buttons.filter(isSafe) : [];
  });
}

export const hasUnlinkedRoutes = (): boolean => closedBranches().length > 0 || routeButtons().length > 0;

/** Yields each control that `find` gives, once, and looks again when they are used up or have left the page. */
function* eachOnce(find: () => HTMLElement[]): Generator<HTMLElement> {
  for (let hasMore = true; hasMore;) {
    hasMore = false;
    for (const control of find()) {
      if (!control.isConnected || pressed.has(keyOf(control))) continue;
      if (pressed.size === MAX_PRESSES) return;
      pressed.add(keyOf(control));
      hasMore = true;
      yield control;
    }
  }
}

export function* followNavigation(takeDeparture: () => Departure | undefined): Steps {
  const say = (key: unknown, message: string): void =>
    void unfollowed.set(key, { message, partial: false, withheld: true });
  say(NAVIGATION, "The site's navigation could not be opened to its end, so pages may be missing");
  const idlePresses = new Map<string, number>();
  for (const control of eachOnce(() => [...closedBranches(), ...routeButtons()])) {
    const isBranch = control.hasAttribute('aria-expanded');
    const kind = `${kindOf(control)} ${isBranch}`;
    if ((idlePresses.get(kind) ?? 0) >= MAX_IDLE_PRESSES) continue;
    if (mayAct(control)) {
      if (isBranch) say('action', `More links may lie behind "${labelOf(control)}", which is not safe to press`);
      continue;
    }
    const region = closest(control, (at) => at.matches(NAVIGATION));
    const buttons = findAll('button', region).length;
    press(control);
    let hasLed = false;
    // Most answer at once, and waiting for each of hundreds would use up the page's time.
    for (const wait of ['tick', 'glance', 'settle'] as const) {
      yield wait;
      const departure = takeDeparture();
      if (departure && !isBranch) keepAddress(departure.url);
      const root = region?.isConnected ? region : undefined;
      hasLed = keepNewLinks(root) || (isBranch ? findAll('button', root).length > buttons : departure !== undefined);
      if (hasLed) break;
    }
    idlePresses.set(kind, hasLed ? -Infinity : (idlePresses.get(kind) ?? 0) + 1);
  }
  if (pressed.size < MAX_PRESSES) unfollowed.delete(NAVIGATION);
}
