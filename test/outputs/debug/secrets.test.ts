import { expect, test } from 'vitest';
import { pageRedactorFor } from '../../../src/outputs/debug/secrets.js';

test.each(['"a1-token"', '&quot;a1-token&quot;', '&#34;a1-token&#34;'])(
  'removes a secret that a page spells %s',
  (spelling) => {
    expect(pageRedactorFor(['"a1-token"'])(`<p>${spelling}</p>`)).toBe('<p>REMOVED</p>');
  },
);
