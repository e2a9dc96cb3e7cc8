import type { Element } from 'domhandler';
import { COMPUTED_STYLE } from './computed.js';
import { readStyleAttribute } from './declarations.js';
import type { Declarations, Property, Style } from './rule.js';
import { RuleSet, type Candidate, type Candidates, type PlacedSheet } from './rule-set.js';

/** What could show an element that is hidden now. */
type Revealer =
  /** Another size of screen, or a layer whose rank is not known. */
  | 'screen'
  /** A state that a reader or a script switches. */
  | 'state'
  /** A class that is not known for such a state: the page's data may set it, or a script. */
  | 'class';

/** To match such a selector takes a pass over an element's siblings, which is quadratic in a long list. */
const COUNTS_SIBLINGS = /~[^=]|:nth-|-of-type|:only-/;
const MAX_SIBLINGS = 1000;
export const NO_STYLE: Style = Object.freeze({});

export function hides(style: Style, property: Property): boolean {
  if (property === 'display') return style.display === 'none';
  if (property === 'visibility') return style.visibility === 'hidden' || style.visibility === 'collapse';
  return style.clip !== undefined && style.clip !== 'none';
}

const isImportant = ({ important }: Declarations, property: Property): boolean => !!important?.includes(property);

function matches({ selector: own, key, index }: Candidate, element: Element, selector = own): boolean {
  return selector === key || index.matcherOf(selector)(element);
}

/** Every `.class` and `[attribute` in a page. Most of a site's rules are for other pages, and fail on this. */
function namesIn(elements: readonly Element[]): Set<string> {
  const [classes, attributes] = [new Set<string>(), new Set<string>()];
  for (const { attribs } of elements) {
    for (const name in attribs) attributes.add(name);
    if (attribs.class) classes.add(attribs.class);
  }
  const words = [...classes].join(' ').split(/\s+/);
  return new Set([...words.map((word) => `.${word}`), ...Array.from(attributes, (name) => `[${name}`)]);
}

/** Works out the styles of a page's elements, as they are on any screen before the reader does anything. */
export class Cascade {
  readonly #rules: RuleSet;
  /** Of an element's candidates, those that can hold in this page as it is. */
  readonly #live = new Map<Candidates, Candidates>();
  readonly #attributes = new Map<string, Declarations | undefined>();
  #names?: ReadonlySet<string>;
  #hasLongList?: boolean;

  constructor(
    sheets: readonly PlacedSheet[],
    private readonly elements: readonly Element[],
  ) {
    this.#rules = RuleSet.of(sheets);
  }

  /** What is set on the element itself. Nothing is inherited. */
  styleOf(element: Element): Style {
    const candidates = this.#liveAmong(this.#rules.candidatesFor(element));
    const own = this.#ownOf(element);
    if (candidates.length === 0) return own?.style ?? NO_STYLE;
    let style = NO_STYLE;
    let important: Style | undefined;
    for (const rule of candidates) {
      if (!matches(rule, element)) continue;
      style = style === NO_STYLE ? rule.style : { ...style, ...rule.style };
      for (const property of rule.important ?? []) (important ??= {})[property] = rule.style[property];
    }
    for (const property of own?.important ?? []) delete important?.[property];
    return own || important ? { ...style, ...own?.style, ...important } : style;
  }

  /** For an element that `property` hides. */
  revealerOf(element: Element, property: Property): Revealer | undefined {
    const rules = this.#rules.candidatesFor(element).filter(({ style }) => style[property] !== undefined);
    rules.sort((a, b) => Number(isImportant(a, property)) - Number(isImportant(b, property)));
    const at = rules.findLastIndex((rule) => !rule.isConditional && !this.#isTooDear(rule) && matches(rule, element));
    const hider = rules[at];
    if (!hider || !hides(hider.style, property)) return undefined;
    const isInOtherLayer = (rule: Candidate): boolean =>
      !!rule.layer && !!hider.layer && rule.layer !== hider.layer && !isImportant(hider, property);
    const rivals = rules.filter((rule, rank) => !hides(rule.style, property) && (rank > at || isInOtherLayer(rule)));
    if (rivals.some((rule) => this.#isTooDear(rule) || matches(rule, element))) return 'screen';
    if (hider.stateless || rivals.some((rule) => rule.stateless && matches(rule, element, rule.stateless)))
      return 'state';
    return rivals.some(({ key }) => /^[.#]/.test(key)) ? 'class' : undefined;
  }

  #isTooDear({ selector }: Candidate): boolean {
    if (this.#hasLongList === false || !COUNTS_SIBLINGS.test(selector)) return false;
    return (this.#hasLongList ??= this.elements.some(({ children }) => children.length > MAX_SIBLINGS));
  }

  #ownOf({ attribs }: Element): Declarations | undefined {
    const computed = attribs[COMPUTED_STYLE];
    const style = computed ? `${attribs.style ?? ''};${computed}` : attribs.style;
    if (!style) return undefined;
    if (!this.#attributes.has(style)) this.#attributes.set(style, readStyleAttribute(style));
    return this.#attributes.get(style);
  }

  #liveAmong(candidates: Candidates): Candidates {
    if (candidates.length === 0) return candidates;
    const isLive = (rule: Candidate): boolean => {
      const { isConditional, key, needs = key } = rule;
      return (
        !isConditional &&
        (needs === key || (this.#names ??= namesIn(this.elements)).has(needs)) &&
        !this.#isTooDear(rule)
      );
    };
    let live = this.#live.get(candidates);
    if (!live) this.#live.set(candidates, (live = candidates.filter(isLive)));
    return live;
  }
}
