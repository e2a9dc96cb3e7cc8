import MarkdownIt, { type Token } from 'markdown-it';

// Without `reference`, a link's definition is a paragraph like any other, and so is never lost.
const parser = new MarkdownIt({ html: true }).disable('reference');
// Only the text of a link is ever used.
parser.normalizeLink = (url) => url;
const MARKUP = /[\n\\`*_~[<&]/;

/** A top-level block of Markdown, as it was written. */
export interface Block {
  /** The parser's first token for it. */
  readonly token: Token;
  readonly text: string;
  /** Where it starts, from 0. */
  readonly line: number;
  /** Of a list: each item. */
  readonly items: readonly string[];
  /** Of a heading: its inline Markdown. */
  readonly label?: string;
}

/** The parser's block tokens, whose maps give their lines. What is inline stays unparsed. */
export function blockTokensOf(markdown: string): Token[] {
  const tokens: Token[] = [];
  parser.block.parse(markdown, parser, {}, tokens);
  return tokens;
}

export function blocksOf(markdown: string): Block[] {
  const starts: { token: Token; label?: string; itemLines: number[] }[] = [];
  blockTokensOf(markdown).forEach((token, index, tokens) => {
    if (!token.map) return;
    const label = token.type === 'heading_open' ? tokens[index + 1]!.content : undefined;
    if (token.level === 0) starts.push({ token, label, itemLines: [] });
    else if (token.level === 1 && token.type === 'list_item_open') starts.at(-1)!.itemLines.push(token.map[0]);
  });
  const lines = markdown.split('\n');
  const between = (from: number, to?: number): string => lines.slice(from, to).join('\n').trimEnd();
  // Each block runs to the start of the next, so that no line falls between them.
  return starts.map(({ token, label, itemLines }, index) => {
    const end = starts[index + 1]?.token.map![0];
    const items = itemLines.map((line, item) => between(line, itemLines[item + 1] ?? end));
    return { token, label, items, line: token.map![0], text: between(token.map![0], end) };
  });
}

/** What inline Markdown shows. */
export function shownTextOf(inline: string): string {
  if (!MARKUP.test(inline)) return inline.trim();
  const shown = ({ type, content }: Token): string =>
    type === 'text' || type === 'code_inline' ? content : type.endsWith('break') ? ' ' : '';
  return (parser.parseInline(inline, {})[0]?.children ?? []).map(shown).join('').trim();
}
