import { isTag, isText, type AnyNode, type Element } from 'domhandler';
import { isUiControl } from '../html/ui-controls.js';
import { nextOutside } from '../html/walk.js';
import { isUnseen } from './roles.js';

/** A title or name has no more nodes than this; an element that does wraps other things. */
export const MAX_LABEL_NODES = 60;

export const tidy = (text: string | undefined): string | undefined =>
  text?.replace(/[\s\p{Cc}\u200b]+/gu, ' ').trim() || undefined;

/** The text of a title or byline, without its permalink sign, icons and buttons. */
export function nameIn(element: Element): string | undefined {
  let text = '';
  let node: AnyNode | null = element.firstChild;
  for (let count = 0; node; count++) {
    if (count > MAX_LABEL_NODES) return undefined;
    if (isText(node)) text += node.data;
    else if (isTag(node) && node.name === 'br') text += ' ';
    const isShown: boolean =
      isTag(node) && !isUnseen(node) && !isUiControl(node) && node.name !== 'svg' && node.name !== 'button';
    node = (isShown && (node as Element).firstChild) || nextOutside(node, element);
  }
  return tidy(text);
}
