import { moneyIn } from '../../../convert/kinds/product/money.js';
import { countOf, wordingOf } from './counter.js';
import { isLabel, partsOf, phrasesOf, plainOf, TARGET, wordCountOf, type Part } from './parts.js';
import { canAge, withoutRelativeTimes } from './times.js';

/** A counter with no name stands within so many lines of a page's top or end. */
const EDGE_LINES = 4;
const MAX_TIME_WORDS = 14;
/** A time or a hash, and no page number or version. */
const STAMP = /^(?=.*\d)(?!.*\d\.\d+\.\d)[\w.-]{8,}$/;
const INLINE_CODE = /`[^`]+`/g;
const VERSION = /\d+(?:\.\d+)+/g;
/** In these scripts "3 days ago" also means "3 days before", as it does amid other words. */
const AMID_WORDS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Hangul}] ?⏲ ?[\p{sc=Han}\p{sc=Hiragana}\p{sc=Hangul}]/u;

/** A difference that means nothing if most pages with the same `spot` show it too. */
export interface Suspect {
  readonly spot: string;
  /** For a figure that nothing calls a counter, and that has to move like one. */
  readonly rise?: number;
  /** In seconds, for a relative time that has leapt. It has to differ between pages. */
  readonly age?: number;
}

export interface Setting {
  readonly origin: string;
  readonly language?: string;
  /** The seconds between the two copies, if known. */
  readonly elapsed?: number;
}

/** Undefined stands for a real change. */
type Found = Suspect[] | undefined;

/** The differences between two copies of a page that need the evidence of other pages. None when all are plainly idle. */
export function suspectsBetween(before: string, now: string, setting: Setting): Found {
  const [old, parts] = [partsOf(before, setting.origin), partsOf(now, setting.origin)];
  return inPairs(old, parts, (oldPart, part, at) => {
    const isOld = (target: string): boolean =>
      oldPart.targets.some((other) => withoutQuery(other) === withoutQuery(target));
    const isRotated =
      oldPart.targets.length > 0 && part.targets.length > 0 && oldPart.targets.join() !== part.targets.join();
    const lines = (): Found =>
      inPairs(oldPart.lines, part.lines, (oldLine, line) => {
        if (oldLine === line) return [];
        const isAtEdge = at < EDGE_LINES || at >= parts.length - EDGE_LINES;
        return part.isCode || line.startsWith('#') ? undefined : suspectsInLine(oldLine, line, isAtEdge, setting);
      });
    if (!isRotated) return lines();
    // A list that has only grown, or only shrunk, was edited.
    const isReplaced = part.targets.filter(isOld).length < Math.min(oldPart.targets.length, part.targets.length);
    const spot = (isReplaced || oldPart.targets.length === part.targets.length) && teaserSpotOf(parts, at);
    return lines() ?? (spot && !hasNewTerms(oldPart, part) ? [{ spot }] : undefined);
  });
}

/** Whether a link that has stayed has another price, or one has only moved on to another version. */
function hasNewTerms(old: Part, part: Part): boolean {
  const sumsIn = (line: string): string =>
    moneyIn(plainOf(line))
      .flatMap(({ sign, amount }) => (sign ? amount : []))
      .join();
  const unversioned = (line: string): string => plainOf(line).replace(VERSION, '');
  const isRevised = (before: string, now: string): boolean =>
    (before.match(TARGET)?.[0] ?? '') === now.match(TARGET)?.[0]
      ? sumsIn(before) !== sumsIn(now)
      : old.targets.length === 1 && plainOf(before) !== plainOf(now) && unversioned(before) === unversioned(now);
  return old.lines.some((before) => part.lines.some((now) => isRevised(before, now)));
}

/** The spots where a page could show a suspect. */
export function spotsIn(markdown: string, origin: string): Set<string> {
  const parts = partsOf(markdown, origin);
  const phrases = parts.flatMap(({ lines }) => lines.filter((line) => /\d/.test(line)).flatMap(phrasesOf));
  const names = [...markdown.matchAll(TARGET)].flatMap(([target]) => [...queryOf(target).keys()]);
  return new Set([
    ...parts.flatMap(({ targets }, at) => (targets.length > 0 && teaserSpotOf(parts, at)) || []),
    ...phrases.map(wordingOf).flatMap((wording) => [`counter ${wording}`, `age ${wording}`]),
    ...names.map((name) => `query ${name}`),
  ]);
}

function inPairs<Item>(
  old: readonly Item[],
  items: readonly Item[],
  compare: (old: Item, item: Item, at: number) => Found,
): Found {
  if (old.length !== items.length) return undefined;
  const suspects: Suspect[] = [];
  for (const [at, item] of items.entries()) {
    const found = compare(old[at]!, item, at);
    if (!found) return undefined;
    suspects.push(...found);
  }
  return suspects;
}

const withoutQuery = (target: string): string => target.split('?')[0]!;
const queryOf = (target: string): URLSearchParams => new URLSearchParams(target.split('#')[0]!.split('?')[1]);

/** Teasers follow a page's own text, which on a listing they are. */
function teaserSpotOf(parts: readonly Part[], at: number): string | undefined {
  const own = parts.flatMap(({ lines, targets }) => (targets.length > 0 ? [] : lines));
  const lead = parts[at - 1]?.lines.at(-1) ?? '# ';
  if (own.every(isLabel) || lead.startsWith('# ')) return undefined;
  const [label = ''] = /^[^[]*/.exec(parts[at]!.lines[0]!)!;
  if (/\p{L}/u.test(label)) return `teasers ${wordingOf(label)}`;
  if (isLabel(lead) && !/[.。]$/.test(lead)) return `teasers ${wordingOf(plainOf(lead))}`;
  return at >= parts.length - EDGE_LINES ? 'teasers' : undefined;
}

function suspectsInLine(
  before: string,
  now: string,
  isAtEdge: boolean,
  { language, elapsed = Infinity }: Setting,
): Found {
  if (before.match(INLINE_CODE)?.join() !== now.match(INLINE_CODE)?.join()) return undefined;
  const targetsOf = (line: string): string[] => line.match(TARGET) ?? [];
  const queries = inPairs(targetsOf(before), targetsOf(now), (old, target) => {
    if (old.replace(/\?[^#]*/, '') !== target.replace(/\?[^#]*/, '')) return undefined;
    return inPairs([...queryOf(old)], [...queryOf(target)], ([oldName, oldValue], [name, value]) => {
      if (oldName === name && oldValue === value) return [];
      if (oldName === name) return STAMP.test(value) ? [{ spot: `query ${name}` }] : undefined;
      return value === '' && STAMP.test(name) ? [] : undefined;
    });
  });
  const isLoose = isAtEdge && !/^\s*(?:[|*+-]|\d+\.)[ |]/.test(now);
  const words =
    queries &&
    inPairs(phrasesOf(before), phrasesOf(now), (old, phrase) => {
      if (old === phrase) return [];
      if (wordCountOf(phrase) > MAX_TIME_WORDS * 2) return undefined;
      const isSentence = /[.。!]\s*$/.test(phrase);
      const mayTellTime = !isSentence || wordCountOf(now) <= MAX_TIME_WORDS;
      const read = (text: string): ReturnType<typeof withoutRelativeTimes> =>
        mayTellTime ? withoutRelativeTimes(text, isSentence, language) : { text, ages: [] };
      const [first, second] = [read(old), read(phrase)];
      const hasAged = second.ages.every((age, at) => first.ages[at] && canAge(first.ages[at], age, elapsed));
      if (first.text === second.text) {
        // A stale cache makes times leap too, but on all pages at once.
        const age = second.ages.reduce((sum, { amount, unit }) => sum + amount * unit, 0);
        if (!hasAged) return /\d/.test(phrase) ? [{ spot: `age ${wordingOf(phrase)}`, age }] : undefined;
        return AMID_WORDS.test(second.text) ? [{ spot: 'times' }] : [];
      }
      const count = hasAged && countOf(first.text, second.text, isSentence);
      if (!count) return undefined;
      const spot = `counter ${wordingOf(phrase)}`;
      if (count.isNamed) return count.isPlain ? [] : [{ spot }];
      return count.isLabel && isLoose ? [{ spot, rise: count.rise }] : undefined;
    });
  // Markup that changed around the same words is a change too.
  const isExplained = plainOf(before) !== plainOf(now) || before.replace(TARGET, '') === now.replace(TARGET, '');
  return words && isExplained ? [...queries, ...words] : undefined;
}
