import type { Element } from 'domhandler';
import { matcherOf, type Matcher } from './selectors.js';
import type { Digest, SheetLink, StyleRule } from './rule.js';

const SHEET_ORDERS = 1 << 24;
const MAX_REMEMBERED = { sets: 8, classes: 5000 };

let indexCount = 0;

/** One sheet's rules, by what an element must have for each to match. */
export class RuleIndex {
  readonly id = indexCount++;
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

/** A rule as it stands among a page's sheets. */
export interface Candidate extends StyleRule {
  readonly index: RuleIndex;
  readonly order: number;
}

/** The rules that may bear on an element, the weakest first. */
export type Candidates = readonly Candidate[];

const NO_CANDIDATES: Candidates = [];

const byRank = (a: Candidate, b: Candidate): number =>
  Number(!a.layer) - Number(!b.layer) || a.specificity - b.specificity || a.order - b.order;

/** The rules of some sheets in their order. The pages of a site have the same few, so a thread works each set out once. */
export class RuleSet {
  static readonly #known = new Map<string, RuleSet>();

  static of(sheets: readonly PlacedSheet[]): RuleSet {
    const known = RuleSet.#known;
    const name = sheets.map(({ index, isConditional, layer }) => `${index.id} ${isConditional} ${layer}`).join();
    if (!known.has(name)) {
      if (known.size >= MAX_REMEMBERED.sets) known.clear();
      known.set(name, new RuleSet(sheets));
    }
    return known.get(name)!;
  }

  readonly #byKey = new Map<string, Candidates>();
  /** By `class` and then by tag. */
  readonly #byMarkup = new Map<string, Map<string, Candidates>>();
  readonly #hasIdRules: boolean;

  private constructor(private readonly sheets: readonly PlacedSheet[]) {
    this.#hasIdRules = sheets.some(({ index }) => index.hasIdRules);
  }

  candidatesFor({ name, attribs }: Element): Candidates {
    const classes = attribs.class ?? '';
    let byTag = this.#byMarkup.get(classes);
    if (!byTag) {
      if (this.#byMarkup.size >= MAX_REMEMBERED.classes) this.#byMarkup.clear();
      // A copy, since a slice of the page's source would keep all of that in memory.
      this.#byMarkup.set(classes && structuredClone(classes), (byTag = new Map<string, Candidates>()));
    }
    let found = byTag.get(name);
    if (!found) {
      found = this.#join(this.#rulesFor('*'), name);
      for (const word of classes.split(/\s+/)) found = this.#join(found, `.${word}`);
      byTag.set(name, found);
    }
    return this.#hasIdRules && attribs.id ? this.#join(found, `#${attribs.id}`) : found;
  }

  #join(found: Candidates, key: string): Candidates {
    const more = this.#rulesFor(key);
    if (more.length === 0 || found.length === 0) return more.length === 0 ? found : more;
    return found.concat(more).sort(byRank);
  }

  #rulesFor(key: string): Candidates {
    if (!this.sheets.some(({ index }) => index.byKey.has(key))) return NO_CANDIDATES;
    const known = this.#byKey.get(key);
    if (known) return known;
    const rules = this.sheets.flatMap(({ index, isConditional, layer }, at) =>
      (index.byKey.get(key) ?? []).map(({ rule, order }) => ({
        selector: rule.selector,
        key: rule.key,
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
    );
    this.#byKey.set(key, rules.sort(byRank));
    return rules;
  }
}
