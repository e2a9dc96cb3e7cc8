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
  searchbox editsection noprint navbox catlinks printfooter`;
const NAMES: readonly (readonly [role: number, names: string])[] = [
  [Role.namedFrame, FRAME_NAMES],
  [Role.namedComments | Role.namedFrame, 'comments commentlist disqus respond'],
  // One comment is no sign of a frame: API generators give that name to descriptions.
  [Role.namedComments, 'comment'],
  [Role.namedTitle, 'title headline'],
  [Role.namedContents, 'toc'],
  [Role.label, 'tabs'],
];

/** `has-sidebar` is no sidebar, `anchorWithStickyNavbar` no navbar, and `card-footer` is not the page's. */
const MODIFIER = /\b(?:has|with|no|card)[-_]+(?:sidebar|footer|nav|menu|ad)\w*|with[a-z]*(?:navbar|sidebar)/g;

const namesBySlot = new Array<{ name: string; role: number } | undefined>(TOKEN_SLOTS).fill(undefined);
for (const [role, names] of NAMES)
  for (const name of names.split(/\s+/)) namesBySlot[tokenOf(name, Seed.name)] = { name, role };

function namedRoles({ attribs }: Element, roles: number, tokens: readonly number[]): number {
  let named = 0;
  for (const token of tokens) {
    const known = namesBySlot[token];
    // Other words share the slot.
    if (known && `${attribs.class} ${attribs.id}`.toLowerCase().replace(MODIFIER, '').includes(known.name))
      named |= known.role;
  }
  // Only the list in a set of tabs holds their labels.
  return roles & Role.list ? named : named & ~Role.label;
}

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
  if (above) roles |= namedRoles(element, roles, tokens);
  const context = (above?.context ?? 0) | roles;
  return { tag: name, parent, depth: (above?.depth ?? 0) + 1, roles, context, tokens, path, start, end: start };
}
