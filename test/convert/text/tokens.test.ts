import { expect, it } from 'vitest';
import { loadTokenCounter } from '../../../src/convert/text/tokens.js';

it('counts tokens, and takes a quoted special token for text', async () => {
  const count = await loadTokenCounter();
  expect(count('Hello, world!')).toBe(4);
  expect(count('<|endoftext|>')).toBeGreaterThan(1);
});
