import type { Element } from 'domhandler';
import { Role } from './roles.js';
import { addTokens, mix, Seed, TOKEN_SLOTS, tokenOf } from './tokens.js';

/** An element that holds whole blocks. Boxes are numbered in document order, so a parent precedes its children. */
export interface Box {
  readonly tag: string;
  /** -1 for the root. */
  readonly parent: number;
  readonly depth: number;
  /** The roles of the element itself. */
  readonly roles: number;
  /** Its roles and those of its ancestors. */
  readonly context: number;
  /** Words from its tag, class, id and role. */
  readonly tokens: readonly number[];
  /** Equal for boxes that one part of a template made: the same names, under ancestors with the same names. */
  readonly path: number;
  /** Its blocks are those from `start` up to, but not including, `end`. */
  readonly start: number;
  end: number;
}

const FRAME_NAMES = `nav navbar navigation navheader navfooter navpath subnav topnav sidenav topbar masthead menu menubar
  mainmenu submenu sidebar sphinxsidebar breadcrumb breadcrumbs footer pagination pager prev cookie cookies consent
  share sharing social related newsletter subscribe advert advertisement ad ads promo modal skip feedback
  searchbox editsection noprint`;
const COMMENT_NAMES = 'comment comments commentlist disqus respond';

const namedRoles = new Int32Array(TOKEN_SLOTS);
for (const name of FRAME_NAMES.split(/\s+/)) namedRoles[tokenOf(name, Seed.name)] = Role.namedFrame;
for (const name of COMMENT_NAMES.split(' ')) namedRoles[tokenOf(name, Seed.name)] = Role.namedComments;
for (const name of ['title', 'headline']) namedRoles[tokenOf(name, Seed.name)] = Role.namedTitle;

export const holds = (box: Box, block: number): boolean => block >= box.start && block < box.end;

export function boxOf(element: Element, roles: number, parent: number, above: Box | undefined, start: number): Box {
  const { name, attribs } = element;
  const tokens = [tokenOf(name, Seed.tag)];
  addTokens(tokens, attribs.class, Seed.name);
  // Later class names tell items of one list apart (odd, active, a post's tags).
  const path = mix(mix(above?.path ?? 0, tokens[0]!), tokens[1] ?? 0);
  // The id of a section, heading or term repeats its title, which may well be "Cookies" or "Navigation".
  const isTitled = name === 'section' || roles & (Role.heading | Role.item) || attribs.class?.startsWith('sect');
  if (!isTitled) addTokens(tokens, attribs.id, Seed.name);
  addTokens(tokens, attribs.role, Seed.name);
  addTokens(tokens, attribs.itemprop, Seed.name);
  addTokens(tokens, attribs['data-testid'], Seed.name);
  if (above) for (let at = 1; at < tokens.length; at++) roles |= namedRoles[tokens[at]!]!;
  const context = (above?.context ?? 0) | roles;
  return { tag: name, parent, depth: (above?.depth ?? 0) + 1, roles, context, tokens, path, start, end: start };
}
