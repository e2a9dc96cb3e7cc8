import { isEntry, type Section } from '../export/sections.js';

const IDENTIFIER = /[\p{L}\p{N}_$@-][\p{L}\p{N}_$-]*(?:(?:\.|::|#)[\p{L}_$][\p{L}\p{N}_$]*)*/gu;
const CODE_SIGN = /`|\w\(|[\p{L}\d]_|_[\p{L}\d]|\p{L}(?:\.|::)\p{L}|\p{Ll}\p{Lu}|^--?\p{L}/u;
const CALL = /(?<![\p{L}\p{N}_$])([\p{L}_$][\p{L}\p{N}_$.:#]{0,200})(?:<[^()]{0,200}>)?\(/u;
const QUALIFIED = /^[\p{L}\p{N}_$]+(?:\.[\p{L}\p{N}_$]+)+$/u;
const NUMBERING = /^\(?(?:[A-Z]\.)?[\d.]*\d[.)]*\s+/;
/** Code that opens a table's row or a list's item, and a function that a line of code declares. */
const LISTED = /^(?:> )?(?:(?:\| |[-*] |<tr><td>(?:<p>)?)\**(?:`|<code>)([\w$.:-]+)|\w+(?: \w+){0,3}[ *]+(\w+)\()/gm;
const MAX_NAME_LENGTH = 200;

/** How surely a section is the definition that somebody means by a name. */
const STRENGTH = { anchor: 1, title: 0.95, declared: 0.9, heading: 0.65, listed: 0.25 };
/** What is left of that when the name is only the end of the section's. */
const SHORTENED = 0.7;

export interface Name {
  readonly name: string;
  readonly strength: number;
}

export function looksLikeCode(text: string): boolean {
  return CODE_SIGN.test(text);
}

/** One spelling for `Vec::len`, `Array#map` and `` `os.stat()` ``. */
export function nameFrom(text: string): string {
  const bare = text.replace(/[`"“”]/g, '').replace(/(?<=[\p{L}\p{N}_])(?:\(.*\))?[?,.;:]*$/u, '');
  return bare.replace(/(?<=\w)(?:::|#|->)(?=\w)/g, '.').trim();
}

/** `path.join` and `join` for `os.path.join`. Each is a little less sure than the longer one. */
export function shorterNames({ name, strength }: Name): Name[] {
  const steps = name.includes(' ') || name.length > MAX_NAME_LENGTH ? [] : name.split('.');
  return steps.slice(1).map((_, index) => ({
    name: steps.slice(index + 1).join('.'),
    strength: strength * SHORTENED * 0.9 ** index,
  }));
}

/** The names that an entry or a heading defines. Below the top of a page, a heading in plain words has none. */
export function namesDefinedBy(section: Section): Name[] {
  const { anchor = '', label, headings } = section;
  if (!label) return [];
  const text = (headings.at(-1) ?? '').replace(NUMBERING, '');
  const isQualified = QUALIFIED.test(anchor);
  // A generator's id is often the whole name, where the text shows only its end.
  const isNamedByAnchor =
    (isEntry(section) || isQualified) && text.split(/[^\p{L}\p{N}_$]+/u).includes(anchor.split('.').at(-1)!);
  const names = isNamedByAnchor ? [{ name: anchor, strength: STRENGTH.anchor }] : [];
  const shown = (isEntry(section) ? inTerm : inHeading)(text, section);
  // Beside a whole name, a bare one is only its end, or a type in the signature.
  names.push(
    ...shown.filter(({ name }) => !isNamedByAnchor || !isQualified || (name.includes('.') && !anchor.endsWith(name))),
  );
  const owned = !names[0] || (isQualified && isEntry(section)) ? [] : ownedNames(names[0], headings);
  return [...names, ...names.flatMap(shorterNames), ...owned].filter(
    ({ name }) => name && name.length <= MAX_NAME_LENGTH,
  );
}

/** Names that a text defines by their place, with no anchor of their own. */
export function namesListedIn(markdown: string): Name[] {
  if (!/[`(]|<code>/.test(markdown)) return [];
  const names = new Set([...markdown.matchAll(LISTED)].map(([, inCode, declared]) => (inCode ?? declared)!));
  return [...names].filter(looksLikeCode).map((name) => named(name, STRENGTH.listed));
}

function named(text: string, strength: number): Name {
  return { name: nameFrom(text), strength };
}

const isAllCode = (label = ''): boolean => /^\W*`[^`]+`\W*$/.test(label);

/** Parameters, a type, a value or a description may follow a name. */
const openingOf = (text: string): string => text.split(/ [(<[=:—–-] ?(?!-)|[=;]|: /)[0]!;

function inTerm(text: string, { label }: Section): Name[] {
  const called = CALL.exec(text)?.[1];
  if (called) return [named(called, STRENGTH.declared)];
  return openingOf(text)
    .split(', ')
    .flatMap((part) => {
      const words: string[] = part.match(IDENTIFIER) ?? [];
      if (words.length === 0) return named(part, STRENGTH.declared);
      // An option's value follows it, and a declaration's modifiers come first.
      if (words.length === 1 || words[0]!.startsWith('-')) return named(words[0]!, STRENGTH.declared);
      return isAllCode(label)
        ? named(words.at(-1)!, STRENGTH.declared)
        : [named(part, STRENGTH.declared), ...mentionedIn(part, label)];
    });
}

function inHeading(text: string, section: Section): Name[] {
  const { label = '', headings, anchor = '' } = section;
  const isTop = headings.length === 1;
  // A sentence starts with a capital, and a declaration with a modifier, a type or its name.
  const call = CALL.exec(text);
  const isDeclaration = call
    ? isAllCode(label) || /^(?:\P{Lu}\S*\s){0,3}\.?$/u.test(text.slice(0, call.index))
    : anchor.startsWith(`${text}(`);
  if (isDeclaration) return inTerm(text, section);
  const opening = openingOf(text);
  if (isTop) return [named(opening, STRENGTH.title), ...mentionedIn(text, label)];
  // A lower heading that is only a name may head an example of it, or the entry itself.
  if (isAllCode(label) || /^[a-z]+$/.test(text))
    return inTerm(text, section).map(({ name }) => ({ name, strength: STRENGTH.heading }));
  return mentionedIn(text, label);
}

/** The more else a heading says, the less it defines a name in it. */
function mentionedIn(text: string, label = ''): Name[] {
  const words: string[] = looksLikeCode(label) ? (text.match(IDENTIFIER) ?? []) : [];
  const mentioned = words.filter((word) => looksLikeCode(word) || label.includes(`\`${word}\``));
  return mentioned.map((word) => named(word, STRENGTH.heading / Math.sqrt(words.length)));
}

/** Under a type's heading, those of its members leave it out: `len` under "Struct Vec<T>" is `Vec.len`. */
function ownedNames({ name, strength }: Name, headings: readonly string[]): Name[] {
  const above = new Set(headings.length > 1 ? [headings[0]!, headings.at(-2)!] : []);
  const owners = [...above].flatMap(
    (heading) =>
      heading
        .split(/[<(]/)[0]!
        .match(/[\p{L}\p{N}_$]+/gu)
        ?.at(-1) ?? [],
  );
  return owners.map((owner) => ({ name: `${owner}.${name.split('.').at(-1)}`, strength: strength * SHORTENED }));
}
