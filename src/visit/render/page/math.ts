import { escapeScript } from './markup.js';

interface MathItem {
  readonly math: string;
  /** Null for an escaped dollar sign. */
  readonly display: boolean | null;
  readonly typesetRoot?: Element | null;
  readonly inputJax: { readonly name: string };
}

/** The markup to write in place of each formula that MathJax has drawn: its source. */
export function findFormulas(): Map<Element, string> {
  const formulas = new Map<Element, string>();

  // MathJax 2 leaves the source in a script, and draws before it.
  for (const script of document.querySelectorAll('script[type^="math/"]')) {
    const isMathMl = script.matches('[type^="math/mml"]');
    if (isMathMl) formulas.set(script, script.textContent);
    else if (!script.matches('[type^="math/tex"]')) continue;
    let drawn = script.previousElementSibling;
    while (drawn?.matches('[class*="MathJax"], .MJXc-display')) {
      formulas.set(drawn, '');
      drawn = drawn.previousElementSibling;
    }
  }

  // MathJax 3 and 4 keep it in their own list.
  const { MathJax } = window as { MathJax?: { startup?: { document?: { math?: Iterable<MathItem> } } } };
  for (const { math, display, typesetRoot, inputJax } of MathJax?.startup?.document?.math ?? []) {
    if (!typesetRoot || display === null) continue;
    if (inputJax.name === 'MathML') formulas.set(typesetRoot, math);
    if (inputJax.name !== 'TeX') continue;
    formulas.set(
      typesetRoot,
      `<script type="math/tex${display ? '; mode=display' : ''}">${escapeScript(math)}</script>`,
    );
  }
  return formulas;
}
