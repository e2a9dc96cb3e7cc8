import fc from 'fast-check';
import { DomUtils } from 'htmlparser2';
import { expect, test } from 'vitest';
import { contentOf, scorePage, select, selectScored } from '../../../src/convert/extract/index.js';
import { RULES } from '../../../src/convert/extract/rules/index.js';
import { findElements, textOf } from '../../../src/convert/html/walk.js';
import { parsePage } from '../../../src/convert/parse-page.js';
import { article, newsPage, PROSE } from './pages.js';

test.each([
  ['the model', newsPage('<p hidden>Secret</p><script>run()</script>'), {}],
  ['selectors', newsPage(), { selector: 'article', remove: ['h1'] }],
  ['<noscript>', `<body><div id="app"></div><noscript><p>${PROSE.join('</p><p>')}</p></noscript>`, {}],
])('choosing by %s, and changing the content, leave the page as it was', (_, html, rules) => {
  const page = parsePage({ html });
  const before = DomUtils.getOuterHTML(page.document);
  const selection = select(page, rules);
  const content = contentOf(selection);
  const written = DomUtils.getOuterHTML(content);
  expect(written).toContain(`<p>${PROSE[1]}</p>`);
  for (const element of findElements(content, () => true)) {
    element.attribs.class = 'changed';
    element.children.length = 0;
  }
  expect(DomUtils.getOuterHTML(page.document)).toBe(before);
  expect(DomUtils.getOuterHTML(contentOf(selection))).toBe(written);
  expect(DomUtils.getOuterHTML(contentOf(select(page, rules)))).toBe(written);
});

test('each verdict names the rule that made it', () => {
  const html = article(
    '<p hidden>Secret</p><div role="dialog">Accept</div><div class="toc"><a href="#a">Top</a></div>',
  );
  const { verdicts } = select(parsePage({ html }), {});
  const ruleFor = (text: string) =>
    verdicts.decidedBy[verdicts.layout.blocks.findIndex((block) => block.text === text)];
  expect(['Secret', 'Accept', 'Top', 'Pricing', PROSE[0]!].map(ruleFor)).toEqual([
    'hidden',
    'dialog',
    'inner-boilerplate',
    'outside-landmarks',
    'model',
  ]);
});

test('one scored page can be selected from again, without a rule', () => {
  const scored = scorePage(parsePage({ html: article(`<p hidden>Secret. ${PROSE[0]}</p>`) }), {});
  const others = RULES.filter(({ name }) => name !== 'hidden');
  expect(textOf(contentOf(selectScored(scored, others)))).toContain('Secret');
  expect(textOf(contentOf(selectScored(scored)))).not.toContain('Secret');
});

test('the index lists the elements of the tree in its order, however the parser moved them', () => {
  const tags = 'a b p div table tr td h1 template frameset head meta body select svg x-a'.split(' ');
  const parts = [...tags.flatMap((tag) => [`<${tag}>`, `</${tag}>`]), 'text', '<iframe srcdoc="<p>in"></iframe>'];
  const page = fc.array(fc.constantFrom(...parts, '<template shadowrootmode="open">'), { maxLength: 25, size: 'max' });
  fc.assert(
    fc.property(page, (pieces) => {
      const parsed = parsePage({ html: pieces.join('') });
      const walked = findElements(parsed.document, () => true);
      expect(parsed.elements.map((element) => walked.indexOf(element))).toEqual(walked.map((_, at) => at));
      expect(parsed.all('p').length).toBe(walked.filter(({ name }) => name === 'p').length);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a headline that the model doubts stays, beside content that no landmark marks', () => {
  const html = `<div class="top">Mills of the river</div><div class="text"><p>${PROSE.join('</p><p>')}</p></div>`;
  const scored = { ...scorePage(parsePage({ html }), {}), scores: Float32Array.of(0.4, 1, 1, 1) };
  const { keep, decidedBy } = selectScored(scored).verdicts;
  expect([keep[0], decidedBy[0]]).toEqual([1, 'likely-text']);
});

test('code that the model drops stays, between posts that it keeps', () => {
  const post = (body: string) =>
    `<div class="post"><div class="who">Ann</div><div class="post-body">${body}</div><a href="/r">Reply</a></div>`;
  const posts = [`<p>${PROSE[0]}</p>`, '<pre>error: wrong state</pre>', `<p>${PROSE[1]}</p>`].map(post).join('');
  const page = scorePage(parsePage({ html: newsPage(posts) }), {});
  const scores = Float32Array.from(page.layout.blocks, ({ text }) => Number(PROSE.includes(text)));
  const textUnder = (rules = RULES) => textOf(contentOf(selectScored({ ...page, scores }, rules)));
  expect(textUnder()).toContain('wrong state');
  expect(textUnder(RULES.filter(({ name }) => name !== 'code-between'))).not.toContain('wrong state');
});
