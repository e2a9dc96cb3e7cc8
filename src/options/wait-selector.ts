// Playwright reads --wait-for, so its language is Chromium's CSS with Playwright's additions, unlike that of --selector.
// It is checked here without a browser, from the inside out: each sound piece gives way to a mark.

const PSEUDO_CLASSES = `active active-view-transition after any-link autofill before checked corner-present current
  decrement default defined disabled double-button empty enabled end first-child first-letter first-line first-of-type
  focus focus-visible focus-within fullscreen future granted has-slotted horizontal host hover in-range increment
  indeterminate interest-source interest-target invalid last-child last-of-type link modal navigation-source no-button
  only-child only-of-type open optional out-of-range past picture-in-picture placeholder-shown popover-open read-only
  read-write required root scope single-button start target target-after target-before target-current unbounded
  user-invalid user-valid valid vertical visible visited window-inactive xr-overlay`.split(/\s+/);

const TAKES_SELECTORS = /^(not|is|where|has|light|above|below|left-of|right-of|near|nth-match)$/;
const TAKES_TEXT = /^(has-text|text|text-is|text-matches)$/;
const TAKES_POSITION = /^nth-(last-)?(child|of-type)$/;
const TAKES_NAMES = /^(lang|dir|state|host|host-context|active-view-transition-type|scope|visible)$/;
/** A vendor's names are too many to list, and an escape may spell any name. */
const UNCHECKED_NAME = /^-|¤/;

const NAME = String.raw`(?:--|-?[a-z_\x80-\uffff])[-\w\x80-\uffff]*`;
/** Masked as ¤, which passes for a letter. */
const ESCAPE = /\\(?:[\da-f]{1,6}\s?|.)/;
const STRING_OR_ESCAPE = new RegExp(String.raw`(["'])(?:\\.|(?!\1)[^\\])*\1|/\*.*?\*/|${ESCAPE.source}`, 'gis');
const ATTRIBUTE = new RegExp(String.raw`^\s*(?:\*?\|)?${NAME}\s*(?:[~|^$*]?=\s*(?:""|${NAME})\s*(?:i\s*)?)?$`, 'i');
const INNERMOST_CALL = new RegExp(String.raw`(?<!:):(${NAME})\(([^()]*)\)`, 'i');
const POSITION = /^\s*(odd|even|[+-]?\d+|[+-]?\d*n(\s*[+-]\s*\d+)?)(\s+of\b.+|\s*)$/is;
const ATTRIBUTE_MARK = '\0';
/** Playwright takes its own pseudo-classes out before the browser sees the rest, so a tag may follow one. */
const PSEUDO_MARK = '\x01';
const TAG = String.raw`(?:\*|${NAME})?`;
const COMPOUND = new RegExp(`^${TAG}(?:[.#]${NAME}|${ATTRIBUTE_MARK}|${PSEUDO_MARK}${TAG})*$`, 'i');
/** After `>>`, Playwright also takes `engine=…`, quoted text and XPath. */
const OTHER_ENGINE = /^\s*([-\w+:*]+\s*=|["']|\(*\/\/|\.\.)/;

/** Why the browser would refuse `selector`, or nothing when it would take it. */
export function faultInWaitSelector(selector: string): string | undefined {
  if (OTHER_ENGINE.test(selector) || /^\s*\/(?!\*)/.test(selector))
    return 'it must start as CSS; to wait for words, write :text("the words")';
  const masked = selector.replace(STRING_OR_ESCAPE, (found) => ({ '\\': '¤', '/': '' })[found.charAt(0)] ?? '""');
  for (const part of masked.split('>>')) {
    if (OTHER_ENGINE.test(part)) return undefined;
    const fault = faultInCss(part);
    if (fault) return fault;
  }
  return undefined;
}

function faultInCss(css: string): string | undefined {
  if (/["']/.test(css.replaceAll('""', ''))) return 'a quote is not closed';
  const attribute = [...css.matchAll(/\[([^[\]]*)\]/g)].find(([, inside = '']) => !ATTRIBUTE.test(inside));
  if (attribute) return 'an attribute must look like [name] or [name="value"]';
  let rest = css.replace(/\[[^[\]]*\]/g, ATTRIBUTE_MARK);
  for (let call = INNERMOST_CALL.exec(rest); call; call = INNERMOST_CALL.exec(rest)) {
    const [whole, name = '', values = ''] = call;
    const fault = faultInCall(name.toLowerCase(), values);
    if (fault) return fault;
    rest = rest.replace(whole, PSEUDO_MARK);
  }
  if (rest.includes('::')) return 'a pseudo-element (::) is not an element';
  return /[()[\]]/.test(rest) ? 'a bracket is not closed, or is out of place' : faultInList(rest);
}

function faultInCall(name: string, values: string): string | undefined {
  if (TAKES_SELECTORS.test(name)) return faultInList(values.replace(/,\s*[\d.]+\s*$/, ''));
  if (TAKES_TEXT.test(name)) return /^\s*""\s*(,\s*""\s*)?$/.test(values) ? undefined : `:${name}() takes quoted text`;
  if (TAKES_POSITION.test(name))
    return POSITION.test(values) ? undefined : `:${name}() takes a place such as 2 or 2n+1`;
  if (TAKES_NAMES.test(name) || UNCHECKED_NAME.test(name)) return undefined;
  return `browsers have no :${name}()${name === 'contains' ? '; write :has-text()' : ''}`;
}

function faultInList(list: string): string | undefined {
  const pseudoClass = new RegExp(`:(${NAME})`, 'gi');
  for (const [, name = ''] of list.matchAll(pseudoClass)) {
    if (!PSEUDO_CLASSES.includes(name.toLowerCase()) && !UNCHECKED_NAME.test(name)) return `browsers have no :${name}`;
  }
  // A selector may start with a combinator.
  const selectors = list.split(',').map((selector) => selector.trim().replace(/^[>+~]\s*/, ''));
  for (const compound of selectors.flatMap((selector) => selector.split(/\s*[>+~]\s*|\s+/))) {
    if (compound === '') return 'a part is missing';
    if (/[.#]-?\d/.test(compound)) return 'a class or id cannot start with a digit; write [id="1a"] or [class~="1a"]';
    if (!COMPOUND.test(compound.replace(pseudoClass, PSEUDO_MARK)))
      return 'a sign is out of place, or needs a \\ before it';
  }
  return undefined;
}
