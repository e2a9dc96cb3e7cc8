import { isTag, isText, type AnyNode, type Element } from 'domhandler';
import { BLOCK_TAGS, findNear, labelOf, parentOf, tagSet, UNSEEN_TAGS } from '../html/markup.js';
import { holdsPrice } from '../kinds/product/money.js';
import { oneLine } from '../text/spaces.js';
import { wordsOf } from '../text/words.js';
import { hides, type Cascade } from './cascade.js';

const NEAR = 40;
const MAX_LABEL_WORDS = 12;
const BREAKS = tagSet('br hr');
/** What a button beside these does is to send or copy them. */
const OPERANDS = tagSet('input select textarea pre');
const CONTROL_NAME = /btn|button|toggle|trigger|reveal|(?<![a-z])show/i;
const ACTION_NAME = /copy|clipboard|cart|basket|buy|share|like|wish|vote|save|subscribe|submit|send/i;
/** Said of a control while what it opens is closed. */
const CLOSED_NAME = /(?:^|\s)(?:folded|collapsed)(?:\s|$)/;
/** Greek asks with a semicolon. */
const QUESTION = /(?:[?？؟፧]|\p{Script=Greek}[;\u037e])\W{0,3}$/u;

const isSubheading = ({ name }: Element): boolean => /^h[2-6]$/.test(name);
const isLike = (one: Element | undefined, other: Element): boolean =>
  one?.name === other.name && one.attribs.class === other.attribs.class;

export function siblingOf(node: AnyNode, side: 'prev' | 'next'): Element | undefined {
  let at = node[side];
  while (at && (!isTag(at) || UNSEEN_TAGS.has(at.name) || BREAKS.has(at.name))) at = at[side];
  return at ?? undefined;
}

/** The text or the small element that stands next to it. */
function textBeside(element: Element, side: 'prev' | 'next'): string {
  let node = element[side];
  while (node && !isTag(node) && !(isText(node) && node.data.trim())) node = node[side];
  return !node ? '' : isText(node) ? node.data.trim() : UNSEEN_TAGS.has(node.name) ? '' : (labelOf(node) ?? '-');
}

/** Whether a click on it does something other than to open a text, which a hidden message then confirms. */
function isAction(control: Element): boolean {
  const { class: names, id, onclick, type } = control.attribs;
  if (ACTION_NAME.test(`${names} ${id} ${onclick} ${labelOf(control)}`)) return true;
  const parent = parentOf(control)!;
  const isOperand = (other: Element): boolean => other !== control && OPERANDS.has(other.name);
  if (findNear(parent, NEAR, isOperand) || holdsPrice(oneLine(labelOf(parent) ?? ''))) return true;
  for (let at: Element | undefined = parent; at; at = parentOf(at))
    if (at.name === 'form') return control.name === 'button' && type !== 'button';
  return false;
}

/** Tells by what stands around a hidden element whether it is folded away, for a reader to open. */
export class Folds {
  constructor(private readonly cascade: Cascade) {}

