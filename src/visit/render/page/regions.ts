// Tells the page's content and its navigation from its menus, dialogs and consent banners, in which nothing is pressed.
import { closest, parentOf } from './tree.js';

type Region = 'page' | 'main' | 'boilerplate' | 'consent' | 'outside';

const OUTSIDE_CONTENT =
  'nav, aside, dialog, [role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=search], [role=dialog], [role=alertdialog], [role=menu], [role=menubar], [role=toolbar]';
export const NAVIGATION = 'nav, aside, [role=navigation], [role=tree]';
const MENU_OR_DIALOG =
  'body > header, dialog, [role=banner], [role=search], [role=dialog], [role=alertdialog], [role=menu], [role=menubar], [role=toolbar]';
const CONSENT_NAME = /consent|gdpr|onetrust|cookie[_-]?(banner|bar|notice|law|popup|modal|bot)/i;
const MENU_NAME = /(^|[\s_-])(sidebar|navbar|menu|dropdown|toc)($|[\s_-])/i;
const regions = new WeakMap<Element, Region>();

/** An element's classes and id. */
export const classAndIdOf = (element: Element): string => `${element.getAttribute('class') ?? ''} ${element.id}`;

/** What an element and its ancestors make of a control inside it. */
function regionWithin(at: Element, above: Region): Region {
  if (above === 'outside' || at.matches(OUTSIDE_CONTENT)) return 'outside';
  if (CONSENT_NAME.test(classAndIdOf(at))) return 'consent';
  // An article's own header is content, and a wrapper around it may be named after the sidebar beside it.
  if (at.matches('main, article, [role=main]')) return 'main';
  if (above !== 'page') return above;
  const isWrapper = (): boolean => at.clientWidth > innerWidth / 2 && at.clientHeight > innerHeight / 2;
  return at.matches('header, footer') || (MENU_NAME.test(classAndIdOf(at)) && !isWrapper()) ? 'boilerplate' : 'page';
}

/** Thousands of controls share their ancestors, so each is judged once. */
export function isInContent(control: Element): boolean {
  const unknown: Element[] = [];
  let at: Element | null = control;
  for (; at && at !== document.body && !regions.has(at); at = parentOf(at)) unknown.push(at);
  let region = (at && regions.get(at)) ?? 'page';
  for (const below of unknown.reverse()) {
    region = regionWithin(below, region);
    regions.set(below, region);
  }
  return region === 'page' || region === 'main';
}

export function isInNavigation(control: Element): boolean {
  const isBarred = (at: Element): boolean =>
    at.matches(MENU_OR_DIALOG) || (!at.matches('html, body') && CONSENT_NAME.test(classAndIdOf(at)));
  return closest(control, (at) => at.matches(NAVIGATION)) !== undefined && !closest(control, isBarred);
}
