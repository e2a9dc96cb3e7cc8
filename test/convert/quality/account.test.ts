import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { convertResource } from '../../../src/convert/index.js';
import { gradeOf } from '../../../src/convert/quality/grade.js';
import { account, write } from '../markdown/write.js';

const filler = Array.from(
  { length: 200 },
  (_, index) => `<p>Step ${index} of the guide explains one more thing.</p>`,
).join('');
const PAGE = `<h1>Tea</h1>${filler}<p>Never pour boiling water on green leaves.</p>
  <table><tr><th>Zone<th>Item<tr><td>North<td>Sencha<tr><td>South<td>Assam</table>
  <pre>brew --time 3</pre><ul><li><a href="/cups">Cups</a><li><img src="/pot.png" alt="A pot"></ul>`;
const replacing = (from, to) => ({ damage: (markdown) => markdown.replace(from, to) });

describe('conversion', () => {
  it('gives a faithful page an A, with its structure counted on both sides', () => {
    const structure = { headings: 1, tables: 1, rows: 3, codeBlocks: 1, listItems: 2, links: 1, images: 1 };
    expect(account(PAGE, { keptWords: 80 })).toEqual({
      grade: 'A',
      reasons: [],
      recall: 1,
      kept: 0.8,
      noise: 0,
      partial: false,
      warnings: [],
      missing: [],
      structure: { before: structure, after: structure },
    });
  });

  it('sees one dropped paragraph in a long page, and quotes it', () => {
    const quality = account(PAGE, replacing(/Never.*/, ''));
    expect(quality).toMatchObject({ grade: 'B', missing: ['Never pour boiling water on green leaves.'] });
    expect(quality.recall).toBeLessThan(1);
  });

  it('gives C when much of the text is gone', () => {
    const quality = account(PAGE, replacing(/Step 1\d\d.*/g, ''));
    expect(quality.grade).toBe('C');
    expect(quality.recall).toBeCloseTo(0.5, 1);
  });

  it('sees a cell in the wrong column, though every word is there', () => {
    const quality = account(PAGE, replacing('| South | Assam |', '| Assam | South |'));
    expect(quality).toMatchObject({
      grade: 'B',
      reasons: ['2 table cells changed column'],
      missing: ['South', 'Assam'],
    });
    expect(quality.recall).toBeLessThan(1);
  });

  it('sees a table or a listing that became prose', () => {
    expect(account(PAGE, replacing('| --- | --- |\n', '')).reasons).toContain('tables fell from 1 to 0');
    expect(account(PAGE, replacing(/```/g, '')).reasons).toEqual(['code blocks fell from 1 to 0']);
  });

  it('sees text that a parser hides', () => {
    expect(account(PAGE, replacing(/Never.*/, '<!-- $& -->')).grade).toBe('B');
  });

  it('counts added and doubled words as noise', () => {
    const quality = account('<p>Open daily from nine</p>', { damage: (markdown) => `${markdown} ${markdown}` });
    expect(quality).toMatchObject({ grade: 'B', recall: 1, noise: 0.5 });
  });

  it('measures Chinese by its characters', () => {
    const quality = account('<p>安装软件包。</p><p>然后重新启动系统再登录。</p>', replacing(/安装.*/, ''));
    expect(quality).toMatchObject({ grade: 'C', recall: 0.6875, missing: ['安装软件包。'] });
  });

  it('has no figures where there is no text', () => {
    const quality = account('<img src="/a.png" alt="Only a picture">', { visibleWords: 0, keptWords: 0 });
    expect(quality).toMatchObject({ grade: 'B', recall: null, kept: null, noise: null });
    expect(account('').grade).toBe('C');
  });

  it('names what Markdown does not carry', () => {
    const html = '<p>See below.</p><svg><text>a</text><text>b</text></svg><img src="data:image/png;base64,AAAA">';
    expect(account(html).warnings).toEqual([expect.stringMatching(/SVG.*1$/), expect.stringMatching(/^Images.*1$/)]);
  });
});

describe('text that was dropped as a control', () => {
  const SENTENCE = 'Unplug the kettle before you descale it.';
  const listing = (inside, beside = '') => `<div class="highlight">${beside}<pre>${inside}make tea</pre></div>`;

  it.each([
    ['a widget', `<p class="hideme">${SENTENCE}</p>`, SENTENCE],
    ['a toolbar', listing('', `<p class="lang">${SENTENCE}</p>`), SENTENCE],
    ['an icon', '<p class="material-icons">清洗水壶之前请先拔掉电源插头。</p>', '清洗水壶之前请先拔掉电源插头。'],
    ['a gutter', `<table><tr><td><span class="ln">1</span> ${SENTENCE}<td><pre>make</pre></table>`, `1 ${SENTENCE}`],
    ['a typeset copy', `<p class="MathJax">${SENTENCE}</p><script type="math/tex">n^2</script>`, SENTENCE],
    ['part of a formula', `<div class="katex"><math alttext="n^2"></math>${SENTENCE}</div>`, SENTENCE],
    ['a button', listing(`<button>${SENTENCE} It may burn you.</button>`), `${SENTENCE} It may burn you.`],
  ])('is a loss when prose was taken for %s', (_, html, sample) => {
    expect(account(PAGE + html)).toMatchObject({ grade: 'B', missing: [sample] });
  });

  it.each([
    listing('<button>Den Code in die Zwischenablage kopieren</button>'),
    listing('<button>コードをクリップボードにコピー</button>'),
    listing(
      '',
      '<div class="toolbar"><span>Shell session</span><button>Copy this code to the clipboard</button></div>',
    ),
    '<p><a href="/tea">Tea<span class="hideme"> (opens in a new tab)</span></a></p>',
    '<a class="skip-link" href="#main">Aller directement au contenu principal</a>',
    `<h2>${SENTENCE} Or not</h2><a class="sl-anchor-link" href="#a">Section titled “${SENTENCE} Or not”</a>`,
    '<table><tr><td class="gutter"><pre>1\n2\n3\n4\n5</pre><td class="code"><pre>a\nb\nc\nd\ne</pre></table>',
    String.raw`<span class="MathJax">sin x + cos x + log y + max z</span><script type="math/tex">\sin x+\cos x+\log_2 y+\max z</script>`,
    `<div class="ttc"><div class="ttname">descale</div><div class="ttdoc">${SENTENCE}</div></div>`,
  ])('is none in %s', (html) => {
    expect(account(PAGE + html)).toMatchObject({ grade: 'A', recall: 1 });
  });

  it('keeps a price whose class is also that of Doxygen’s tooltips', () => {
    expect(write('<p>Prix : <span class="ttc">19,90 €</span>').markdown).toBe('Prix : 19,90 €');
  });
});

describe('raw HTML in the Markdown', () => {
  const html = '<table><tr><th>Step<th>How<tr><td>Brew<td><ul><li>Boil</ul><pre>brew</pre></table>';

  it('is counted, and its cells are placed', () => {
    const { structure } = account(html);
    expect(structure.after).toEqual({ ...structure.before, tables: 1, rows: 2, listItems: 1, codeBlocks: 1 });
    expect(account(html, replacing('<td>Brew', '<td></td><td>Brew')).reasons).toContain('2 table cells changed column');
  });

  it('hides what a browser would hide', () => {
    expect(account(PAGE, replacing(/(Never)(.*)/, '$1 <template>$2</template>')).grade).toBe('B');
  });
});

describe('grading again', () => {
  it('needs only the losses and the warnings that a conversion carries', async () => {
    const resource = { bytes: Buffer.from(PAGE), contentType: 'text/html' };
    const convert = async (warnings) =>
      structuredClone((await convertResource({ resource, rules: { wholePage: true }, warnings })).conversion);
    const [early, late] = [
      { message: 'Slow', partial: false },
      { message: 'A frame is missing', partial: true },
    ];
    const { losses, warnings, quality } = await convert([early]);
    expect(quality.grade).toBe('A');
    expect(gradeOf(losses, [...warnings, late])).toEqual((await convert([early, late])).quality);
  });

  it('loads nothing but its thresholds', () => {
    const importsOf = (name) =>
      readFileSync(new URL(`../../../src/convert/quality/${name}.ts`, import.meta.url), 'utf8').match(
        /(?<=^import (?!type )[^']*')[^']+/gm,
      );
    expect([importsOf('grade'), importsOf('thresholds')]).toEqual([['./thresholds.js'], null]);
  });
});

describe('capture and extraction', () => {
  const block = (words, score) => ({ text: 'A block\n in doubt', words, reason: 'unlikely', score });

  it('marks a page partial on a partial warning only', () => {
    const warned = (partial) => account(PAGE, { warnings: [{ message: 'Look', partial }] });
    expect(warned(true)).toMatchObject({ grade: 'C', partial: true, warnings: ['Look'] });
    expect(warned(false)).toMatchObject({ grade: 'A', partial: false, warnings: ['Look'] });
  });

  it('lowers the grade for blocks dropped in doubt, and quotes them', () => {
    expect(account(PAGE, { dropped: [block(90, 0.3)] })).toMatchObject({ grade: 'B', missing: ['A block in doubt'] });
    expect(account(PAGE, { dropped: [block(900, 0.3)] }).grade).toBe('C');
  });

  it('lowers the grade for one sentence that leaves a gap, however long the page', () => {
    const gap = { ...block(12, 0.3), leavesGap: true };
    expect(account(PAGE, { keptWords: 5000, dropped: [gap] })).toMatchObject({
      grade: 'B',
      reasons: ['extraction left out 1 passage from inside the content'],
      missing: ['A block in doubt'],
    });
  });

  it('forgives a doubt of less than one word on a tiny page', () => {
    expect(account(PAGE, { keptWords: 10, dropped: [block(6, 0.13)] }).grade).toBe('A');
    expect(account(PAGE, { keptWords: 10, dropped: [block(6, 0.3)] }).grade).toBe('B');
  });

  it('does not count what was dropped with confidence, or by rule', () => {
    expect(account(PAGE, { dropped: [block(300, 0.001), block(900, undefined)] }).grade).toBe('A');
  });

  it.each(['whole-page', 'plain-text'])('never gives an A after stepping down to %s', (step) => {
    expect(account(PAGE, { attempts: [{ step: 'main-content', error: 'empty' }, { step }] }).grade).toBe('B');
  });

  it('gives an A to a whole page that was asked for', () => {
    expect(account(PAGE, { attempts: [{ step: 'whole-page' }] }).grade).toBe('A');
  });
});
