/** Arabic, Persian, Devanagari, Bengali, Thai and full-width. */
const OTHER_DIGIT = /[٠-٩۰-۹०-९০-৯๐-๙０-９]/;
const OTHER_DIGITS = new RegExp(OTHER_DIGIT, 'g');

/** Each run of digits starts at a multiple of 16, but for the Indian ones. */
const plainDigitOf = (digit: string): string =>
  String((digit.charCodeAt(0) & 15) - (digit >= '०' && digit <= '৯' ? 6 : 0));

/** The search spares nearly all texts the far slower replacement. */
export const withPlainDigits = (text: string): string =>
  OTHER_DIGIT.test(text) ? text.replace(OTHER_DIGITS, plainDigitOf) : text;
