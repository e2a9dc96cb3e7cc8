// How times are written in many languages, from Unicode's locale data.

/** A page may state no language, or a wrong one. */
const LANGUAGES =
  'en ar cs da de el es fa fi fr he hi hu id it ja ko nb nl pl pt ro ru sv th tr uk vi zh zh-Hant'.split(' ');
const UNITS = ['second', 'minute', 'hour', 'day', 'week', 'month', 'year'] as const;
/** Between them they take every plural form. */
const AMOUNTS = [1, 2, 3, 5, 11, 21];
const TOKEN = /\p{Nd}+|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Thai}]|[\p{L}\p{M}]+/gu;
/** The locale data has only figures, and people write "an hour ago". */
const AMOUNT = /^(?:\p{Nd}+|an?|one|eine[mr]|un[ae]?|uma?|een|en|ett)$/u;
const MAX_TOKENS = 20;

/** Whether each form counts in months or years. */
const forms = new Map([['just now', false]]);
const known = new Set<string>();
let months: Set<string> | undefined;

const keyOf = (tokens: readonly string[]): string =>
  tokens.map((token) => token.toLowerCase().replace(AMOUNT, '0')).join(' ');

function learnForms(language: string): void {
  known.add(language);
  const add = (form: string, isLong: boolean): void => {
    if (!/^[-−]/.test(form)) forms.set(keyOf(form.match(TOKEN) ?? []), isLong);
  };
  for (const style of ['long', 'short', 'narrow'] as const) {
    const format = new Intl.RelativeTimeFormat(language, { style });
    for (const unit of UNITS)
      for (const amount of AMOUNTS) add(format.format(-amount, unit), unit === 'month' || unit === 'year');
  }
  const named = new Intl.RelativeTimeFormat(language, { numeric: 'auto' });
  for (const form of [named.format(-1, 'day'), named.format(0, 'day'), named.format(0, 'second')]) add(form, false);
}

/**
 * The text with one sign for each "3 hours ago".
 * @param isSentence then months and years stay, as they may be history.
 */
export function withoutRelativeTimes(text: string, isSentence: boolean, language = ''): string {
  const stated = /^[a-z]{2,3}(?![a-z])/.exec(language.toLowerCase()) ?? [];
  for (const each of [...LANGUAGES, ...stated]) if (!known.has(each)) learnForms(each);
  const tokens = [...text.matchAll(TOKEN)];
  let [result, copied] = ['', 0];
  for (let start = 0; start < tokens.length; start++) {
    for (let end = Math.min(start + MAX_TOKENS, tokens.length); end > start; end--) {
      const isLong = forms.get(keyOf(tokens.slice(start, end).map(([token]) => token)));
      if (isLong === undefined || (isLong && isSentence)) continue;
      const last = tokens[end - 1]!;
      result += `${text.slice(copied, tokens[start]!.index)}⏲`;
      [copied, start] = [last.index + last[0].length, end - 1];
    }
  }
  return result + text.slice(copied);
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
