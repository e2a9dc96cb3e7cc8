import { keyOf, valueOf } from './url-shape.js';

/** What well-known wikis, forums and shops call another view of a page. */
const VIEW_NAME =
  /^(rev|revs|revisions?|oldid|diff|hist|history|changes|blame|annotate|edit|raw|source|print|printable|replytocom|reply|quote|share|sort|sortby|orderby|backlinks?)$/i;
const ACTION_KEY = /^(action|act|do|mode|view|op|cmd|task|format|output|tmpl|a)$/i;
const EDITION_KEY = /^(lang|language|locale|hl|lng|version|ver|branch|release|edition)$/i;
/** Only in a path: in a query, `sort=latest` and `diff=next` are far more common. */
const EDITION_NAME = /^(latest|stable|current|next|dev|main|master)$/i;

/** These are priors only: the tests also run with this set, to show that content decides without them. */
const isOff = (): boolean => process.env.SITEMILL_NO_CONVENTIONS === '1';

/** @param added the parameters or path segments that a URL has beyond its base. */
export function namesView(added: readonly string[]): string | undefined {
  if (isOff()) return undefined;
  return added.find((part) => VIEW_NAME.test(ACTION_KEY.test(keyOf(part)) ? valueOf(part) : keyOf(part)));
}

export function namesEdition(added: readonly string[]): boolean {
  return !isOff() && added.some((part) => EDITION_KEY.test(keyOf(part)) || EDITION_NAME.test(part));
}
