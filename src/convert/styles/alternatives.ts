import { isTag, type Element } from 'domhandler';
import { holdsPrice } from '../kinds/product/money.js';
import { labelOf } from '../html/markup.js';
import type { ParsedPage } from '../html/parse.js';
import { hides, type Cascade } from './cascade.js';

const NEAR = 40;
/** The product's data shows such a price, and no reader can. */
const OFFER_NAME = /sale|compare|discount|saving|(?<![a-z])(?:old|was|save)(?![a-z])/i;

const figuresIn = (text: string): string[] => text.match(/\p{Nd}+(?:[.,]\p{Nd}+)*/gu) ?? [];
const isSwitch = ({ name, attribs }: Element): boolean =>
  name === 'select' ||
  /^(?:checkbox|radio)$/.test(attribs.type ?? '') ||
  /^(?:switch|radio|tab)$/.test(attribs.role ?? '') ||
  'aria-pressed' in attribs ||
  (name === 'button' && /switch|toggle/i.test(attribs.class ?? ''));

/** Finds the hidden values that a switch puts in the place of shown ones: a yearly price, or a measure in inches. */
export class Alternatives {
  #hasSwitch?: boolean;
  readonly #byClass = new Map<string, boolean>();

  constructor(
    private readonly page: ParsedPage,
    private readonly cascade: Cascade,
  ) {}

  /** A label such as "billed yearly" has no figure, but the class of a value that has. */
  has(element: Element): boolean {
    const names = element.attribs.class;
    if (this.#replacesFigure(element)) return true;
    if (!names || (!this.#byClass.has(names) && this.cascade.revealerOf(element, 'display') !== 'class')) return false;
    if (!this.#byClass.has(names))
      this.#byClass.set(
        names,
        this.page.elements.some((other) => other.attribs.class === names && this.#replacesFigure(other)),
      );
    return this.#byClass.get(names)!;
  }

  #replacesFigure(element: Element): boolean {
    const label = labelOf(element) ?? '';
    const figures = figuresIn(label).filter((figure) => /[^0.,]/.test(figure));
    if (figures.length === 0 || /^(?:s|del)$/.test(element.name) || OFFER_NAME.test(element.attribs.class ?? ''))
      return false;
    const isTwin = (other: Element): boolean => {
      if (other.name !== element.name || hides(this.cascade.styleOf(other), 'display')) return false;
      const text = labelOf(other) ?? '';
      const shown = figuresIn(text);
      return (
        shown.length > 0 && figures.some((figure) => !shown.includes(figure)) && holdsPrice(text) === holdsPrice(label)
      );
    };
    if (!hides(this.cascade.styleOf(element), 'display')) return false;
    if (!element.parent!.children.slice(0, NEAR).filter(isTag).some(isTwin)) return false;
    return (
      this.cascade.revealerOf(element, 'display') !== undefined ||
      (this.#hasSwitch ??= this.page.elements.some(isSwitch))
    );
  }
}
