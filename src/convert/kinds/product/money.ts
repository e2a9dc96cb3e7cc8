import { withPlainDigits } from '../digits.js';

/** A sum of money in a text. */
export interface Money {
  readonly amount: number;
  /** The currency's sign or code, as written. Empty for a bare number. */
  readonly sign: string;
  readonly start: number;
  readonly end: number;
}

/** Signs that one currency alone uses. `$`, `¥` and `kr` are not among them. */
const CODES: ReadonlyMap<string, string> = new Map(
  `€ EUR,£ GBP,₹ INR,₽ RUB,руб RUB,₩ KRW,원 KRW,円 JPY,₪ ILS,₺ TRY,TL TRY,₴ UAH,грн UAH,₫ VND,đ VND,฿ THB,บาท THB,₱ PHP,₦ NGN,₸ KZT,৳ BDT,zł PLN,Kč CZK,Ft HUF,lei RON,лв BGN,Rp IDR,RM MYR,R$ BRL,US$ USD,CA$ CAD,A$ AUD,AU$ AUD,NZ$ NZD,HK$ HKD,NT$ TWD,S$ SGD,MX$ MXN,S/ PEN,ر.س SAR,د.إ AED,ج.م EGP,د.ك KWD`
    .split(',')
    .map((pair) => pair.split(' ') as [string, string]),
);
const ISO_CODES = new Set(Intl.supportedValuesOf('currency'));
const LETTER_SIGNS = [...CODES.keys(), ...'kr Kr Rs Fr kn din р ريال تومان'.split(' ')]
  .filter((sign) => !/\p{Sc}/u.test(sign))
  .join('|')
  .replaceAll('.', '\\.');
const SIGN = String.raw`(?:(?<!\p{L})[A-Z]{1,2} ?(?=\$))?\p{Sc}|[円元원]|(?<!\p{L})(?:${LETTER_SIGNS}|[A-Z]{3})(?!\p{L})`;
const SIGN_BEFORE = new RegExp(String.raw`(${SIGN})\.?[ \u200e\u200f]*$`, 'u');
const SIGN_AFTER = new RegExp(String.raw`^[ \u200e\u200f]*(${SIGN})`, 'u');
/** It starts from the digit, which is far quicker to find than a sign. */
const ANY_SIGN = new RegExp(
  String.raw`\p{Nd}(?:(?<=(?:${SIGN})\.?[\s\u200e\u200f]*.)|[-–,.:]*[\s\u200e\u200f]*(?:${SIGN}))`,
  'u',
);
const SIGN_REACH = 8;
/** Thousands come in threes, or in India in twos. A dash stands for no cents. */
const NUMBER = /(?:\d{1,3}(?:(?:,\d\d)+,\d{3}|(?:[ .,'’]\d{3})+)(?!\d)|\d+)(?:[.,]\d{1,3}(?!\d)|[.,:][-–]+)?/g;

/** The ISO 4217 code for a sign, if it can stand for only one. */
export const codeOf = (sign = ''): string | undefined =>
  ISO_CODES.has(sign.toUpperCase()) ? sign.toUpperCase() : CODES.get(sign.replace(' ', ''));

const decimals = new Map<string, number>();

function decimalsOf(currency: string | undefined): number {
  if (!currency || !ISO_CODES.has(currency)) return 2;
  if (!decimals.has(currency)) {
    const format = new Intl.NumberFormat('en', { style: 'currency', currency });
    decimals.set(currency, format.resolvedOptions().maximumFractionDigits ?? 2);
  }
  return decimals.get(currency)!;
}

/** With the currency's number of decimals, or more where the amount has more. */
export function decimalOf(amount: number, currency: string | undefined): string {
  const fixed = amount.toFixed(decimalsOf(currency));
  return Number(fixed) === amount ? fixed : amount.toFixed(Number(amount.toFixed(2)) === amount ? 2 : 3);
}

/** Three digits after the last mark are thousands, unless another mark came before or the currency has mils. */
function amountOf(number: string, currency: string | undefined): number {
  if (!/\D/.test(number)) return Number(number);
  const [, whole = number, mark = '', last = ''] = /^(.*)([.,])(\d+)$/.exec(number) ?? [];
  const isDecimal =
    last.length !== 3 ||
    /^0$|\d{4}/.test(whole) ||
    (!whole.includes(mark) && (/\D/.test(whole) || decimalsOf(currency) === 3));
  return Number(`${whole.replace(/\D/g, '')}${isDecimal ? '.' : ''}${last}`);
}

const known = (match: RegExpExecArray | null): RegExpExecArray | undefined =>
  match && (!/^[A-Z]{3}$/.test(match[1]!) || ISO_CODES.has(match[1]!)) ? match : undefined;

/** A quick test, which passes more than is money. */
export const mayHoldMoney = (text: string): boolean => ANY_SIGN.test(text);

/** The numbers in a line with single spaces, each with its currency's sign if it has one. */
export function moneyIn(line: string, currency?: string): Money[] {
  const text = withPlainDigits(line).replace(/[٫．]/g, '.').replace(/[٬，]/g, ',');
  const found: Money[] = [];
  for (let match = NUMBER.exec(text); match; match = NUMBER.exec(text)) {
    const { 0: number, index } = match;
    const end = index + number.length;
    const before = known(SIGN_BEFORE.exec(text.slice(Math.max(found.at(-1)?.end ?? 0, index - SIGN_REACH), index)));
    const rest = text.slice(end, end + SIGN_REACH);
    // In "2 $30", the sign is the next number's.
    const after = before || /^ \p{Sc}\d/u.test(rest) ? undefined : known(SIGN_AFTER.exec(rest));
    if (/^ ?%/.test(rest)) continue;
    const sign = (before ?? after)?.[1] ?? '';
    const amount = amountOf(number, codeOf(sign) ?? currency);
    found.push({ amount, sign, start: index - (before?.[0].length ?? 0), end: end + (after?.[0].length ?? 0) });
  }
  return found;
}

/** A price in structured data has a decimal point, unless its template wrote it as for a reader. */
export function statedAmountOf(value: unknown, currency?: string): number | undefined {
  const text = typeof value === 'string' || typeof value === 'number' ? String(value).replace(/\s+/g, ' ').trim() : '';
  if (!text) return undefined;
  const isPlain = /^\d+(?:\.\d+)?$/.test(text) && !(/^\d{1,3}\.(?!000)\d{3}$/.test(text) && decimalsOf(currency) === 0);
  const amount = isPlain ? Number(Number(text).toFixed(3)) : moneyIn(text, currency)[0]?.amount;
  // Shops state 0 for what has no price.
  return amount && amount < Number.MAX_SAFE_INTEGER ? amount : undefined;
}

/** Whether a line with single spaces has a number with a currency's sign. */
export const holdsPrice = (line: string): boolean => moneyIn(line).some(({ sign }) => sign);
