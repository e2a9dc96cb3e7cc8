// Tells which parts one line of a template made.
import { mix } from '../extract/tokens.js';
import { codeAt } from '../text/code-at.js';
import type { Part } from './parts.js';
import { mixStem, mixText, SPACE, Use } from './shapes.js';

const MAX_CLASSES = 4;

/** Its shape, with its id but for the number. */
export const shapeAndIdOf = ({ shape, element }: Part): number => mixStem(shape, element.attribs.id ?? '');

/** Its shape and its parent's. */
export const shapeAround = ({ shape, parent }: Part): number => mix(mix(Use.place, parent?.shape ?? 0), shape);

function join(families: Map<number, Part[]>, key: number, part: Part): void {
  const family = families.get(key);
  if (!family) families.set(key, [part]);
  else if (family[family.length - 1] !== part) family.push(part);
}

function joinByClasses(families: Map<number, Part[]>, part: Part): void {
  const { name, attribs } = part.element;
  const classes = attribs.class ?? '';
  for (let at = 0, count = 0; at < classes.length && count < MAX_CLASSES; at++) {
    if (codeAt(classes, at) <= SPACE) continue;
    let key = mixText(Use.class, name);
    while (at < classes.length && codeAt(classes, at) > SPACE) key = mix(key, codeAt(classes, at++));
    join(families, key, part);
    count++;
  }
}

/**
 * Groups parts by each thing that they have in common: a class, an id but for its number, a place in the template.
 * Each group has at least `least` members.
 */
export function familiesOf(parts: readonly Part[], least: number): Part[][] {
  const families = new Map<number, Part[]>();
  for (const part of parts) {
    const { element, parent } = part;
    const { id, itemprop } = element.attribs;
    const { name } = element;
    joinByClasses(families, part);
    if (id && /\d/.test(id)) join(families, mixStem(mixText(Use.id, name), id), part);
    if (itemprop) join(families, mixText(Use.property, itemprop), part);
    const column = name === 'td' ? parent!.children.indexOf(part) : 0;
    join(families, mix(mix(mix(parent ? shapeAround(parent) : 0, SPACE), part.shape), column), part);
    if (name === 'li' || name === 'article' || name === 'pre') join(families, mixText(Use.tag, name), part);
  }
  const distinct = new Map<string, Part[]>();
  for (const family of families.values())
    if (family.length >= least) distinct.set(`${family.length} ${family[0]!.at} ${family.at(-1)!.at}`, family);
  return [...distinct.values()];
}
