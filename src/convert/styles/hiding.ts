import { isTag, isText, type AnyNode, type Element } from 'domhandler';
import {
  BLOCK_TAGS,
  findNear,
  HEADING_TAGS,
  labelOf,
  parentOf,
  tagSet,
  shownTextOf,
  UNSEEN_TAGS,
} from '../html/markup.js';
import type { ParsedPage } from '../html/parse.js';
import { textOf } from '../html/walk.js';
import { isPanelName } from '../html/panel-names.js';
import { wordsOf } from '../text/words.js';
import { hides, type Cascade } from './cascade.js';
import type { Style } from './rule.js';

/** `unshown` text may yet turn up in the browser, and is then content. The others are not, even there. */
export type Hiding = 'unshown' | 'notice' | 'clipped';

/** In words. */
const SIZE = { passage: 6, label: 12, section: 40, notice: 200 };
const NEAR = 40;
const WIDGET_DEPTH = 2;
/** Says that something has happened or is the case, and is hidden for as long as it is not. */
const NOTICE_NAME =
  /error|invalid|fail(?:ed|ure)|success|template|spinner|loader|no-?(?:results?|preview)|empty|toast|badge|ribbon|sold-?_?out|out-?_?of-?_?stock|unavailable|copied/i;
const SKELETON_NAME = /skeleton|preparing/i;
const FORMULA_NAME = /math|katex|mjx/i;
const NAMING_ATTRIBUTE = /^(?:aria-controls|for|onclick|data-.*(?:target|tab|toggle|panel|href|show|open).*)$/;
const SET_PIECES = tagSet('pre table');
const PICTURES = tagSet('svg img i');
const STANDS_ALONE = tagSet('td th li dd dt a button summary label');

const namesOf = ({ attribs }: Element): string => `${attribs.class ?? ''} ${attribs.id ?? ''}`;

const isSetPiece = (element: Element): boolean => SET_PIECES.has(element.name) && labelOf(element) !== '';
const isSubheading = ({ name }: Element): boolean => /^h[2-6]$/.test(name);

function siblingOf(node: AnyNode, side: 'prev' | 'next'): Element | undefined {
  let at = node[side];
  while (at && (!isTag(at) || UNSEEN_TAGS.has(at.name))) at = at[side];
  return at ?? undefined;
}

/** The rest of a text that was cut short. */
function continuesText({ prev }: Element): boolean {
  const before = prev && isText(prev) && !prev.data.trim() ? prev.prev : prev;
  const text = before && (isText(before) ? before.data : isTag(before) ? labelOf(before) : '');
  return /(?:…|\.\.\.)[\])]?$/.test(text?.trimEnd().slice(-4) ?? '');
}

/** Tells what a page's sheets hide for good from what a reader can open. In doubt, the text stays. */
export class HidingJudge {
  #words?: number;
  #hasHandlers?: boolean;
  #named?: ReadonlySet<string>;
  readonly #scripts: readonly Element[];

  constructor(
    private readonly page: ParsedPage,
    private readonly cascade: Cascade,
  ) {
    this.#scripts = page.all('script').filter(({ attribs }) => /^$|script|module/i.test(attribs.type ?? ''));
  }