  /** A question before its answer, or "Read more" after the rest of a text. */
  hasOpener(element: Element, isPassage: boolean): boolean {
    const before = siblingOf(element, 'prev');
    if (!isPassage && !BLOCK_TAGS.has(element.name) && !/\d\d/.test(labelOf(element) ?? ''))
      return this.followsToggle(element) || this.#endsLine(element);
    if (QUESTION.test(textBeside(element, 'prev')) || (before && QUESTION.test(labelOf(before) ?? ''))) return true;
    const wrapper = parentOf(element)!;
    const isWrapped = !textBeside(element, 'prev') && !textBeside(element, 'next') && !before;
    if (isWrapped && this.followsToggle(wrapper)) return true;
    const after = isPassage ? (siblingOf(element, 'next') ?? siblingOf(parentOf(element)!, 'next')) : undefined;
    return !!(this.#controlIn(before) ?? this.#controlIn(after)) || this.#endsLine(element);
  }

  /** Whether it follows a control that has nothing else to do. */
  followsToggle(element: Element): boolean {
    const control = this.#controlIn(siblingOf(element, 'prev'));
    return !!control && !isAction(control);
  }

  /** A passage needs only a heading or a label above it. Fewer words must be all that a heading has under it. */
  followsLabel(element: Element, isPassage: boolean): boolean {
    const before = siblingOf(element, 'prev');
    const label = before && labelOf(before);
    if (!label) return false;
    if (isSubheading(before) || findNear(before, NEAR, isSubheading)) {
      const after = siblingOf(element, 'next');
      return isPassage || (!!after && isSubheading(after)) || !textBeside(element, 'next');
    }
    const isLine = BLOCK_TAGS.has(before.name) && before.name !== 'h1' && !this.#isHidden(before);
    const isName = wordsOf(label).length <= MAX_LABEL_WORDS && !/[.。!！]$/.test(label) && !holdsPrice(oneLine(label));
    return isPassage && isLine && isName;
  }

  /** The rest of a text that was cut short. */
  continuesText(element: Element): boolean {
    return /(?:…|\.\.\.)[\])]?$/.test(textBeside(element, 'prev').slice(-4));
  }

  /** One of a row of slides, steps or items, of which a script shows more. */
  hasShownPeer(element: Element): boolean {
    if (!BLOCK_TAGS.has(element.name)) return false;
    const classes = element.attribs.class?.split(/\s+/) ?? [];
    const isPeer = (other: AnyNode): other is Element =>
      isTag(other) &&
      other.name === element.name &&
      (/^(?:li|tr)$/.test(other.name) ||
        !!other.attribs.class?.split(/\s+/).some((name) => name && classes.includes(name)));
    const peers = element.parent!.children.slice(0, NEAR).filter(isPeer);
    return peers.some((peer) => !this.#isHidden(peer));
  }

  /** The second half of a pair, in a row of such pairs, is an accordion's. */
  foldsLikeNeighbour(element: Element): boolean {
    const pair = parentOf(element)!;
    const isPair = (other: Element | undefined): boolean => {
      const parts = other?.children.slice(0, NEAR).filter(isTag) ?? [];
      return other?.name === pair.name && parts.length === 2 && isLike(parts[1], element);
    };
    return (
      BLOCK_TAGS.has(element.name) &&
      isPair(pair) &&
      (isPair(siblingOf(pair, 'prev')) || isPair(siblingOf(pair, 'next')))
    );
  }

  /** Shown labels and hidden texts that take turns are an accordion too. */
  alternates(element: Element): boolean {
    const label = siblingOf(element, 'prev');
    if (!label || !labelOf(label) || this.#isHidden(label)) return false;
    const [earlier, later] = [siblingOf(label, 'prev'), siblingOf(element, 'next')];
    return (
      (isLike(earlier, element) && isLike(siblingOf(earlier!, 'prev'), label)) ||
      (isLike(later, label) && isLike(siblingOf(later!, 'next'), element))
    );
  }

  /** As in "2 + 2 =" or "Solution:", with nothing else to complete the line. */
  #endsLine(element: Element): boolean {
    const after = siblingOf(element, 'next');
    const isLast = !textBeside(element, 'next') || !!this.#controlIn(after);
    return isLast && /[?？؟:：=]$/.test(textBeside(element, 'prev'));
  }

  #controlIn(element: Element | undefined): Element | undefined {
    const isControl = (other: Element): boolean => {
      const { href, role, type, onclick, tabindex, class: names = '', 'aria-expanded': expanded } = other.attribs;
      if (onclick || expanded || CLOSED_NAME.test(names)) return true;
      if (href !== undefined) return /^(?:#?$|#!|javascript:)/i.test(href);
      if (other.name === 'button' || other.name === 'input')
        return other.name === 'input' ? type === 'button' : type !== 'submit';
      const isNamed = CONTROL_NAME.test(names) && !other.children.some(isTag);
      return role === 'button' || tabindex === '0' || isNamed || this.cascade.styleOf(other).cursor === 'pointer';
    };
    return element && (isControl(element) ? element : findNear(element, 4, isControl));
  }

  #isHidden(element: Element): boolean {
    return hides(this.cascade.styleOf(element), 'display');
  }
}
