import { expect, test } from 'vitest';
import { codeOf, decimalOf, moneyIn, statedAmountOf } from '../../../src/convert/kinds/product/money.js';

test.each([
  ['$1,299.00', '1299.00', undefined],
  ['1.299,00 €', '1299.00', 'EUR'],
  ['1.299 €', '1299.00', 'EUR'],
  ['1 299,9 zł', '1299.90', 'PLN'],
  ["CHF 1'299.50", '1299.50', 'CHF'],
  ['€ 12,-', '12.00', 'EUR'],
  ['1.299,- kr.', '1299.00', undefined],
  ['₹1,29,999', '129999.00', 'INR'],
  ['R$ 2.499,90', '2499.90', 'BRL'],
  ['Rp 1.250.000', '1250000', 'IDR'],
  ['税込12,800円', '12800', 'JPY'],
  ['１２，８００円', '12800', 'JPY'],
  ['30,000원', '30000', 'KRW'],
  ['12 490 руб.', '12490.00', 'RUB'],
  ['١٢٩٫٥٠ ر.س', '129.50', 'SAR'],
  ['KWD 12.750', '12.750', 'KWD'],
  ['£0.125', '0.125', 'GBP'],
  ['-20% US $8.5', '8.50', 'USD'],
])('%s is %s', (text, decimal, code) => {
  const [{ amount, sign }] = moneyIn(text) as [ReturnType<typeof moneyIn>[0]];
  expect([amount, codeOf(sign)]).toEqual([Number(decimal), code]);
  if (code !== 'IDR') expect(decimalOf(amount, code)).toBe(decimal);
});

test('each sign goes to one number', () => {
  const read = (text: string) => moneyIn(text).map(({ amount, sign }) => sign + amount);
  expect(read('79,90 € 71,91 €')).toEqual(['€79.9', '€71.91']);
  expect(read('Pack of 2 $30')).toEqual(['2', '$30']);
  expect(read('SKU 400')).toEqual(['400']);
});

test.each([
  [1299, 'USD', 1299],
  ['67.8400', 'EUR', 67.84],
  ['1.299,00', 'EUR', 1299],
  ['24.990', 'CLP', 24990],
  ['0.00', 'USD', undefined],
  ['call us', 'USD', undefined],
  [{ value: 3 }, 'USD', undefined],
])('the stated price %j in %s is %s', (value, currency, amount) => {
  expect(statedAmountOf(value, currency)).toBe(amount);
});
