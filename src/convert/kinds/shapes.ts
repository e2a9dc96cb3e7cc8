// A page has thousands of parts, so what they have in common is kept as a hash.
import type { Element } from 'domhandler';
import { mix } from '../extract/tokens.js';
import { codeAt } from '../text/code-at.js';

export const SPACE = 32;
/** Seeds that keep one word apart in its uses. */
export const Use = { shape: 1, class: 2, id: 3, property: 4, place: 5, tag: 6 } as const;

const isDigit = (code: number): boolean => code >= 48 && code <= 57;

/** Adds the text up to its first digit. */
export function mixStem(hash: number, text: string): number {
  for (let at = 0; at < text.length && !isDigit(codeAt(text, at)); at++) hash = mix(hash, codeAt(text, at));
  return hash;
}

export function mixText(hash: number, text: string): number {
  for (let at = 0; at < text.length; at++) hash = mix(hash, codeAt(text, at));
  return mix(hash, SPACE);
}

/** Its tag, and its first class without numbers. Later class names tell odd from even, or new from old. */
export function shapeOf({ name, attribs: { class: classes = '' } }: Element): number {
  let hash = mixText(Use.shape, name);
  let at = 0;
  while (at < classes.length && codeAt(classes, at) <= SPACE) at++;
  for (; at < classes.length && codeAt(classes, at) > SPACE; at++)
    if (!isDigit(codeAt(classes, at))) hash = mix(hash, codeAt(classes, at));
  return hash;
}
