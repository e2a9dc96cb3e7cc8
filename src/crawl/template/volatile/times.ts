// How times are written in many languages, from Unicode's locale data.

/** A page may state no language, or a wrong one. */
const LANGUAGES =
  'en ar cs da de el es fa fi fr he hi hu id it ja ko nb nl pl pt ro ru sv th tr uk vi zh zh-Hant'.split(' ');
const SECONDS = { second: 1, minute: 60, hour: 3600, day: 86_400, week: 604_800, month: 2_629_800, year: 31_557_600 };
const UNITS = Object.keys(SECONDS) as (keyof typeof SECONDS)[];
/** Between them they take every plural form. */
const AMOUNTS = [1, 2, 3, 5, 11, 21];
const TOKEN = /\p{Nd}+|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Thai}]|[\p{L}\p{M}]+/gu;
/** The locale data has only figures, and people write "an hour ago". */
const AMOUNT = /^(?:\p{Nd}+|an?|one|eine[mr]|un[ae]?|uma?|een|en|ett)$/u;
const MAX_TOKENS = 20;

interface Age {
  readonly amount: number;
  /** In seconds. */
  readonly unit: number;
}

/** What each form says, where it has no figure to give the amount. */
const forms = new Map<string, Age>([['just now', { amount: 0, unit: SECONDS.minute }]]);
const known = new Set<string>();
let months: Set<string> | undefined;

const keyOf = (tokens: readonly string[]): string =>
  tokens.map((token) => token.toLowerCase().replace(AMOUNT, '0')).join(' ');

function learnForms(language: string): void {
  known.add(language);
  const add = (form: string, amount: number, unit: number): void => {
    if (!/^[-−]/.test(form)) forms.set(keyOf(form.match(TOKEN) ?? []), { amount, unit });
  };
  for (const style of ['long', 'short', 'narrow'] as const) {
    const format = new Intl.RelativeTimeFormat(language, { style });
    for (const unit of UNITS)
      for (const amount of AMOUNTS.toReversed()) add(format.format(-amount, unit), amount, SECONDS[unit]);
  }
  const named = new Intl.RelativeTimeFormat(language, { numeric: 'auto' });
  for (const days of [1, 0]) add(named.format(-days, 'day'), days, SECONDS.day);
  add(named.format(0, 'second'), 0, SECONDS.minute);
}

/** In any script: Unicode has each one's digits in a row, from zero. */
function numberOf(figure: string): number {
  const valueOf = (code: number): number =>
    /\p{Nd}/u.test(String.fromCodePoint(code - 1)) ? valueOf(code - 1) + 1 : 0;
  return [...figure].reduce((sum, digit) => sum * 10 + (valueOf(digit.codePointAt(0)!) % 10), 0);
}

/** Whether `elapsed` seconds can turn one age into the other, as the thing grows older or happens anew. */
export function canAge(before: Age, now: Age, elapsed: number): boolean {
  const [old, age] = [before.amount * before.unit, now.amount * now.unit];
  const slack = Math.max(before.unit, now.unit);
  return age <= elapsed + now.unit || (age >= old - slack && age <= old + elapsed + slack);
}

/**
 * The text with one sign for each "3 hours ago", and the ages that these gave.
 * @param isSentence then months and years stay, as they may be history.
 */
export function withoutRelativeTimes(text: string, isSentence: boolean, language = ''): { text: string; ages: Age[] } {
  const stated = /^[a-z]{2,3}(?![a-z])/.exec(language.toLowerCase()) ?? [];
  for (const each of [...LANGUAGES, ...stated]) if (!known.has(each)) learnForms(each);
  const tokens = [...text.matchAll(TOKEN)];
  const ages: Age[] = [];
  let [result, copied] = ['', 0];
  for (let start = 0; start < tokens.length; start++) {
    for (let end = Math.min(start + MAX_TOKENS, tokens.length); end > start; end--) {
      const words = tokens.slice(start, end).map(([token]) => token);
      const form = forms.get(keyOf(words));
      if (!form || (form.unit >= SECONDS.month && isSentence)) continue;
      const figure = words.find((word) => /^\p{Nd}/u.test(word));
      ages.push(figure ? { ...form, amount: numberOf(figure) } : form);
      const last = tokens[end - 1]!;
      result += `${text.slice(copied, tokens[start]!.index)}⏲`;
      [copied, start] = [last.index + last[0].length, end - 1];
    }
  }
  return { text: result + text.slice(copied), ages };
}

export function namesMonth(text: string): boolean {
  months ??= new Set(
    LANGUAGES.flatMap((language) =>
      (['long', 'short'] as const).flatMap((month) => {
        const format = new Intl.DateTimeFormat(language, { month, day: 'numeric', timeZone: 'UTC' });
        const partsOf = (_: unknown, at: number): Intl.DateTimeFormatPart[] => format.formatToParts(Date.UTC(2001, at));
        const parts = Array.from({ length: 12 }, partsOf).flat();
        return parts.flatMap(({ type, value }) => (type === 'month' && value.toLowerCase().match(/\p{L}{3,}/u)) || []);
      }),
    ),
  );
  return (text.toLowerCase().match(TOKEN) ?? []).some((token) => months!.has(token));
}
