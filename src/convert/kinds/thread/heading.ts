// Finds a thread's subject among the forum's name, its sections and its tags, which the page's title also has.
import { nameIn } from '../../extract/short-text.js';
import { AROUND_CONTENT, Role } from '../../extract/roles.js';
import { bestOf } from '../lists.js';
import type { Part } from '../parts.js';

const SEPARATOR_BEFORE = /(?:^|[-|:/·•›»–—｜_\]] ?)$/;
const SEPARATOR_AFTER = /^(?:$| ?[-|/·•›»–—｜_(]| :)/;
const TAIL_LENGTH = 12;

const titleIn = ({ element }: Part): string => nameIn(element) ?? '';

/** How well a text does as the part of the title that names the page. Zero if it is no part of it. */
function fitOf(text: string, title: string): number {
  const at = text ? title.indexOf(text) : -1;
  const isPart =
    at >= 0 && SEPARATOR_BEFORE.test(title.slice(0, at)) && SEPARATOR_AFTER.test(title.slice(at + text.length));
  return isPart ? text.length * (at === 0 ? 4 : 1) : 0;
}

/** The heading over the posts: the one that the page's title repeats, or else the last H1. */
export function headingOf(all: readonly Part[], before: number, title = ''): Part | undefined {
  const headings = all.slice(0, before).filter(({ roles, size }) => roles & Role.heading && size > 0);
  const isMain = ({ element }: Part): boolean => element.name === 'h1';
  const scoreOf = (part: Part): number => {
    const text = titleIn(part);
    return fitOf(title && text.includes(title) ? title : text, title) * (isMain(part) ? 2 : 1);
  };
  const best = bestOf(headings, scoreOf);
  if (best && scoreOf(best) > 0) return best;
  return headings.findLast(
    (part) => isMain(part) && !part.isCut && !(part.context & (Role.namedBoilerplate | AROUND_CONTENT)),
  );
}

/** Old forums show the subject in a cell or a breadcrumb, and keep the heading for their own name. */
export function subjectOf(all: readonly Part[], before: number, heading: Part | undefined, title = ''): string {
  const shown = heading ? titleIn(heading) : '';
  if (title && shown.includes(title)) return title;
  // A heading may begin with labels, which the title sets off in another way.
  if (shown.length > TAIL_LENGTH && fitOf(shown, title) === 0 && title.includes(shown.slice(-TAIL_LENGTH)))
    return shown;
  const texts = all
    .slice(0, before)
    .filter(({ size, children }) => size > 0 && size < title.length && children.length <= 1)
    .map(titleIn);
  const best = bestOf(
    [shown, ...texts],
    (text) => fitOf(text, title) * (text === shown ? 2 : 1) * (text === title ? 0.5 : 1),
  )!;
  return fitOf(best, title) > 0 ? best : shown || title;
}
