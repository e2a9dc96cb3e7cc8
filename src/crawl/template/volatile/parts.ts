import { QUERY_OF_PICTURE } from '../../../convert/text/pictures.js';
import { wordsOf } from '../../../convert/text/words.js';

export const TARGET = /(?<=\]\()[^)\s]+/g;
const PAGE_LINK = /(?<!!)\[(?:[^\]\\]|\\.|\]\([^)]*\)(?=[^[]*\]\())*\]\((https?:[^)\s]+)/;
const FILE_NAME = /\.(?!html?$|php$|aspx?$)\w{2,4}$/;
const FENCE = /^[\s>]*(?:`{3,}|~{3,})/;
const SEPARATOR = /\s[·•|/–—-]\s|[|｜，]|,\s|(?<=[.。])\s(?=\p{Lu})/u;
/** A time, a hash or a signature is longer. */
const SHORT_PAIR = /^[\w-]+=[^&]{1,7}$/;
const CACHE_KEY = /^(?:_\w*|[vtr]|ver(?:sion)?|ts|time\w*|cb|rev|hash|rand\w*|rnd|\w*cache\w*|bust\w*|x-amz-[\w-]+)=/i;
const TEASER = { leadWords: 4, words: 50, blurbLines: 2 };
const MAX_LABEL_WORDS = 6;

/** A line of Markdown, or a run of lines that lead to other pages of the site. */
export interface Part {
  readonly lines: string[];
  readonly isCode: boolean;
  readonly targets: string[];
}

export const plainOf = (line: string): string => line.replace(/\]\([^)]*\)/g, '').replace(/[\\*_[]|^[\s>#]+/g, '');
export const wordCountOf = (line: string): number => wordsOf(plainOf(line)).length;
export const phrasesOf = (line: string): string[] => plainOf(line).split(SEPARATOR);
export const isLabel = (line: string): boolean => line.startsWith('#') || wordCountOf(line) <= MAX_LABEL_WORDS;

function teasedBy(line: string, origin: string): string | undefined {
  const link = line.length < 2000 && !line.startsWith('|') && PAGE_LINK.exec(line);
  if (!link || !link[1]!.startsWith(`${origin}/`) || FILE_NAME.test(URL.parse(link[1]!)?.pathname ?? ''))
    return undefined;
  const lead = line.slice(0, link.index);
  // A link in the middle of a sentence is part of the text.
  const isSetOff = !/\p{L}/u.test(lead) || (/[:：]\W*$/.test(lead) && wordCountOf(lead) <= TEASER.leadWords);
  return isSetOff && wordCountOf(line) <= TEASER.words ? link[1] : undefined;
}

/** The part of a picture's query that chooses among pictures, as in `plan.png?floor=2`. */
function choicesIn(query: string): string {
  const pairs = query.slice(1).split(/&(?:amp;)?/);
  const choices = pairs.filter((pair) => SHORT_PAIR.test(pair) && !CACHE_KEY.test(pair));
  return choices.length > 0 ? `?${choices.join('&')}` : '';
}

/** Pictures lose the queries that keep them out of a cache, or sign them. */
export function partsOf(markdown: string, origin: string): Part[] {
  const parts: Part[] = [];
  let [isCode, room] = [false, 0];
  for (const written of markdown.split('\n')) {
    if (FENCE.test(written)) isCode = !isCode;
    if (!isCode && !/[^\s>]/.test(written)) continue;
    const line = isCode
      ? written
      : written.replace(/(?<=\]\(|<img [^>]*src=")[^)\s"]+/g, (target) => target.replace(QUERY_OF_PICTURE, choicesIn));
    const target = isCode ? undefined : teasedBy(line, origin);
    const last = parts.at(-1);
    const isBlurb = !target && !isCode && room-- > 0 && !line.startsWith('#') && wordCountOf(line) <= TEASER.words;
    if (last?.targets.length && (target || isBlurb)) last.lines.push(line);
    else parts.push({ lines: [line], isCode, targets: [] });
    if (target) parts.at(-1)!.targets.push(target);
    // Only a card, whose link is its heading, has lines of its own below.
    if (!isBlurb) room = target && /^[\s\d.*+-]*#/.test(line) ? TEASER.blurbLines : 0;
  }
  return parts;
}
