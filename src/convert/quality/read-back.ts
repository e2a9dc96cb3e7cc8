import { isTag, type Document } from 'domhandler';
import MarkdownIt, { type Env, type RendererRule, type StateCore, type StateInline, type Token } from 'markdown-it';
import footnotes from 'markdown-it-footnote';
import { parseHtml } from '../html/parse.js';
import { traverse, type Leave } from '../html/traverse.js';
import { Surveyor } from './survey.js';
import { BLOCK_END, type Tally } from './tally.js';

/** TeX between dollar signs. Prices use the same sign, so it must look like TeX and hold no Markdown. */
const FORMULA = /(\$\$?)(?! )((?:[^$`\\\n]|\\.){1,5000})(?<! )\1(?!\d)/y;
const TEX_SIGN = /\\[a-zA-Z]|\^|_\{|\w\*\w/;
const ALERT_MARKER = /^\[!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]/;
/** The tags that need no HTML parser to be understood, and of those the ones that part words. */
const PLAIN_TAG = /^<\/?(?:(br|sub|sup)|code|del|em|strong)>$/;

/** Up to the next sign at which one of the parser's inline rules can start. */
const PLAIN_TEXT = /[^\n!$&*<[\\\]_`~]+/y;

/** The parser's own rule reads letter by letter, and stops at a dozen more signs, for plugins that we do not use. */
function text(state: StateInline, silent: boolean): boolean {
  PLAIN_TEXT.lastIndex = state.pos;
  if (!PLAIN_TEXT.test(state.src)) return false;
  const end = Math.min(PLAIN_TEXT.lastIndex, state.posMax);
  if (!silent) state.pending += state.src.slice(state.pos, end);
  state.pos = end;
  return true;
}

/** Keeps the TeX of a Markdown document as it was typed. The account reads without this, as GitHub does. */
function formula(state: StateInline, silent: boolean): boolean {
  if (state.src[state.pos] !== '$' || !state.env.keepsTex) return false;
  FORMULA.lastIndex = state.pos;
  const [whole, , tex = ''] = FORMULA.exec(state.src) ?? [];
  if (!whole || state.pos + whole.length > state.posMax || !TEX_SIGN.test(tex) || /\]\(|<\S/.test(tex)) return false;
  if (!silent) state.pending += whole;
  state.pos += whole.length;
  return true;
}

/** Shows an alert's marker as its name, and a task's as its box. */
function showMarkers({ tokens }: StateCore): void {
  tokens.forEach(({ children }, at) => {
    const first = children?.[0];
    if (first?.type !== 'text' || !first.content.startsWith('[')) return;
    const container = tokens[at - 2]?.type;
    if (container === 'blockquote_open')
      first.content = first.content.replace(ALERT_MARKER, (marker) => marker[2] + marker.slice(3, -1).toLowerCase());
    if (container === 'list_item_open') first.content = first.content.replace(/^\[ \] /, '☐ ').replace(/^\[x\] /, '☑ ');
  });
}

const noteLabelOf = (note: Token | undefined): string => (note?.meta as { label: string }).label;
const noteLabel: RendererRule = (tokens, at) => `<sup>${parser.utils.escapeHtml(noteLabelOf(tokens[at]))}</sup>`;

// Notes are read where they stand: the plugin's step that gathers them is quadratic.
const parser = new MarkdownIt({ html: true })
  .use(footnotes)
  .disable(['footnote_inline', 'footnote_tail', 'linkify', 'replacements', 'smartquotes']);
parser.inline.ruler.at('text', text);
parser.inline.ruler.before('escape', 'formula', formula);
parser.core.ruler.push('markers', showMarkers);
// Targets are only counted here, and encoding them is the parser's dearest step.
parser.normalizeLink = parser.normalizeLinkText = (url) => url;
parser.renderer.rules.footnote_ref = noteLabel;
parser.renderer.rules.footnote_reference_open = (...call) => `<li>${noteLabel(...call)}`;
parser.renderer.rules.footnote_reference_close = () => '</li>';

/** The Markdown as a tree of HTML, for plain text. The account has no need of one. */
export const readBack = (markdown: string): Document => parseHtml(parser.render(markdown, { keepsTex: true }));

const needsHtmlParser = ({ type, content }: Token): boolean => type === 'html_inline' && !PLAIN_TAG.test(content);

/** What a reader of the Markdown gets, from the tokens of CommonMark with GFM's tables, footnotes, alerts and tasks. */
export function surveyMarkdown(markdown: string, definitions?: Env): Tally {
  const tally = new Surveyor();
  const leavers: Leave[] = [];
  let column = 0;
  const readHtml = (html: string): void =>
    traverse(parseHtml(html), (node) =>
      tally.visit(node, isTag(node) && node.name === 'pre' ? { type: 'listing' } : undefined),
    );

  const open = (token: Token): Leave => {
    switch (token.type) {
      case 'heading_open':
        return tally.openHeading();
      case 'link_open':
        return token.attrGet('href') === '#' ? undefined : tally.count('links');
      case 'list_item_open':
      case 'footnote_reference_open':
        return tally.count('listItems');
      case 'table_open':
        return tally.count('tables');
      case 'tr_open':
        column = 0;
        return tally.count('rows');
      default:
        return token.tag === 'td' || token.tag === 'th' ? tally.openCell(column++, false) : undefined;
    }
  };

  const read = (token: Token): void => {
    const { type, content, children } = token;
    if (type === 'text' || type === 'code_inline') return tally.show(content);
    if (token.nesting > 0) leavers.push(open(token));
    else if (token.nesting < 0) leavers.pop()?.();
    else if (type === 'inline' && children?.some(needsHtmlParser))
      readHtml(parser.renderer.renderInline(children, parser.options, {}));
    else if (type === 'inline') children?.forEach(read);
    else if (type === 'html_block') readHtml(content);
    else if (type === 'fence' || type === 'code_block') {
      if (token.info !== 'math' && /\S/.test(content)) tally.structure.codeBlocks++;
      tally.show(content);
    } else if (type === 'image') tally.addImage(String(token.attrGet('src')));
    if (type === 'footnote_ref' || type === 'footnote_reference_open') tally.show(` ${noteLabelOf(token)} `);
    else if (token.block) tally.part(BLOCK_END);
    else if (type === 'html_inline' ? PLAIN_TAG.exec(content)?.[1] : token.tag === 'br' || token.tag === 'img')
      tally.part(' ');
  };
  parser.parse(markdown, { ...definitions }).forEach(read);
  return tally;
}
