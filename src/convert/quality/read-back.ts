import type { Document } from 'domhandler';
import MarkdownIt, { type RendererRule, type StateInline } from 'markdown-it';
import footnotes from 'markdown-it-footnote';
import { parseHtml } from '../html/parse.js';

/** TeX between dollar signs. Prices use the same sign, so it must look like TeX and hold no Markdown. */
const FORMULA = /(\$\$?)(?! )((?:[^$`\\\n]|\\.){1,5000})(?<! )\1(?!\d)/y;
const TEX_SIGN = /\\[a-zA-Z]|\^|_\{|\w\*\w/;
const ALERT_MARKER = /(<blockquote>\n<p>)\[!(N|T|I|W|C)(OTE|IP|MPORTANT|ARNING|AUTION)\]/g;

const TASK_MARKER = /(<li>(?:\n<p>)?)\[([ x])\] /g;

function formula(state: StateInline, silent: boolean): boolean {
  if (state.src[state.pos] !== '$') return false;
  FORMULA.lastIndex = state.pos;
  const [whole, , tex = ''] = FORMULA.exec(state.src) ?? [];
  if (!whole || state.pos + whole.length > state.posMax || !TEX_SIGN.test(tex) || /\]\(|<\S/.test(tex)) return false;
  if (!silent) state.pending += whole;
  state.pos += whole.length;
  return true;
}

const noteLabel: RendererRule = (tokens, index) =>
  `<sup>${parser.utils.escapeHtml((tokens[index]?.meta as { label: string }).label)}</sup>`;

const parser = new MarkdownIt({ html: true }).use(footnotes).disable(['footnote_inline', 'footnote_tail']);
parser.inline.ruler.before('escape', 'formula', formula);
// Targets are only counted here, and encoding them is the parser's dearest step.
parser.normalizeLink = parser.normalizeLinkText = (url) => url;
parser.renderer.rules.footnote_ref = noteLabel;
// Notes are rendered where they stand: the plugin's step that gathers them is quadratic.
parser.renderer.rules.footnote_reference_open = (...call) => `<li>${noteLabel(...call)}`;
parser.renderer.rules.footnote_reference_close = () => '</li>';

/** What a reader of the Markdown gets: CommonMark with GFM's tables, footnotes, alerts and math, as a tree. */
export function readBack(markdown: string): Document {
  const html = parser
    .render(markdown)
    .replace(ALERT_MARKER, (_, tags: string, initial: string, rest: string) => tags + initial + rest.toLowerCase())
    .replace(TASK_MARKER, (_, tags: string, state) => tags + (state === 'x' ? '☑ ' : '☐ '));
  return parseHtml(html);
}
