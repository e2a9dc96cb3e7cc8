import { holdsPrice } from '../../../convert/kinds/product/money.js';
import { wordsOf } from '../../../convert/text/words.js';
import { namesMonth } from './times.js';

const FIGURE = /\d+(?:[.,'’\s]\d{3})*(?:(?:[.,]\d)?[kKM](?!\p{L}))?/gu;
const MAX_WORDS = { label: 4, sentence: 12 };
/** A prior only: a counter under any other name is known by how it moves. */
const COUNTER_NAME = new RegExp(
  String.raw`(?<!\p{L})(?:(?:page ?|post )?views?|viewed|hits|visit(?:s|ed|ors?)|reads|accessed|aufrufe?|aufgerufen|abgerufen|zugriffe|gelesen|besucher|vues?|consultée?|visit[ae]s?|vistas|lecturas|visuali[sz]\p{L}+|weergaven|bekeken|visningar|wyświetl\p{L}+|odsłon\p{L}*|zobrazení|görüntülenme|dilihat|lượt xem|просмотр\p{L}*|перегляд\p{L}*)(?!\p{L})|次?(?:浏览|瀏覽|阅读|閱讀|点击|點擊|访问|閲覧|アクセス)[量次回数數]*|조회수?|مشاهد\p{L}*|بازدید|👁`,
  'iu',
);
const UNIT = /\d\s?(?:[%°]|(?:[kmcµ]?[gmlwv]|[kmgt]i?b|lbs?|oz|ft|in|h|min|s)(?!\p{L}))/iu;

/** A figure that has changed, and may be a counter. */
export interface Count {
  /** The words around it. */
  readonly wording: string;
  readonly rise: number;
  /** Its words call it a count of views. */
  readonly isNamed: boolean;
  readonly isLabel: boolean;
  /** It has risen, and has no other word than that name. "Includes 3 visits" needs more evidence. */
  readonly isPlain: boolean;
}

const valueOf = (figure: string): number =>
  /[km]$/i.test(figure)
    ? parseFloat(figure.replace(',', '.')) * (figure.endsWith('M') ? 1e6 : 1e3)
    : Number(figure.replace(/\D/g, ''));

/** Words are cut short, since their endings follow the figure. */
export const wordingOf = (text: string): string =>
  wordsOf(text.toLowerCase().replace(FIGURE, ' 0 '))
    .map((word) => word.slice(0, 4))
    .join(' ');

/** Undefined unless the two phrases differ in just one whole number, which is no price, measure or part of a date. */
export function countOf(before: string, now: string, isSentence: boolean): Count | undefined {
  const wording = wordingOf(now);
  // In a script without spaces each character is a word.
  const words = wording.split(' ').reduce((sum, word) => sum + (/^[^\0-\u0dff]$/.test(word) ? 0.5 : 1), 0);
  if (wording !== wordingOf(before) || words > MAX_WORDS.sentence) return undefined;
  const figuresOf = (text: string): RegExpExecArray[] => [...text.matchAll(FIGURE)];
  const [old, figures] = [figuresOf(before), figuresOf(now)];
  const changed = figures.filter(([figure], at) => figure !== old[at]?.[0]);
  if (changed.length !== 1 || old.length !== figures.length) return undefined;
  const { 0: figure, index } = changed[0]!;
  const [lead, rest] = [now.slice(0, index), now.slice(index + figure.length)];
  const isPart = /\d[.,:/-]$/.test(lead) || /^[.,:/-]\d/.test(rest);
  if (isPart || UNIT.test(figure + rest.slice(0, 5)) || holdsPrice(now)) return undefined;
  const oldFigure = old[figures.indexOf(changed[0]!)]![0];
  // From one round figure to another is a quota or a limit.
  if (figure.endsWith('00') && oldFigure.endsWith('00')) return undefined;
  const rise = valueOf(figure) - valueOf(oldFigure);
  const [wordsBefore, wordsAfter] = [/\D*$/.exec(lead)![0], /^\D*/.exec(rest)![0]];
  // Among several figures, a name with a colon belongs to the one after it, and any other to the one before.
  const name = figures.length === 1 ? now : /[:：]\s*$/.test(lead) ? wordsBefore : wordsAfter;
  const isNamed = COUNTER_NAME.test(name);
  if (!isNamed && (figures.length > 1 || rise <= 0 || namesMonth(now))) return undefined;
  const isLabel = !isSentence && (words <= MAX_WORDS.label || figures.length > 1);
  const isPlain = isNamed && isLabel && rise > 0 && !/\p{L}/u.test(name.replace(FIGURE, '').replace(COUNTER_NAME, ''));
  return { wording, rise, isNamed, isLabel, isPlain };
}
