import { isEntry, type Section } from '../export/sections.js';

const IDENTIFIER = /[\p{L}\p{N}_$@-][\p{L}\p{N}_$-]*(?:(?:\.|::|#)[\p{L}_$][\p{L}\p{N}_$]*)*/gu;
const CODE_SIGN = /`|\w\(|[\p{L}\d]_|_[\p{L}\d]|\p{L}(?:\.|::)\p{L}|\p{Ll}\p{Lu}|^--?\p{L}/u;
const NUMBERING = /^\(?(?:[A-Z]\.)?[\d.]*\d[.)]*\s+/;
const MAX_NAME_LENGTH = 200;

/** How surely a section is the definition that somebody means by a name. */
const STRENGTH = { anchor: 1, declared: 0.9, heading: 0.65, mentioned: 0.4, shortened: 0.75 };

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

/** `join` and `path.join` for `os.path.join`. Each is a little less sure than the longer one. */
export function shorterNames({ name, strength }: Name): Name[] {
  const steps = name.includes(' ') ? [] : name.split('.');
  return steps.slice(1).map((_, index) => ({
    name: steps.slice(index + 1).join('.'),
    strength: strength * STRENGTH.shortened * 0.9 ** index,
  }));
}

/** The names that an entry or a heading defines. A heading in plain words has none. */
export function namesOf(section: Section): Name[] {
  const { anchor = '', label = '', headings } = section;
  const text = (label && (headings.at(-1) ?? '')).replace(NUMBERING, '');
  const names: Name[] = [];
  // A generator's id is often the whole name, where the text shows only its end.
  const isInText = (step: string): boolean => text.split(/[^\p{L}\p{N}_$]+/u).includes(step);
  if ((isEntry(section) || anchor.includes('.')) && anchor && isInText(anchor.split('.').at(-1)!))
    names.push({ name: anchor, strength: STRENGTH.anchor });
  const isQualified = names.length > 0 && anchor.includes('.');
  if (anchor.startsWith(`${text}(`)) names.push({ name: text, strength: STRENGTH.declared });
  else if (!isQualified && (isEntry(section) || looksLikeCode(label))) names.push(...declaredIn(text, section));
  const owned = isQualified && isEntry(section) ? [] : ownedName(names[0], headings);
  return [...names, ...names.flatMap(shorterNames), ...owned].filter(
    ({ name }) => name && name.length <= MAX_NAME_LENGTH,
  );
}

/** Where a type has a page, its members' headings leave it out: `len` under "Struct Vec<T>" is `Vec.len`. */
function ownedName(member: Name | undefined, headings: readonly string[]): Name[] {
  const owner =
    member &&
    headings.length > 1 &&
    headings[0]!
      .split(/[<(]/)[0]!
      .match(/[\p{L}\p{N}_$]+/gu)
      ?.at(-1);
  return owner
    ? [{ name: `${owner}.${member.name.split('.').at(-1)}`, strength: member.strength * STRENGTH.shortened }]
    : [];
}

function declaredIn(text: string, { label = '', level }: Section): Name[] {
  const isTerm = isEntry({ level });
  // A lower heading that is only a name may head an example of it, or the entry itself.
  const strength = isTerm || level === 1 || text.includes('(') ? STRENGTH.declared : STRENGTH.heading;
  const declared = (name: string): Name => ({ name: nameFrom(name), strength });
  // Parameters, a type or a value may follow a name, and modifiers precede it.
  const called = [...text.matchAll(/(?<![\p{L}\p{N}_$.:#@-])([\p{L}_$][\p{L}\p{N}_$.:#]*)(?:<[^()]*>)?\(/gu)];
  if (called.length > 0) return [declared(called[0]![1]!)];
  const opening = text.split(/ [(<[=:—–-] ?(?!-)|[=;]|: /)[0]!;
  const isCode = /^\W*`[^`]+`\W*$/.test(label);
  return opening.split(', ').flatMap((part) => {
    const words: string[] = part.match(IDENTIFIER) ?? [];
    if (words.length <= 1) return declared(words[0] ?? part);
    if (isCode) return declared(words[0]!.startsWith('-') ? words[0]! : words.at(-1)!);
    const mentioned = words.filter((word) => looksLikeCode(word) || label.includes(`\`${word}\``));
    const names = mentioned.map((word) => ({ name: nameFrom(word), strength: STRENGTH.mentioned }));
    return isTerm ? [declared(part), ...names] : names;
  });
}