  /** For an element that has `display: none` or `visibility: hidden`. Undefined when it stays. */
  judgeHidden(element: Element, style: Style): Hiding | undefined {
    const { name, attribs } = element;
    const property = hides(style, 'display') ? 'display' : 'visibility';
    const revealer = this.cascade.revealerOf(element, property);
    if (revealer === 'screen' || this.#isPanel(element) || isFormula(element)) return undefined;
    if (name === 'main' || findNear(element, NEAR, (inner) => inner.name === 'main')) return undefined;
    const words = wordsOf(shownTextOf(element)).length;
    const isNotice = NOTICE_NAME.test(namesOf(element)) || attribs.role === 'alert' || attribs.role === 'status';
    const holdsSetPiece = isSetPiece(element) || !!findNear(element, NEAR, isSetPiece);
    if (SKELETON_NAME.test(namesOf(element)) && words < SIZE.notice) return 'notice';
    // A section may be about errors, successes or templates.
    const isSection =
      siblingOf(element, 'prev')?.attribs['aria-expanded'] !== undefined ||
      (holdsSetPiece && revealer === 'state') ||
      (words >= SIZE.section && this.#hasOpener(element, false));
    if (isNotice && words < SIZE.notice && !isSection) return 'notice';
    // Pictures are hidden until they load, or for another theme.
    if (revealer === 'state' || words === 0 || this.#standsInWidget(element)) return undefined;
    const isPassage = words >= SIZE.passage;
    if (this.#hasOpener(element, isPassage)) return undefined;
    if (
      property === 'visibility' &&
      findNear(element, NEAR, (inner) => this.cascade.styleOf(inner).visibility === 'visible')
    )
      return undefined;
    if (
      this.#scripts.length === 0 &&
      !(this.#hasHandlers ??= this.page.elements.some(({ attribs }) => attribs.onclick))
    )
      return 'unshown';
    if (isPassage && (continuesText(element) || this.#alternates(element))) return undefined;
    if (words * 2 > (this.#words ??= wordsOf(shownTextOf(this.page.body)).length) || this.#foldsLikeNeighbour(element))
      return undefined;
    // What keeps its room waits to be faded in.
    if (property === 'visibility' || words >= SIZE.section || holdsSetPiece || this.#hasShownPeer(element))
      return undefined;
    const before = siblingOf(element, 'prev');
    const isUnderHeading =
      !!before && labelOf(before) !== undefined && (isSubheading(before) || !!findNear(before, NEAR, isSubheading));
    return isPassage && (revealer === 'class' || isUnderHeading || this.#isNamedInScript(element))
      ? undefined
      : 'unshown';
  }

  /** For an element that only screen readers get. It stays where it says what a picture or a layout shows. */
  judgeClipped(element: Element): Hiding | undefined {
    const [parent, label] = [parentOf(element), labelOf(element)];
    if (!parent || !label || /\d/.test(label) || wordsOf(label).length > SIZE.label) return undefined;
    if (HEADING_TAGS.has(element.name) || /^(?:caption|thead|tr|th|td|dt)$/.test(element.name)) return undefined;
    if (isFormula(element) || this.#isPanel(element) || this.cascade.revealerOf(element, 'clip') === 'screen')
      return undefined;
    const neighbours = [siblingOf(element, 'prev'), siblingOf(element, 'next')];
    if (
      neighbours.some((other) => other && PICTURES.has(other.name) && parent.name !== 'a' && parent.name !== 'button')
    )
      return undefined;
    for (let at: Element | undefined = parent; at && labelOf(at) === label; at = parentOf(at))
      if (STANDS_ALONE.has(at.name) || HEADING_TAGS.has(at.name)) return undefined;
    return 'clipped';
  }

  #isPanel(element: Element): boolean {
    const { role, id } = element.attribs;
    if (role === 'tabpanel' || isPanelName(element.name, element.attribs.class, id)) return true;
    return !!id && (this.#named ??= namedIds(this.page)).has(id);
  }

  #standsInWidget(element: Element): boolean {
    let at = BLOCK_TAGS.has(element.name) || element.name.includes('-') ? parentOf(element) : undefined;
    for (let up = 0; at && at.name !== 'body' && up < WIDGET_DEPTH; up++, at = parentOf(at))
      if (isPanelName(at.name, at.attribs.class, at.attribs.id)) return true;
    return false;
  }

  /** A question before its answer, or "Read more" after the rest of a text. */
  #hasOpener(element: Element, isPassage: boolean): boolean {
    // A word or two beside a button only confirm the click, but a figure is what it was there to show.
    const isAnswer = isPassage || BLOCK_TAGS.has(element.name) || /\d\d/.test(labelOf(element) ?? '');
    const before = isAnswer ? siblingOf(element, 'prev') : undefined;
    const after = isPassage ? (siblingOf(element, 'next') ?? siblingOf(parentOf(element)!, 'next')) : undefined;
    const isControl = (other: Element): boolean => {
      const { href, role, type, onclick, 'aria-expanded': expanded } = other.attribs;
      if (href !== undefined) return /^(?:#?$|#!|javascript:)/i.test(href) || !!onclick || !!expanded;
      if (other.name === 'button') return type !== 'submit';
      return role === 'button' || !!onclick || !!expanded || this.cascade.styleOf(other).cursor === 'pointer';
    };
    if (before && /[?？؟]\W{0,3}$/.test(labelOf(before) ?? '')) return true;
    return [before, after].some((other) => other && (isControl(other) || findNear(other, 4, isControl)));
  }

  /** One of a row of slides, steps or items, of which a script shows more. */
  #hasShownPeer(element: Element): boolean {
    if (!BLOCK_TAGS.has(element.name)) return false;
    const classes = element.attribs.class?.split(/\s+/) ?? [];
    const isPeer = (other: AnyNode): other is Element =>
      isTag(other) &&
      other.name === element.name &&
      (/^(?:li|tr)$/.test(other.name) ||
        !!other.attribs.class?.split(/\s+/).some((name) => name && classes.includes(name)));
    const peers = element.parent!.children.slice(0, NEAR).filter(isPeer);
    return peers.some((peer) => !hides(this.cascade.styleOf(peer), 'display'));
  }

  /** The second half of a pair, in a row of such pairs, is an accordion's. */
  #foldsLikeNeighbour(element: Element): boolean {
    const pair = parentOf(element)!;
    const isLike = (other: Element | undefined): boolean => {
      const parts = other?.children.slice(0, NEAR).filter(isTag) ?? [];
      return (
        other?.name === pair.name &&
        parts.length === 2 &&
        parts[1]!.name === element.name &&
        parts[1]!.attribs.class === element.attribs.class
      );
    };
    return (
      BLOCK_TAGS.has(element.name) &&
      isLike(pair) &&
      (isLike(siblingOf(pair, 'prev')) || isLike(siblingOf(pair, 'next')))
    );
  }

  /** Shown labels and hidden passages that take turns are an accordion too. */
  #alternates(element: Element): boolean {
    const label = siblingOf(element, 'prev');
    if (!label || !labelOf(label) || hides(this.cascade.styleOf(label), 'display')) return false;
    const isLike = (one: Element | undefined, other: Element): boolean =>
      one?.name === other.name && one.attribs.class === other.attribs.class;
    const [earlier, later] = [siblingOf(label, 'prev'), siblingOf(element, 'next')];
    return (
      (isLike(earlier, element) && isLike(siblingOf(earlier!, 'prev'), label)) ||
      (isLike(later, label) && isLike(siblingOf(later!, 'next'), element))
    );
  }

  #isNamedInScript(element: Element): boolean {
    const names = namesOf(element).match(/[\w-]{3,}/g) ?? [];
    const pattern = new RegExp(`['"\`.#](?:${names.join('|')})['"\`]`);
    return names.length > 0 && this.#scripts.some((script) => pattern.test(textOf(script)));
  }
}

/** The hidden twin of a drawn formula holds its source. */
const isFormula = (element: Element): boolean =>
  FORMULA_NAME.test(`${element.name} ${element.attribs.class}`) ||
  !!findNear(element, 2, ({ name }) => name === 'math');

/** The ids that links and controls lead to. */
function namedIds({ elements }: ParsedPage): Set<string> {
  const ids = new Set<string>();
  for (const { attribs } of elements)
    for (const name in attribs) {
      const value = attribs[name]!;
      if (name === 'href' ? /^(?:#|javascript:)/.test(value) : NAMING_ATTRIBUTE.test(name))
        for (const id of value.split(/[\s#'"(),]+/)) ids.add(id);
    }
  return ids;
}
