import MarkdownIt from 'markdown-it';
import { describe, expect, it } from 'vitest';
import { account, write } from './write.js';

const note = (kind, body) => `<div class="admonition ${kind}">${body}</div>`;

describe('an alert', () => {
  it.each([
    [note('warning', '<p>Hot.</p>'), '> [!WARNING]\n> Hot.'],
    [`<ol><li>Boil.${note('warning', '<p>Hot.</p>')}</ol>`, '1. Boil.\n   > **Warning**\n   >\n   > Hot.'],
    [`<blockquote>${note('tip', 'Stir.')}</blockquote>`, '> > **Tip**\n> >\n> > Stir.'],
    [note('note', `<p>Tea.</p>${note('tip', 'Stir.')}`), '> [!NOTE]\n> Tea.\n>\n> > **Tip**\n> >\n> > Stir.'],
  ])('has a marker only at the top level: %s', (html, markdown) => {
    expect(write(html).markdown).toBe(markdown);
    expect(account(html)).toMatchObject({ grade: 'A', noise: 0 });
  });
});

describe('TeX', () => {
  const inline = (tex) => `<math alttext="${tex}"></math>`;
  const display = (tex) => `<math display="block" alttext="${tex}"></math>`;

  it.each(['n^2', 'x_i + y_i', String.raw`\sum_{k=1}^n \frac{a_k}{2}`, 'a * b'])('stays plain as %s', (tex) => {
    expect(write(inline(tex) + display(tex)).markdown).toBe(`$${tex}$\n\n$$${tex}$$`);
  });

  // GitHub looks for formulas in what its Markdown parser gives.
  it.each([String.raw`\{1, 2\}`, String.raw`a \\ b`, String.raw`5\,\%`, 'a*b*c', '{a}_i + b_{j}', 'a~b~c'])(
    'comes through a Markdown parser unchanged as %s',
    (tex) => {
      const rendered = (html) => new MarkdownIt().render(write(html).markdown);
      const guarded = `$<code>${tex}</code>$`;
      expect(rendered(`<p>So ${inline(tex)}.`)).toBe(`<p>So ${guarded}.</p>\n`);
      expect(rendered(display(tex))).toBe(`<pre><code class="language-math">${tex}\n</code></pre>\n`);
      expect(rendered(`<ul><li>${display(tex)}</ul>`)).toContain(`<li>${guarded}</li>`);
      expect(rendered(`<table><tr><th>a<th>b<tr><td>c<td>${display(tex)}</table>`)).toContain(`<td>${guarded}</td>`);
      expect(account(`<p>So ${inline(tex)}.</p>${display(tex)}`)).toMatchObject({ grade: 'A', recall: 1, noise: 0 });
    },
  );
});
