// Tells the `#/path` links that lead to other views from those that only scroll to or open a part of this one.
import { hasWords } from '../../../convert/text/words.js';
import { withoutFragment } from '../../../url.js';
import { hasRouter } from './listeners.js';
import type { Steps } from './steps.js';
import { findAll, isShown, parentOf, textNodesOf } from './tree.js';

export const routeFindings = {
  /** Links that show nothing new. */
  anchors: [] as string[],
  /** Links that added to the view and took nothing away. The page now shows what they all added. */
  openers: [] as string[],
};

interface RouteLink {
  readonly url: string;
  /** Links that one template made share it. */
  readonly kind: string;
  /** Whether an element of this view is named after the link. */
  readonly hasTarget: boolean;
}

const MAX_VIEW_CHANGES = 3;
const MAX_TRIALS = 60;
/** After this many links of a kind have stayed in the view, those of the rest that have a target are trusted. */
const TRIALS_OF_A_KIND = 3;
const KIND_DEPTH = 3;
const ENDS_SESSION = /\b(log|sign)[_-]?(out|off)\b|\b(delete|remove)\b/i;

const routeOf = (url: string): string => /#!?\/([^?#]*)/.exec(url)?.[1] ?? '';
const partsOf = (name: string): string[] =>
  name
    .replace(/%20/g, ' ')
    .toLowerCase()
    .match(/[\p{L}\p{N}%]+/gu) ?? [];

/** Ids are often a route with a prefix: `operations-pets-list` for `#/pets/list`. */
function targetNames(): Set<string> {
  const names = new Set<string>();
  for (const element of findAll('[id]:not(a[href], li)')) {
    if (!isShown(element) || element.closest('nav')) continue;
    const parts = partsOf(encodeURI((element.getAttribute('id') ?? '').replace(/\p{Cs}/gu, '')));
    parts.forEach((_, start) => names.add(parts.slice(start).join('-')));
  }
  return names;
}

function kindOf(link: Element): string {
  const path: string[] = [];
  for (let at: Element | null = link; at && path.length < KIND_DEPTH; at = parentOf(at)) path.push(at.localName);
  return `${path.join(' ')} ${link.closest('nav, aside, header, footer, main')?.localName}`;
}

let ownRoute: string | undefined;
function routeLinks(): RouteLink[] {
  // Noted before any press, which may write its own deep link into the address.
  ownRoute ??= routeOf(location.href);
  const here = withoutFragment(location.href);
  const links = new Map<string, RouteLink>();
  let names: Set<string> | undefined;
  for (const link of findAll('a[href*="#/"], a[href*="#!/"]') as HTMLAnchorElement[]) {
    const route = routeOf(link.href);
    if (withoutFragment(link.href) !== here || route === '' || route === ownRoute) continue;
    names ??= targetNames();
    const hasTarget = names.has(partsOf(route).join('-')) || link.closest('[aria-expanded=true]') !== null;
    if (!links.has(link.href)) links.set(link.href, { url: link.href, kind: kindOf(link), hasTarget });
  }
  return [...links.values()].sort((a, b) => Number(b.hasTarget) - Number(a.hasTarget));
}

function shownTexts(): Set<string> {
  const shown = textNodesOf(document).filter((node) => hasWords(node.data) && isShown(node));
  return new Set(shown.map((node) => node.data.trim()));
}

function* follow(url: string): Steps<Set<string>> {
  location.replace(url.includes('#') ? url : `${url}#`);
  yield 'settle';
  return shownTexts();
}

let home: string | undefined;

/** Shows the page's own view again, after its links were tried. */
export function* returnHome(): Steps {
  if (home !== undefined && home !== location.href) yield* follow(home);
}

/** Follows the links and watches the text. Its first step leaves a guess, in case the time runs out. */
export function* testRoutes(): Steps {
  const links = routeLinks();
  // Without a router, following a link changes nothing, though the page may read its address when it loads.
  routeFindings.anchors = links.filter((link) => link.hasTarget).map((link) => link.url);
  if (links.length === 0 || !hasRouter()) return;
  yield 'glance';

  home = location.href;
  const stays = new Map<string, number>();
  const routeKinds = new Set<string>();
  const captured = shownTexts();
  const anchors = new Set(routeFindings.anchors);
  let shown = captured;
  let trials = 0;
  for (const { url, kind, hasTarget } of links) {
    if (hasTarget && !routeKinds.has(kind) && (stays.get(kind) ?? 0) >= TRIALS_OF_A_KIND) continue;
    anchors.delete(url);
    if (routeKinds.has(kind) || routeKinds.size === MAX_VIEW_CHANGES) continue;
    if (ENDS_SESSION.test(routeOf(url)) || trials++ >= MAX_TRIALS) continue;
    const after = yield* follow(url);
    if ([...shown].some((text) => !after.has(text))) {
      routeFindings.openers = [];
      routeKinds.add(kind);
      const hasMoreToTry = routeKinds.size < MAX_VIEW_CHANGES && links.some((link) => !routeKinds.has(link.kind));
      if (hasMoreToTry) shown = yield* follow(home);
      continue;
    }
    shown = after;
    if ([...after].every((text) => captured.has(text))) {
      anchors.add(url);
      stays.set(kind, (stays.get(kind) ?? 0) + 1);
    } else if (routeKinds.size === 0) routeFindings.openers.push(url);
  }
  routeFindings.anchors = [...anchors];
}

export const hasRouteLinks = (): boolean => routeLinks().length > 0;
