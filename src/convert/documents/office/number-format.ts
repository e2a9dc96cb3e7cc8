import { format, getFormatFromId, isDateFormat, isValidFormat } from 'numfmt';

/** Excel keeps this many digits; the rest of a stored number is binary noise. */
const SIGNIFICANT_DIGITS = 15;
const DAYS_FROM_1900_TO_1904 = 1462;
/** Excel shows these in the reader's own locale, so the file does not say how they look. */
const LOCAL_DATE_FORMATS: Record<number, string> = { 14: 'yyyy-mm-dd', 22: 'yyyy-mm-dd hh:mm' };
const isEastAsianDate = (id: number): boolean => (id >= 27 && id <= 31) || id === 36 || (id >= 50 && id <= 58);

export function builtInFormat(id: number): string | undefined {
  return LOCAL_DATE_FORMATS[isEastAsianDate(id) ? 14 : id] ?? getFormatFromId(id);
}

/** A stored number as Excel shows it in a column that is wide enough. */
export function formatNumber(stored: string, pattern: string | undefined, countsFrom1904 = false): string {
  const value = Number(stored);
  if (stored === '' || !Number.isFinite(value)) return stored;
  if (!pattern || /^(general|@)$/i.test(pattern) || !isValidFormat(pattern))
    return /^-?\d+$/.test(stored) ? stored : String(Number(value.toPrecision(SIGNIFICANT_DIGITS)));
  const shift = countsFrom1904 && isDateFormat(pattern) && !/\[[hms]+\]/i.test(pattern) ? DAYS_FROM_1900_TO_1904 : 0;
  return format(pattern, value + shift, { nbsp: false, throws: false }).trim();
}
