import { isTag, isText, type Element } from 'domhandler';
import type { Block } from '../../extract/block.js';
import { holds, type Box } from '../../extract/box.js';
import type { Selection } from '../../extract/index.js';
import type { MappedLayout } from '../../extract/layout.js';
import { isUnseen, Role, rolesOf } from '../../extract/roles.js';
import type { Range } from '../../extract/totals.js';
import { tidy } from '../../extract/short-text.js';
import { standsApart } from '../../html/markup.js';
import { isUiControl } from '../../html/ui-controls.js';
import { traverse } from '../../html/traverse.js';

const OUT_OF_SIGHT = Role.hidden | Role.dialog;
const NAMING_ATTRIBUTES = ['class', 'id', 'itemprop', 'data-testid', 'data-test'];

/** What a template calls an element. Programmers write these names in English, whatever the page's language. */
export function markupNamesOf({ attribs }: Element): string {
  let names = '';
  for (const key of NAMING_ATTRIBUTES) if (attribs[key]) names += names ? ` ${attribs[key]}` : attribs[key];
  return names;
}

/** A page's lines, as the parts of the product reader ask about them. */
export class Sheet {
  readonly layout: MappedLayout;
  readonly blocks: readonly Block[];

  constructor(readonly selection: Selection) {
    this.layout = selection.layout;
    this.blocks = selection.layout.blocks;
  }

  isShown(at: number): boolean {
    return !(this.blocks[at]!.context & OUT_OF_SIGHT);
  }

  /** The shown blocks in a range, which may reach past the page's ends. */
  shownIn({ start, end }: Range): number[] {
    const shown: number[] = [];
    for (let at = Math.max(start, 0); at < Math.min(end, this.blocks.length); at++)
      if (this.isShown(at)) shown.push(at);
    return shown;
  }

  /** Up to `levels` boxes around a block from the inside out, short of the one that also holds block `stop`. */
  nearBoxes(at: number, stop: number, levels: number): { box: Box; element: Element }[] {
    const { boxes, elements } = this.layout;
    const near: { box: Box; element: Element }[] = [];
    for (let index = this.blocks[at]!.box; index > 0 && near.length < levels; index = boxes[index]!.parent) {
      if (holds(boxes[index]!, stop)) break;
      near.push({ box: boxes[index]!, element: elements[index]! });
    }
    return near;
  }

  /** Visits what a block shows. The visitor may return what to do on leaving an element, or false to skip it. */
  visit(at: number, visitor: Parameters<typeof traverse>[1]): void {
    for (const top of this.layout.runs[at]!)
      traverse(top, (node) => {
        if (this.selection.unwanted.has(node)) return false;
        const isSeen = isTag(node)
          ? !isUnseen(node) && node.name !== 'svg' && !(rolesOf(node) & Role.hidden)
          : isText(node);
        return isSeen && visitor(node);
      });
  }

  /** A block's text, without its controls, and with a space where a style sheet would part two elements. */
  lineAt(at: number): string {
    let text = '';
    this.visit(at, (node) => {
      if (isText(node)) text += node.data;
      else if (isTag(node) && (node.name === 'br' || standsApart(node))) text += ' ';
      return isTag(node) && (isUiControl(node) || node.name === 'button' || node.name === 'select') ? false : undefined;
    });
    return tidy(text) ?? tidy(this.blocks[at]!.text) ?? '';
  }

  elementsIn(at: number): Element[] {
    const found: Element[] = [];
    this.visit(at, (node) => void (isTag(node) && found.push(node)));
    return found;
  }

  /** The names of a block's own elements, and of the nearest boxes around it. */
  namesAt(at: number, stop: number, levels: number): string {
    const boxes = this.nearBoxes(at, stop, levels).map(({ element }) => element);
    return [...this.elementsIn(at), ...boxes].map(markupNamesOf).join(' ');
  }
}
