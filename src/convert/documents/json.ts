import { withoutControls } from '../html/markup.js';
import { LEAD_IN, PIECE_LENGTH, type DocumentContent, type Piece } from './content.js';
import { escapeHtml } from './markup.js';

const MIN_FENCE = 3;
const MAX_BACKTICKS = 16;
/** No cut falls inside a character or a line end. */
const STRETCH = new RegExp(`[^]{1,${PIECE_LENGTH}}\\n?`, 'gu');

/** One block of code, as it was written. */
export function readJson(text: string): DocumentContent {
  return { pieces: piecesOf(withoutControls(text).replace(/\r\n?/g, '\n')), metadata: {}, warnings: [] };
}

function* piecesOf(text: string): Generator<Piece, void, void> {
  const block = (code: string): string => `<pre><code class="language-json">${escapeHtml(code)}</code></pre>`;
  let longest = 0;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  if (longest > MAX_BACKTICKS) return yield { html: block(text) };
  // On both sides of each cut, so that all pieces get the same fence and keep their white space.
  const mark = LEAD_IN + '`'.repeat(longest) + LEAD_IN;
  const fence = '`'.repeat(Math.max(MIN_FENCE, longest + 1));
  const filled = text.trimEnd();
  for (const { 0: stretch, index } of filled.matchAll(STRETCH)) {
    const isLast = index + stretch.length === filled.length;
    const code = (index > 0 ? mark : '') + (isLast ? text.slice(index) : stretch + mark);
    if (index === 0 || isLast) yield { html: block(code), continues: index > 0 ? 'code' : undefined };
    else
      yield {
        get html() {
          return block(code);
        },
        continues: 'code',
        markdown: `${fence}\n${code}\n${fence}`,
      };
  }
}
