import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Handler } from '../../support/site.js';
import { fileBrowser } from './support.js';

const { render } = fileBrowser();

const installedFile: Handler = async (request) => ({
  headers: { 'content-type': 'text/javascript' },
  body: await readFile(join('node_modules', request.url!.split('?')[0]!)).catch(() => ''),
});
const FORMULAS = String.raw`<p>Area \(n^2 &lt; m\) in all.</p><p>\[\sum_i x_i\]</p>`;

test('recovers the TeX that MathJax 3 has replaced', async () => {
  const page = await render({
    '/': `${FORMULAS}<script async src="/mathjax/es5/tex-chtml.js"></script>`,
    '*': installedFile,
  });
  expect(page.$('p').first().html()).toBe('Area <script type="math/tex">n^2 < m</script> in all.');
  expect(page.texts('script[type="math/tex; mode=display"]')).toEqual([String.raw`\sum_i x_i`]);
});

test('drops the drawings that MathJax 2 puts before its scripts', async () => {
  const page = await render(
    `<p>Area <span class="MathJax_Preview">n2</span><span class="MathJax_CHTML">n2</span><script type="math/tex">n^2</script></p>`,
  );
  expect(page.$('p').html()).toBe('Area <script type="math/tex">n^2</script>');
});
