import { isTag, type Element } from 'domhandler';
import { findNear, labelOf, parentOf, tagSet, withClass } from './markup.js';
import { textOf } from './walk.js';

const LAZY_SOURCES = ['data-src', 'data-lazy-src', 'data-original', 'data-lazy', 'data-lazyload', 'data-actualsrc'];
const SOURCE_SETS = ['data-srcset', 'data-lazy-srcset', 'srcset'];
const PICTURE_MAX_NODES = 20;
/** A URL may hold commas; only one after white space or a descriptor ends a candidate. */
const CANDIDATE = /([^\s,](?:\S*[^\s,])?)(?:,+(?:\s|$)|\s+(?:([\d.]+)[wx])?[^,]*|$)/g;

function largestOf({ attribs }: Element): string | undefined {
  const set = SOURCE_SETS.map((name) => attribs[name]).find((value) => value && !value.startsWith('data:'));
  if (!set) return undefined;
  let largest: { url?: string; size: number } = { size: 0 };
  for (const [, url, size = '1'] of set.matchAll(CANDIDATE))
    if (Number(size) > largest.size) largest = { url, size: Number(size) };
  return largest.url;
}

/** The real picture behind an `<img>`, past any placeholder, as written in the page. */
export function imageSourceOf(image: Element): string | undefined {
  const isReal = (url: string | undefined): url is string => !!url?.trim() && !url.startsWith('data:');
  const { attribs } = image;
  const own = LAZY_SOURCES.map((name) => attribs[name]).find(isReal) ?? [largestOf(image), attribs.src].find(isReal);
  if (own) return own;
  const picture = parentOf(image);
  const sources =
    picture?.name === 'picture' ? picture.children.slice(0, PICTURE_MAX_NODES).filter(isTag).map(largestOf) : [];
  return sources.find(isReal) ?? (attribs.src || undefined);
}

const hasEmojiClass = withClass('emoji wp-smiley twemoji emojione');

const ICON_TAGS = tagSet('i span svg');

const ICON_DEPTH = 3;
/** The sign of an icon, by a word of its name. */
const SIGNS: readonly (readonly [string, RegExp])[] = [
  ['✗', /\b(?:x|xmark|cross|times|close|cancel|ban|unchecked|unsupported)\b(?! (?:twitter|\d|auto))/],
  ['✓', /\b(?:check|check2|checkmark|tick|done)\b/],
  ['–', /\b(?:minus|dash)\b/],
];
const WORD_SIGNS: readonly (readonly [string, RegExp])[] = [
  ['✗', /(?:^|[\s#]|icon[_-])no(?:\s|$)/],
  ['✓', /(?:^|[\s#]|icon[_-])yes(?:\s|$)/],
];

function signOf(icon: Element): string | undefined {
  const { class: classes, 'data-icon': name, 'data-testid': testName } = icon.attribs;
  const symbol = findNear(icon, 3, (inner) => inner.name === 'use')?.attribs.href?.replace(/.*#/, '');
  // Tailwind's names for the horizontal axis, such as `translate-x-full`, are no crosses.
  const names = [
    classes?.replace(/\S*(?:translate|overflow|gap|space|inset|scale|border)-x\S*/g, ''),
    name,
    testName,
    symbol,
  ].join(' ');
  const words = names
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[_-]+/g, ' ');
  return (SIGNS.find(([, pattern]) => pattern.test(words)) ??
    WORD_SIGNS.find(([, pattern]) => pattern.test(names)))?.[0];
}

/** In a table of features, a cell often holds nothing but an icon, whose label or name is the cell's value. */
function iconLabelOf(element: Element): string | undefined {
  if (!ICON_TAGS.has(element.name)) return undefined;
  let cell = parentOf(element);
  for (let up = 1; cell && cell.name !== 'td' && !cell.attribs.role?.endsWith('cell'); up++)
    cell = up < ICON_DEPTH ? parentOf(cell) : undefined;
  if (!cell || labelOf(cell) !== '') return undefined;
  const isLabelled = ({ name, attribs }: Element): boolean =>
    name === 'title' || name === 'img' || !!(attribs['aria-label'] ?? attribs.title);
  const isPlain = (): boolean =>
    !findNear(element, 6, isLabelled) && !findNear(cell, 6, ({ name }) => name === 'button');
  const label = element.attribs['aria-label'] ?? element.attribs.title ?? (isPlain() ? signOf(element) : undefined);
  return label ? ` ${label} ` : undefined;
}

/** The text that stands for a drawing or an emoji's picture; undefined for other elements. */
export function standInOf(element: Element, isInLayoutTable = false): string | undefined {
  if (element.name === 'img') return hasEmojiClass(element) ? element.attribs.alt : undefined;
  const label = isInLayoutTable ? undefined : iconLabelOf(element);
  if (label || element.name !== 'svg') return label;
  if (element.attribs['aria-hidden'] === 'true') return '';
  const title = element.children.find((child) => isTag(child) && child.name === 'title');
  return title ? ` ${textOf(title)} ` : '';
}

const PLAYER_LABELS: ReadonlyMap<string, string> = new Map([
  ['video', 'Video'],
  ['audio', 'Audio'],
]);

/** A player or a titled frame, as the link that Markdown can carry in its place. */
export function embedOf(element: Element): { label: string; url: string } | undefined {
  const { name, attribs } = element;
  if (name !== 'iframe' && !PLAYER_LABELS.has(name)) return undefined;
  const label = attribs.title?.trim() || PLAYER_LABELS.get(name);
  const url =
    attribs['data-src'] ?? attribs.src ?? findNear(element, 6, (child) => child.name === 'source')?.attribs.src;
  return label && url && !/^(?:about|blob|data|javascript):/i.test(url) ? { label, url } : undefined;
}
