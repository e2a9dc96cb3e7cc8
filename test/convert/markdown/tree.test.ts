import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { build, write } from '../../../src/convert/markdown/index.js';
import { bodyOf, PAGE_URL } from './write.js';

const folder = new URL('fixtures/', import.meta.url);
const read = (name) => readFileSync(new URL(name, folder), 'utf8');
const treeOf = (html, options = {}) => build(bodyOf(html), { baseUrl: PAGE_URL, pageUrl: PAGE_URL, ...options });

function frozen(value) {
  if (typeof value === 'object') Object.values(value).forEach(frozen);
  return Object.freeze(value);
}

it('builds mdast', () => {
  const text = (value) => ({ type: 'text', value });
  const link = { type: 'link', url: 'https://example.com/tea', title: '', children: [text('a_*')] };
  expect(treeOf('<h2>Tea</h2><blockquote>See <a href="/tea">a_*</a></blockquote>').children).toEqual([
    { type: 'heading', depth: 2, children: [text('Tea')] },
    { type: 'blockquote', children: [{ type: 'paragraph', children: [text('See '), link] }] },
  ]);
});

it.each(readdirSync(folder).filter((name) => name.endsWith('.in.html')))(
  'writes a frozen JSON copy of the tree of %s, twice over',
  (name) => {
    const tree = frozen(JSON.parse(JSON.stringify(treeOf(read(name)))));
    const golden = read(name.replace('.in.html', '.out.md')).trimEnd();
    expect([write(tree), write(tree)]).toEqual([golden, golden]);
  },
);

it('writes one tree with other image targets', () => {
  const [pot, chart] = ['https://example.com/pot.png', 'data:image/png;base64,AAAA'];
  const html = `<img src="/pot.png" alt="Pot"> <img src="${chart}" alt="<b>"><table><tr><th>a<tr><td><ul><li><img src="/pot.png"></table>`;
  const tree = treeOf(html, { mayBeSaved: () => true });
  expect(tree.images).toEqual([pot, chart]);
  const saved = write(tree, new Map(tree.images.map((source, at) => [source, `${at}.png`])));
  expect(saved).toMatch(/^!\[Pot\]\(0\.png\) !\[\\<b>\]\(1\.png\)\n.*<img src="0\.png"/s);
  expect(write(tree)).toContain(`![Pot](${pot}) \\<b\\>\n`);
});
