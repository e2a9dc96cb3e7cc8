import type { Element } from 'domhandler';
import { COMPUTED_STYLE } from './computed.js';
import { readStyleAttribute } from './declarations.js';
import { matcherOf, type Matcher } from './selectors.js';
import type { Declarations, Digest, Property, SheetLink, Style, StyleRule } from './rule.js';

/** One sheet's rules, by what an element must have for each to match. */
export class RuleIndex {
  readonly imports: Digest['imports'];
  readonly hasIdRules: boolean;
  readonly byKey = new Map<string, { readonly rule: StyleRule; readonly order: number }[]>();
  readonly #matchers = new Map<string, Matcher>();

  constructor({ imports, rules }: Digest) {
    this.imports = imports;
    this.hasIdRules = rules.some(({ key }) => key.startsWith('#'));
    rules.forEach((rule, order) => {
      if (!this.byKey.get(rule.key)?.push({ rule, order })) this.byKey.set(rule.key, [{ rule, order }]);
    });
  }

  matcherOf(selector: string): Matcher {
    let matcher = this.#matchers.get(selector);
    if (!matcher) this.#matchers.set(selector, (matcher = matcherOf(selector)));
    return matcher;
  }
}

export interface PlacedSheet extends Omit<SheetLink, 'url'> {
  readonly index: RuleIndex;
}

/** A rule as it stands in one page. */
interface Candidate extends StyleRule {
  readonly index: RuleIndex;
  readonly order: number;
}

/** The rules that may bear on an element. */
interface Candidates {
  readonly all: readonly Candidate[];
  /** Those that can hold in this page as it is, the weakest first. */
  readonly live: readonly Candidate[];
}

/** What could show an element that is hidden now. */
export type Revealer =
  /** Another size of screen, or a layer whose rank is not known. */
  | 'screen'
  /** A state that a reader or a script switches. */
  | 'state'
  /** A class that is not known for such a state: the page's data may set it, or a script. */
  | 'class';

const SHEET_ORDERS = 1 << 24;
/** To match such a selector takes a pass over an element's siblings, which is quadratic in a long list. */
const COUNTS_SIBLINGS = /~[^=]|:nth-|-of-type|:only-/;
const MAX_SIBLINGS = 1000;
const NO_STYLE: Style = Object.freeze({});
const NONE: Candidates = { all: [], live: [] };
const HIDES: Partial<Record<Property, (value: string) => boolean>> = {
  display: (value) => value === 'none',
  visibility: (value) => value === 'hidden' || value === 'collapse',
  clip: (value) => value !== 'none',
};

export const hides = (style: Style, property: Property): boolean =>
  style[property] !== undefined && HIDES[property]!(style[property]);

const isImportant = ({ important }: Declarations, property: Property): boolean => !!important?.includes(property);

const byRank = (a: Candidate, b: Candidate): number =>
  Number(!a.layer) - Number(!b.layer) || a.specificity - b.specificity || a.order - b.order;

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
  readonly #byKey = new Map<string, Candidates>();
  /** By tag and then by `class`, which a page repeats a great deal. */
  readonly #byMarkup = new Map<string, Map<string | undefined, Candidates>>();
  readonly #attributes = new Map<string, Declarations | undefined>();

  #names?: ReadonlySet<string>;
  #hasLongList?: boolean;
  readonly #hasIdRules: boolean;

  constructor(
    private readonly sheets: readonly PlacedSheet[],
    private readonly elements: readonly Element[],
  ) {
    this.#hasIdRules = sheets.some(({ index }) => index.hasIdRules);
  }

  /** What is set on the element itself. Nothing is inherited. */
  styleOf(element: Element): Style {
    const candidates = this.#candidatesFor(element).live;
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
    const rules = this.#candidatesFor(element).all.filter(({ style }) => style[property] !== undefined);
    rules.sort((a, b) => Number(isImportant(a, property)) - Number(isImportant(b, property)) || byRank(a, b));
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
    this.#hasLongList ??= this.elements.some(({ children }) => children.length > MAX_SIBLINGS);
    return this.#hasLongList && COUNTS_SIBLINGS.test(selector);
  }

  #ownOf({ attribs }: Element): Declarations | undefined {
    const computed = attribs[COMPUTED_STYLE];
    const style = computed ? `${attribs.style ?? ''};${computed}` : attribs.style;
    if (!style) return undefined;
    if (!this.#attributes.has(style)) this.#attributes.set(style, readStyleAttribute(style));
    return this.#attributes.get(style);
  }

  #candidatesFor({ name, attribs }: Element): Candidates {
    let byClass = this.#byMarkup.get(name);
    if (!byClass) this.#byMarkup.set(name, (byClass = new Map<string | undefined, Candidates>()));
    let found = byClass.get(attribs.class);
    if (!found) {
      found = this.#join(this.#rulesFor('*'), name);
      for (const word of attribs.class?.split(/\s+/) ?? []) found = this.#join(found, `.${word}`);
      byClass.set(attribs.class, found);
    }
    return this.#hasIdRules && attribs.id ? this.#join(found, `#${attribs.id}`) : found;
  }

  #join(found: Candidates, key: string): Candidates {
    const more = this.#rulesFor(key);
    if (more === NONE || found === NONE) return more === NONE ? found : more;
    return { all: found.all.concat(more.all), live: found.live.concat(more.live).sort(byRank) };
  }

  #rulesFor(key: string): Candidates {
    if (!this.sheets.some(({ index }) => index.byKey.has(key))) return NONE;
    const known = this.#byKey.get(key);
    if (known) return known;
    const all = this.sheets
      .flatMap(({ index, isConditional, layer }, at) =>
        (index.byKey.get(key) ?? []).map(({ rule, order }) => ({
          selector: rule.selector,
          key,
          needs: rule.needs,
          specificity: rule.specificity,
          stateless: rule.stateless,
          style: rule.style,
          important: rule.important,
          isConditional: isConditional || rule.isConditional,
          layer: layer ?? rule.layer,
          order: at * SHEET_ORDERS + order,
          index,
        })),
      )
      .sort(byRank);
    const isLive = ({ isConditional, needs = key }: Candidate): boolean =>
      !isConditional && (needs === key || (this.#names ??= namesIn(this.elements)).has(needs));
    this.#byKey.set(key, { all, live: all.filter((rule) => isLive(rule) && !this.#isTooDear(rule)) });
    return this.#byKey.get(key)!;
  }
}
