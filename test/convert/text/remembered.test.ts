import { expect, test } from 'vitest';
import { remembered } from '../../../src/convert/text/remembered.js';

test('a text is computed once, whatever it spells', () => {
  const asked = [];
  const lengthOf = remembered((text) => (asked.push(text), text.length));
  const texts = ['', '__proto__', 'constructor', '007', '7'];
  expect([...texts, ...texts].map((text) => lengthOf(text))).toEqual([0, 9, 11, 3, 1, 0, 9, 11, 3, 1]);
  expect(asked).toEqual(texts);
});

test('it does not grow without end', () => {
  let calls = 0;
  const count = remembered(() => ++calls);
  for (let at = 0; at < 10_000; at++) count(`text ${at}`);
  expect(count('text 0')).toBe(10_001);
});
