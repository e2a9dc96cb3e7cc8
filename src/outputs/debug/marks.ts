import { isTag, isText, type AnyNode, type Element } from 'domhandler';
import { decode } from '../../convert/decode.js';
import { UNSEEN } from '../../convert/extract/cuts.js';
import { readMetadata } from '../../convert/extract/index.js';
import { BLOCK_TAGS, tagSet, UNSEEN_TAGS } from '../../convert/html/markup.js';
import type { ConversionJob } from '../../convert/job.js';
import { readKind } from '../../convert/kinds/index.js';
import { parsePage } from '../../convert/parse-page.js';
import { selectInTemplate } from '../../convert/template/index.js';
import { escapeHtml } from '../../convert/documents/markup.js';
import { partsOf, type Parts } from './parts.js';

/** Any other element becomes a `div` or a `span`, and only numbers survive of its attributes. */
const SHOWN_TAGS = tagSet(
  'b blockquote br caption code dd dl dt em h1 h2 h3 h4 h5 h6 i li ol p pre strong sub sup table tbody td tfoot th thead tr u ul',
);

export interface MarkedPage {
  /** The page's structure and text with nothing that could run or load. Dropped parts carry `data-dropped`. */
  readonly html: string;
  readonly visibleWords: number;
  readonly keptWords: number;
  /** Words by the rule that dropped them, the most first. */
  readonly dropped: { readonly reason: string; readonly words: number }[];
  readonly parts: Parts;
}

/** Shows the selection that a job's conversion made: its bytes, frames and rules go through the same phases. */
export function markPage(
  { resource, frames, rules, template }: ConversionJob,
  html = decode(resource, 'html').text,
): MarkedPage {
  const page = parsePage({ ...resource, html, frames });
  const metadata = readMetadata(page);
  const { selection } = selectInTemplate(page, rules, metadata, template);
  const { body, cuts, visibleWords, keptWords, dropped } = readKind(page, rules, metadata, selection).selection;
  const totals = new Map<string, number>();
  for (const { reason, words } of dropped) totals.set(reason, (totals.get(reason) ?? 0) + words);
  return {
    html: write(body, cuts),
    visibleWords,
    keptWords,
    dropped: [...totals].map(([reason, words]) => ({ reason, words })).sort((a, b) => b.words - a.words),
    parts: partsOf(page.document, { body, cuts }),
  };
}

function write(body: Element, reasons: ReadonlyMap<AnyNode, string>): string {
  let html = '';
  const stack: (AnyNode | string)[] = [body];
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    if (typeof node === 'string') {
      html += node;
      continue;
    }
    const reason = reasons.get(node);
    if (reason === UNSEEN) continue;
    const mark = reason === undefined ? '' : ` data-dropped="${escapeHtml(reason)}"`;
    const leaf = isText(node) ? node.data : isTag(node) ? standInFor(node) : '';
    if (leaf !== undefined) {
      html += mark && leaf.trim() ? `<span${mark}>${escapeHtml(leaf)}</span>` : escapeHtml(leaf);
    } else if (isTag(node)) {
      const name = tagFor(node);
      html += `<${name}${mark}${spansOf(node)}>`;
      if (name !== 'br') stack.push(`</${name}>`);
      for (const child of node.children.toReversed()) stack.push(child);
    }
  }
  return html;
}

/** The text to show for an element whose children are not shown. */
function standInFor({ name, attribs, children: [first] }: Element): string | undefined {
  if (name === 'img') return attribs.alt ? `[image: ${attribs.alt}]` : '[image]';
  if (name === 'iframe' || name === 'frame') return `[frame: ${attribs.src ?? ''}]`;
  if (name === 'script' && attribs.type?.startsWith('math/tex') && first && isText(first)) return `$${first.data}$`;
  return UNSEEN_TAGS.has(name) || name === 'svg' ? '' : undefined;
}

function tagFor({ name }: Element): string {
  if (name === 'a') return 'u';
  if (SHOWN_TAGS.has(name)) return name;
  return BLOCK_TAGS.has(name) ? 'div' : 'span';
}

function spansOf({ attribs }: Element): string {
  return ['colspan', 'rowspan']
    .map((name) => (/^\d+$/.test(attribs[name] ?? '') ? ` ${name}="${attribs[name]}"` : ''))
    .join('');
}
