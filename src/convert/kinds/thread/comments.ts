import { Role } from '../../extract/roles.js';
import { textOf } from '../../html/walk.js';
import { create } from '../../markdown/repairs/edit.js';
import { oneLine } from '../../text/spaces.js';
import { countOf, isMost, mostOf, sumOf } from '../lists.js';
import { contains, type Part } from '../parts.js';
import type { Reading } from '../reading.js';
import { hasNamedAuthor, type Post } from './attribution.js';
import { postFamilies } from './posts.js';
import { merged, titlesOf } from './completion.js';
import { keptBetween, leadsAway, MAX_PREAMBLE_SIZE, MIN_TEXT_SIZE, namesComments, type Survey } from './survey.js';
import { writePosts } from './write.js';

/** The posts in a box that is named for comments or, where no box holds them together, in it and its like siblings. */
function commentsIn(section: Part, { all, marksIn }: Survey): Post[] {
  const parent = section.parent!;
  const isOneOfMany = parent.children.some(
    (other) => other.at > section.at && other.shape === section.shape && namesComments(other),
  );
  const scope = isOneOfMany ? parent : section;
  const marks = marksIn(scope);
  let families = postFamilies(all, scope, marks, 2);
  if (families.length === 0)
    families = postFamilies(all, section, marks, 1)
      .filter(([post]) => hasNamedAuthor(post!))
      .slice(0, 1);
  const posts = families.length > 0 ? merged(families, all).filter(({ body }) => body.at >= section.at) : [];
  const areTeasers =
    isMost(countOf([...titlesOf(posts, all).values()], leadsAway), posts) && !/review/i.test(section.names);
  // Opening hours have times of day, and a bold word before them.
  const isSigned = (post: Post): boolean => hasNamedAuthor(post) || !/^\d\d?\D\d\d$/.test(post.date?.text ?? '');
  return areTeasers || !mostOf(posts, isSigned) ? [] : posts;
}

/** Old themes set the headings of the comments and of their form beside the list. */
const headingsBeside = ({ parent }: Part): Part[] =>
  parent!.children.filter((part) => part.roles & Role.heading && (part.isTrimming || namesComments(part)));

/** Posts that answer a text. They go with the section that holds them, and so with its heading and its form. */
export function readComments(survey: Survey): Reading | undefined {
  const { all, evidence } = survey;
  const top = all.find(({ element, isCut }) => element.name === 'h1' && !isCut)?.at ?? 0;
  const posts: Post[] = [];
  const drops: Part[] = [];
  for (let at = top + 1; at < all.length; at++) {
    const section = all[at]!;
    if (section.prose === 0 || section.context & Role.code || !namesComments(section)) continue;
    // A wrapper of the article may be named for having comments.
    if (keptBetween(all, top, at) < MIN_TEXT_SIZE && section.kept > 0 && !section.names.match(/comments?(?:\s|$)/))
      continue;
    const found = /recent|latest/i.test(section.names) ? [] : commentsIn(section, survey);
    const records = found.flatMap(({ record }) => record);
    const isWhole = section.kept - sumOf(records, ({ kept }) => kept) < 2 * MAX_PREAMBLE_SIZE;
    if (!isWhole && found.length < 2) continue;
    at = Math.max(section.end, found.at(-1)?.body.end ?? 0) - 1;
    posts.push(...found);
    if (found.length > 0) drops.push(...records, ...(isWhole ? [section, ...headingsBeside(section)] : []));
  }
  if (posts.length === 0 || (all[0]!.kept > 0 && keptBetween(all, 0, posts[0]!.body.at) === 0)) return undefined;
  const isHeading = (part: Part): boolean =>
    !!(part.roles & Role.heading) && part.size > 0 && drops.some((drop) => contains(drop, part));
  const heading = all.slice(top, posts[0]!.record[0]!.at).find(isHeading);
  const written = evidence.rules.comments ? writePosts(posts, titlesOf(posts, all), survey).slice(1) : undefined;
  return {
    comments: posts.length,
    drops: drops.map(({ element }) => element),
    appended:
      written && create('div', [create('h2', [heading ? oneLine(textOf(heading.element)) : 'Comments']), ...written]),
  };
}
