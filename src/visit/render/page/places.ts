import type { Tree } from './tree.js';

export interface Places {
  isInContent: (control: Element) => boolean;
  /** An element's classes and id. */
  namesOf: (element: Element) => string;
}

type Region = 'page' | 'main' | 'furniture' | 'consent' | 'outside';

/** Tells the page's content from its menus, dialogs and consent banners, in which nothing is pressed. */
export function createPlaces(tree: Tree): Places {
  const OUTSIDE_CONTENT =
    'nav, aside, dialog, [role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=search], [role=dialog], [role=alertdialog], [role=menu], [role=menubar], [role=toolbar]';
  const CONSENT_NAME = /consent|gdpr|onetrust|cookie[_-]?(banner|bar|notice|law|popup|modal|bot)/i;
  const MENU_NAME = /(^|[\s_-])(sidebar|navbar|menu|dropdown|toc)($|[\s_-])/i;
  const places = new WeakMap<Element, Region>();

  const namesOf = (element: Element): string => `${element.getAttribute('class') ?? ''} ${element.id}`;

  /** What an element and its ancestors make of a control inside it. */
  function placeWithin(at: Element, above: Region): Region {
    if (above === 'outside' || at.matches(OUTSIDE_CONTENT)) return 'outside';
    if (CONSENT_NAME.test(namesOf(at))) return 'consent';
    // An article's own header is content, and a wrapper around it may be named after the sidebar beside it.
    if (at.matches('main, article, [role=main]')) return 'main';
    if (above !== 'page') return above;
    const isWrapper = (): boolean => at.clientWidth > innerWidth / 2 && at.clientHeight > innerHeight / 2;
    return at.matches('header, footer') || (MENU_NAME.test(namesOf(at)) && !isWrapper()) ? 'furniture' : 'page';
  }

  /** Thousands of controls share their ancestors, so each is judged once. */
  function isInContent(control: Element): boolean {
    const unknown: Element[] = [];
    let at: Element | null = control;
    for (; at && at !== document.body && !places.has(at); at = tree.parentOf(at)) unknown.push(at);
    let place = (at && places.get(at)) ?? 'page';
    for (const below of unknown.reverse()) {
      place = placeWithin(below, place);
      places.set(below, place);
    }
    return place === 'page' || place === 'main';
  }

  return { isInContent, namesOf };
}
