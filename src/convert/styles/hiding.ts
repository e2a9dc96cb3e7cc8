import type { Element } from 'domhandler';
import { BLOCK_TAGS, findNear, HEADING_TAGS, labelOf, parentOf, tagSet, shownTextOf } from '../html/markup.js';
import type { ParsedPage } from '../html/parse.js';
import { textOf } from '../html/walk.js';
import { isPanelName } from '../html/panel-names.js';
import { wordsOf } from '../text/words.js';
import { hides, type Cascade } from './cascade.js';
import { Folds, siblingOf } from './folds.js';
import { hasHandler, onlyCounts } from './scripts.js';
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

const classAndIdOf = ({ attribs }: Element): string => `${attribs.class ?? ''} ${attribs.id ?? ''}`;

const isSetPiece = (element: Element): boolean => SET_PIECES.has(element.name) && labelOf(element) !== '';

/** Tells what a page's sheets hide for good from what a reader can open. In doubt, the text stays. */
export class HidingJudge {
  #words?: number;
  #mayChange?: boolean;
  #named?: ReadonlySet<string>;
  readonly #scripts: readonly Element[];
  readonly #folds: Folds;

  constructor(
    private readonly page: ParsedPage,
    private readonly cascade: Cascade,
  ) {
    this.#folds = new Folds(cascade);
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
    if (SKELETON_NAME.test(classAndIdOf(element)) && words < SIZE.notice) return 'notice';
    const [isPassage, folds] = [words >= SIZE.passage, this.#folds];
    const holdsSetPiece = isSetPiece(element) || !!findNear(element, NEAR, isSetPiece);
    const isAnnounced = attribs.role === 'alert' || attribs.role === 'status' || 'aria-live' in attribs;
    if ((isAnnounced || NOTICE_NAME.test(classAndIdOf(element))) && words < SIZE.notice) {
      // A section may be about errors, successes or templates.
      const isSection =
        siblingOf(element, 'prev')?.attribs['aria-expanded'] !== undefined ||
        (holdsSetPiece && revealer === 'state') ||
        (words >= SIZE.section
          ? folds.hasOpener(element, false)
          : isPassage && !isAnnounced && folds.followsToggle(element));
      if (!isSection) return 'notice';
    }
    // Pictures are hidden until they load, or for another theme.
    if (revealer === 'state' || words === 0 || standsInWidget(element)) return undefined;
    if (folds.hasOpener(element, isPassage)) return undefined;
    const isShown = (inner: Element): boolean => this.cascade.styleOf(inner).visibility === 'visible';
    if (property === 'visibility' && (style.animation || findNear(element, NEAR, isShown))) return undefined;
    if (!this.#isScripted) return 'unshown';
    const mayBeShown =
      // What keeps its room waits to be faded in.
      property === 'visibility' ||
      words >= SIZE.section ||
      holdsSetPiece ||
      (isPassage && (revealer === 'class' || folds.continuesText(element))) ||
      ((isPassage || BLOCK_TAGS.has(name)) && (folds.followsLabel(element, isPassage) || folds.alternates(element))) ||
      folds.foldsLikeNeighbour(element) ||
      folds.hasShownPeer(element) ||
      (revealer !== 'class' && this.#isNamedInScript(element)) ||
      words * 2 > (this.#words ??= wordsOf(shownTextOf(this.page.body)).length);
    return mayBeShown ? undefined : 'unshown';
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

  get #isScripted(): boolean {
    return (this.#mayChange ??= !this.#scripts.every(onlyCounts) || this.page.elements.some(hasHandler));
  }

  #isNamedInScript(element: Element): boolean {
    const names = classAndIdOf(element).match(/[\w-]{3,}/g) ?? [];
    const pattern = new RegExp(`['"\`.#](?:${names.join('|')})['"\`]`);
    return names.length > 0 && this.#scripts.some((script) => pattern.test(textOf(script)));
  }
}

function standsInWidget(element: Element): boolean {
  let at = BLOCK_TAGS.has(element.name) || element.name.includes('-') ? parentOf(element) : undefined;
  for (let up = 0; at && at.name !== 'body' && up < WIDGET_DEPTH; up++, at = parentOf(at))
    if (isPanelName(at.name, at.attribs.class, at.attribs.id)) return true;
  return false;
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
