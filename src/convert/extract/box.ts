import type { Element } from 'domhandler';
import { Term, withoutModifiers } from '../vocabulary.js';
import { Role } from './roles.js';
import { addTokens, mix, Seed, tokenOf } from './tokens.js';

/** An element that holds whole blocks. Boxes are numbered in document order, so a parent precedes its children. */
export interface Box {
  readonly tag: string;
  /** -1 for the root. */
  readonly parent: number;
  readonly depth: number;
  /** From 1 to 6, or `NO_HEADING`. */
  readonly headingLevel: number;
  /** The roles of the element itself. */
  readonly roles: number;
  /** Its roles and those of its ancestors. */
  readonly context: number;
  /** Words from its tag, class, id and role. */
  readonly tokens: readonly number[];
  /** What the vocabulary says of them. */
  readonly terms: number;
  /** Equal for boxes that one part of a template made: the same names, under ancestors with the same names. */
  readonly path: number;
  /** Its blocks are those from `start` up to, but not including, `end`. */
  readonly start: number;
  end: number;
  /** The first box after it and its descendants. */
  next: number;
}

export const NO_HEADING = 7;

function namedRoles(terms: number, roles: number): number {
  return (
    (terms & Term.boilerplate ? Role.namedBoilerplate : 0) |
    (terms & Term.comments ? Role.namedComments : 0) |
    (terms & Term.title ? Role.namedTitle : 0) |
    (terms & Term.contents ? Role.namedContents : 0) |
    // Only the list in a set of tabs holds their labels.
    (terms & Term.tabs && roles & Role.list ? Role.label : 0)
  );
}

export const holds = (box: Box, block: number): boolean => block >= box.start && block < box.end;

export function boxOf(element: Element, roles: number, parent: number, above: Box | undefined, start: number): Box {
  const { name, attribs } = element;
  const tokens = [tokenOf(name, Seed.tag)];
  let terms = addTokens(tokens, attribs.class, Seed.name);
  // Later class names tell items of one list apart (odd, active, a post's tags).
  const path = mix(mix(above?.path ?? 0, tokens[0]!), tokens[1] ?? 0);
  // The id of a section, heading or term repeats its title, which may well be "Cookies" or "Navigation".
  const isTitled = name === 'section' || roles & (Role.heading | Role.item) || attribs.class?.startsWith('sect');
  const id = isTitled ? undefined : attribs.id;
  terms |= addTokens(tokens, id, Seed.name);
  if (above && terms) {
    const names = `${attribs.class ?? ''} ${id ?? ''}`;
    const plain = terms & Term.boilerplate ? withoutModifiers(names) : names;
    roles |= namedRoles(plain === names ? terms : terms & addTokens([], plain, Seed.name), roles);
  }
  terms |= addTokens(tokens, attribs.role, Seed.name);
  terms |= addTokens(tokens, attribs.itemprop, Seed.name);
  terms |= addTokens(tokens, attribs['data-testid'], Seed.name);
  const context = (above?.context ?? 0) | roles;
  const depth = (above?.depth ?? 0) + 1;
  const headingLevel = roles & Role.heading ? Number(name[1]) : NO_HEADING;
  return { tag: name, parent, depth, headingLevel, roles, context, tokens, terms, path, start, end: start, next: 0 };
}
