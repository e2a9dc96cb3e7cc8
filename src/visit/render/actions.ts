import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator, Page } from 'playwright';
import { missedAction } from '../../convert/misses.js';
import type { Warning } from '../../model.js';
import type { Action } from '../../options/steering.js';
import { hasMatch } from './has-match.js';
import type { Stage } from './types.js';

const SELECTOR_PAUSE_MS = 50;

/** Takes the steps in their order. One that finds nothing gives a warning, and the others are still tried. */
export async function performActions(actions: readonly Action[], stage: Stage): Promise<Warning[]> {
  const warnings: Warning[] = [];
  let isExpecting = true;
  for (const action of actions) {
    // What a missing control would have brought is not worth a wait on each page that lacks it.
    const trouble: string | undefined =
      'waitFor' in action ? await waitFor(action.waitFor, isExpecting, stage) : await operate(action, stage.page);
    isExpecting = !trouble;
    if (trouble) warnings.push(missedAction(action, trouble));
    else await stage.settle();
    if (stage.hasTriedToLeave()) warnings.push(missedAction(action, 'was kept from leading to another page'));
  }
  return warnings;
}

async function waitFor(selector: string, isExpecting: boolean, stage: Stage): Promise<string | undefined> {
  // The other half is for the steps that follow, and for the copy.
  const giveUpAt = isExpecting ? stage.timeLeftMs() / 2 : Infinity;
  while (!(await hasMatch(stage.page.mainFrame(), selector, 'action'))) {
    if (stage.timeLeftMs() <= Math.max(giveUpAt, 0)) return 'found nothing';
    await sleep(SELECTOR_PAUSE_MS);
  }
  return undefined;
}

async function operate(action: Exclude<Action, { waitFor: string }>, page: Page): Promise<string | undefined> {
  const selector = 'click' in action ? action.click : action.select;
  if (!(await hasMatch(page.mainFrame(), selector, 'action'))) return 'found nothing';
  const controls = await shownAmong(page.locator(`css=${selector}`));
  if ('click' in action) return void (await controls.evaluateAll(click));
  return (await controls.evaluateAll(select, action.value)) ? undefined : `found no option "${action.value}"`;
}

/** A page often has a hidden copy of a control, for another screen size. A styled control hides the real one. */
async function shownAmong(matches: Locator): Promise<Locator> {
  const shown = matches.filter({ visible: true });
  return (await shown.count()) > 0 ? shown : matches.first();
}

/** Runs in the page. Unlike a pointer, events reach a control under a cookie banner. */
function click(controls: Element[]): void {
  for (const control of controls) {
    const options = { bubbles: true, cancelable: true, composed: true, pointerType: 'mouse', isPrimary: true };
    for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])
      control.dispatchEvent(new PointerEvent(type, options));
  }
}

/** Runs in the page. Says whether any list had an option of that value or label. */
function select(lists: Element[], wanted: string): boolean {
  let hasFound = false;
  for (const list of lists) {
    const options = [...list.querySelectorAll('option')];
    const option = options.find(({ value }) => value === wanted) ?? options.find(({ label }) => label === wanted);
    if (!option) continue;
    hasFound = option.selected = true;
    for (const type of ['input', 'change']) list.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  }
  return hasFound;
}
