import { expect, it } from 'vitest';
import { plainTextOf } from '../../../src/convert/quality/plain-text.js';

it.each([
  ['# Title\n\nA [link](/url "title") ![alt](/i.png) a\\_b', 'Title\n\nA link a_b'],
  ['- one\n  - two\n- [x] done', 'one\ntwo\n☑ done'],
  ['| a | b | c |\n| --- | --- | --- |\n|  | 1<br>2 | 3 |', 'a\tb\tc\n\t1 2\t3'],
  ['```\n  indented\n\nlines\n```\n\nafter', '  indented\n\nlines\n\nafter'],
  ['2<sup>7</sup> and $`\\{a\\}_{i} \\in b_{j}`$ for $5 or **$6**', '2^7 and $\\{a\\}_{i} \\in b_{j}$ for $5 or $6'],
  ['typed as $\\{a\\}_{i} \\in b_{j}$', 'typed as $\\{a\\}_{i} \\in b_{j}$'],
  ['> [!WARNING]\n> Hot.', 'Warning\nHot.'],
  ['Said[^1].\n\n[^1]: By me.', 'Said^1.\n\n^1\n\nBy me.'],
  ['<script>f()</script>\n\ntext', 'text'],
])('reads %j', (markdown, text) => {
  expect(plainTextOf(markdown)).toBe(text);
});
