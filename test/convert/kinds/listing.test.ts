import { describe, expect, it } from 'vitest';
import { converted } from '../support.js';

const url = 'https://example.org/list';
const numbers = Array.from({ length: 10 }, (_, at) => at + 1);
const page = (title: string, body: string) =>
  `<!doctype html><title>${title}</title><meta property="og:title" content="${title}"><nav><a href="/">Home</a></nav><main><h1>${title}</h1>${body}</main>`;
const grid = numbers
  .map(
    (n) =>
      `<li class="tile"><form><a href="/p/${n}">Czajnik model ${n}</a><div class="c">${n}9,00 zł</div></form></li>`,
  )
  .join('');

describe('a listing', () => {
  it('keeps every product with its link and its price', async () => {
    const { markdown, kind } = await converted(page('Czajniki', `<ul class="related">${grid}</ul>`), { url });
    expect(kind).toBe('listing');
    for (const n of numbers)
      expect(markdown).toMatch(new RegExp(`\\[Czajnik model ${n}\\]\\(https://example.org/p/${n}\\)\\s+${n}9,00 zł`));
  });

  it('keeps every teaser with its link and its date', async () => {
    const teasers = numbers.map(
      (n) =>
        `<div class="t"><h2><a href="/n/${n}">港口新闻第${n}期</a></h2><div class="meta">2024年3月${n}日</div><p>本周渡轮照常运行，码头的维修工程即将结束。</p></div>`,
    );
    const { markdown, kind } = await converted(page('新闻', teasers.join('')), { url });
    expect(kind).toBe('listing');
    for (const n of numbers) expect(markdown).toContain(`(https://example.org/n/${n})\n\n2024年3月${n}日`);
  });

  it('drops the button that every item has', async () => {
    const withButtons = grid.replaceAll('</form>', '<div><a href="/koszyk">Do koszyka</a></div></form>');
    const { markdown } = await converted(page('Czajniki', `<ul>${withButtons}</ul>`), { url });
    expect(markdown).toContain('Czajnik model 10');
    expect(markdown).not.toContain('Do koszyka');
  });

  it("is not made of a manual's table of contents", async () => {
    const cards = numbers.map(
      (n) =>
        `<div class="card"><h2><a href="/docs/${n}">Step number ${n}</a></h2><p>How to take this step, and what to do next.</p></div>`,
    );
    expect((await converted(page('Guides', cards.join('')), { url: 'https://example.org/docs/' })).kind).toBe(
      'documentation',
    );
  });

  it('is not made of the offers under a long text', async () => {
    const text =
      '<p>A kettle boils faster when it holds only the water that you need, and it lasts longer when you descale it every month.</p>';
    expect(
      (await converted(page('Kettles', `${text.repeat(12)}<ul class="related">${grid}</ul>`), { url })).kind,
    ).not.toBe('listing');
  });
});

describe("a blog's post", () => {
  const text =
    '<p>Die Fähre lag den ganzen Winter auf der Werft, und nun fährt sie wieder jede Stunde über den Fluss.</p>';
  const post = (href: string, level = 2) =>
    `<article><header><h${level}><a href="${href}">Die Fähre fährt wieder</a></h${level}><time class="published" datetime="2024-05-04">4. Mai</time> <span class="author">Mei Tanaka</span></header>${text.repeat(4)}</article>`;

  it.each([1, 2])('lends an archive neither its date nor its author, under a heading of level %i', async (level) => {
    const { kind, metadata, markdown } = await converted(page('Archiv', post('/faehre', level)), { url });
    expect([kind, metadata.publishedAt, metadata.author]).toEqual(['listing', undefined, undefined]);
    expect(markdown).toContain('jede Stunde');
  });

  it.each([
    ['its heading links to itself', page('Blog', post('/list/'))],
    ['its heading links to its source', page('Die Fähre fährt wieder – Blog', post('https://other.example/x'))],
    ['its heading is its author', page('Forum', post('/members/mei.7/'))],
  ])('keeps both on its own page, where %s', async (_, html) => {
    expect((await converted(html, { url })).metadata).toMatchObject({
      publishedAt: '2024-05-04',
      author: 'Mei Tanaka',
    });
  });
});

it('a listing has no date of publication, whatever its head says', async () => {
  const html = `<meta name="date" content="2020-01-02">${page('Czajniki', `<ul>${grid}</ul>`)}`;
  const { kind, metadata } = await converted(html, { url });
  expect(kind).toBe('listing');
  expect(metadata).not.toHaveProperty('publishedAt');
});
