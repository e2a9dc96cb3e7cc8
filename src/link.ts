/** Why following a link may change something on the site. */
export interface Act {
  readonly why: string;
  /** It is harmless to a visitor who is not signed in. */
  readonly needsSignIn: boolean;
}

/**
 * One line: a page URL and, when the page shows that the link acts, a tab and the act. In this form it crosses
 * threads and machines and is stored, so a replayed link is judged as a fresh one is.
 */
export type Link = string;

export function linkTo(url: string, act: Act | undefined): Link {
  return act ? `${url}\t${JSON.stringify(act)}` : url;
}

export function urlOf(link: Link): string {
  const tab = link.indexOf('\t');
  return tab < 0 ? link : link.slice(0, tab);
}

export function actOf(link: Link): Act | undefined {
  const tab = link.indexOf('\t');
  return tab < 0 ? undefined : (JSON.parse(link.slice(tab)) as Act);
}

/** Of two acts, the one that holds for more crawls. */
export function wider(first: Act | undefined, second: Act | undefined): Act | undefined {
  return !first || (first.needsSignIn && second?.needsSignIn === false) ? second : first;
}

/** The links of two copies of a page, each once. One that acts in either copy acts. */
export function mergeLinks(first: readonly Link[], second: readonly Link[]): Link[] {
  const acts = new Map<string, Act | undefined>();
  for (const link of [...first, ...second]) acts.set(urlOf(link), wider(acts.get(urlOf(link)), actOf(link)));
  return [...acts].map(([url, act]) => linkTo(url, act));
}
