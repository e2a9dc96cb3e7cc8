import { createRequire } from 'node:module';
import type * as CssSelect from 'css-select';
import { isTraversal, parse, stringify, type Selector } from 'css-what';
import type { Element } from 'domhandler';
import type { StyleRule } from './rule.js';

type SelectorFacts = Pick<StyleRule, 'selector' | 'key' | 'needs' | 'specificity' | 'stateless'>;

const READER_STATES = 'hover active focus focus-within focus-visible target popover-open'.split(' ');
const STATE_PSEUDOS = new Set([...READER_STATES, 'checked', 'open', 'defined']);
/** What scripts call the states of a widget, and of a page that is still starting. Code is in English on any site. */
const STATE_NAME =
  /(?:^|[_-])(?:(?:in)?active|open(?:ed)?|closed|show(?:n|ing)?|visible|expand(?:ed)?|collapsed|(?:un)?folded|selected|current|checked|toggled|reveal(?:ed)?|loaded|loading|ready|initiali[sz]ed|hydrated|animated?|cloak|lazy(?:load)?)(?:$|[_-])|^(?:in|on|(?:no-?|has-)?js)$/i;
const STATE_ATTRIBUTE = /^aria-|^data-(?:.*-)?(?:state|theme)$|^hidden$/;
const WEIGHT = { id: 1 << 20, class: 1 << 10, tag: 1 };

const typeOf = (token: Selector): string => token.type;
const argumentsOf = (token: Selector): Selector[][] => ('data' in token && Array.isArray(token.data) ? token.data : []);

/** `#id` or `.class`, for a token that is one. */
function nameOf(token: Selector): string | undefined {
  if (!('action' in token) || token.ignoreCase !== 'quirks') return undefined;
  return (token.name === 'id' ? '#' : '.') + token.value;
}

function isState(token: Selector): boolean {
  if ('data' in token) return STATE_PSEUDOS.has(token.name) || argumentsOf(token).flat().some(isState);
  if (!('action' in token) || token.name === 'id') return false;
  const name = token.name === 'class' ? token.value : token.name;
  return STATE_ATTRIBUTE.test(token.name) || STATE_NAME.test(name.replace(/([a-z])([A-Z])/g, '$1-$2'));
}

function specificityOf(tokens: readonly Selector[]): number {
  return tokens.reduce((sum, token) => {
    if (typeOf(token) === 'tag') return sum + WEIGHT.tag;
    if ('action' in token) return sum + (nameOf(token)?.startsWith('#') ? WEIGHT.id : WEIGHT.class);
    if (!('data' in token) || token.name === 'where') return sum;
    return sum + (Array.isArray(token.data) ? Math.max(0, ...token.data.map(specificityOf)) : WEIGHT.class);
  }, 0);
}

function keyOf(tokens: readonly Selector[]): string {
  const subject = tokens.slice(tokens.findLastIndex(isTraversal) + 1);
  const tag = subject.find((token) => typeOf(token) === 'tag') as { name: string } | undefined;
  const name = subject.map(nameOf).find(Boolean) ?? tag?.name.toLowerCase();
  if (name) return name;
  // Tailwind's typography wraps each subject in :where().
  const wrapper = subject.find((token) => 'data' in token && /^(?:is|where)$/.test(token.name));
  const [only, another] = wrapper ? argumentsOf(wrapper) : [];
  return only && !another ? keyOf(only) : '*';
}

function needOf(tokens: readonly Selector[]): string | undefined {
  const token = tokens.find((it) => 'action' in it && it.name !== 'id' && (it.name !== 'class' || nameOf(it)));
  return token && 'action' in token ? (nameOf(token) ?? `[${token.name.toLowerCase()}`) : undefined;
}

function withoutStates(tokens: readonly Selector[]): Selector[] {
  const kept: Selector[] = [];
  const fill = (): unknown => (kept.length === 0 || isTraversal(kept.at(-1)!)) && kept.push(parse('*')[0]![0]!);
  for (const token of tokens) {
    if (isTraversal(token)) fill();
    if (!isState(token)) kept.push(token);
  }
  fill();
  return kept;
}

/** Each selector of a list that can match an element. A list that is not valid has none, as in a browser. */
export function readSelectors(list: string): SelectorFacts[] {
  let parsed: Selector[][];
  try {
    parsed = parse(list);
  } catch {
    return [];
  }
  return parsed
    .filter((tokens) => tokens.length > 0 && !tokens.some((token) => typeOf(token) === 'pseudo-element'))
    .map((tokens) => {
      const facts = {
        selector: stringify([tokens]),
        key: keyOf(tokens),
        needs: needOf(tokens),
        specificity: specificityOf(tokens),
      };
      if (!tokens.some(isState)) return facts;
      const rest = withoutStates(tokens);
      // A bare `.active` says nothing of which elements may become so.
      if (specificityOf(rest) === 0) return { ...facts, stateless: facts.selector };
      return { ...facts, key: keyOf(rest), stateless: stringify([rest]) };
    });
}

export type Matcher = (element: Element) => boolean;

let cssSelect: typeof CssSelect | undefined;
const NEVER: Matcher = () => false;
const pseudos = Object.fromEntries(READER_STATES.map((name) => [name, NEVER]));

/** A selector that the library does not know matches nothing. */
export function matcherOf(selector: string): Matcher {
  // Many pages need no more than their classes, and conversion cannot wait for an import.
  cssSelect ??= createRequire(import.meta.url)('css-select') as typeof CssSelect;
  try {
    return cssSelect.compile(selector, { pseudos, relativeSelector: false });
  } catch {
    return NEVER;
  }
}
