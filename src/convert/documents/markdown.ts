import { createRequire } from 'node:module';
import htmlTags from 'html-tags';
import MarkdownIt, { type Env, type Token } from 'markdown-it';
import footnotes from 'markdown-it-footnote';
import type * as Yaml from 'yaml';
import { withoutControls } from '../html/markup.js';
import { statedMetadata, type DocumentContent, type Passage, type Piece } from './content.js';
import { blocksOf, stretchesOf } from './stretches.js';

const FRONT_MATTER = /^---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)/s;
const TAG_NAME = /<\/?([a-z][^\s/>]*)/gi;
const SCRIPT_DEFINITION = /^ *\[.*\]:\s*<?(javascript|vbscript|data):.*$/gim;
const FOOTNOTE = /\[\^[^\]\s]{1,100}\]:/;
const PROSE_TOKENS = new Set([
  ...['inline', 'text', 'code_inline', 'softbreak', 'hardbreak', 'hr'],
  ...['paragraph', 'blockquote', 'em', 'strong', 's'].flatMap((name) => [`${name}_open`, `${name}_close`]),
]);
const MAX_NAMED_FIELDS = 10;
const HTML_TAGS = new Set<string>([...htmlTags, 'center', 'font', 'tt']);

type Parser = InstanceType<typeof MarkdownIt>;
type Syntax = 'markdown' | 'text';

const withHtml = parserOf({ html: true });
const withoutHtml = parserOf({ html: false });
const keepingLines = parserOf({ html: false, breaks: true });
const withoutTables = parserOf({ html: true }).disable('table');
const blocksOnly = parserOf({ html: true });
blocksOnly.core.ruler.enableOnly(['normalize', 'block']);
const withoutFootnotes = parserOf({ html: true }).disable('footnote_def');

function parserOf(options: { html: boolean; breaks?: boolean }): Parser {
  const parser = new MarkdownIt({ ...options, linkify: true }).use(footnotes).disable('footnote_inline');
  parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
  // The rule above the notes and their links back are the renderer's own, not the author's.
  parser.renderer.rules.footnote_block_open = () => '<section role="doc-endnotes"><ol>';
  parser.renderer.rules.footnote_anchor = () => '';
  // An unsafe link has to be seen as a link, so that the writer can take it out.
  parser.validateLink = () => true;
  return parser;
}

/** Splits Markdown or plain text into passages, so that all but those with raw HTML or doubtful links stay as typed. */
export function readMarkdown(text: string, syntax: Syntax): DocumentContent {
  const { metadata, warnings, body } = splitFrontMatter(withoutControls(text.replace(/\r\n?|[\f\v]/g, '\n')));
  const definitions = {};
  // Footnotes tie a text's blocks together, and readers with and without them see different HTML in it.
  const pieces = FOOTNOTE.test(body)
    ? [pieceOf([passageOf(body, withHtml.parse(body, {}), syntax, {}, withoutFootnotes.parse(body, {}))])]
    : piecesOf(body, syntax, definitions);
  return { pieces, metadata, warnings, definitions };
}

function pieceOf(passages: readonly Passage[], continues?: Piece['continues']): Piece {
  return {
    get html() {
      return passages.map(({ html }) => html).join('');
    },
    passages,
    continues,
  };
}

function* piecesOf(body: string, syntax: Syntax, references: Env): Generator<Piece> {
  const outline = (text: string): Token[] => blocksOnly.parse(text, {});
  // A link's definition may stand anywhere after it.
  if (body.includes(']:')) for (const { text } of stretchesOf(body, outline)) blocksOnly.parse(text, references);
  for (const { text, continues, doubted } of stretchesOf(body, outline)) {
    const passages = passagesOf(text, syntax, references);
    if (doubted) passages[0] = { ...passages[0]!, hasRawHtml: true, isProse: false };
    yield pieceOf(passages, continues);
  }
}

function passagesOf(body: string, syntax: Syntax, references: Env): Passage[] {
  const lines = body.split('\n');
  const passages: Passage[] = [];
  let next = 0;
  // Between blocks stand only empty lines and the definitions of links.
  const passBetween = (end: number): void => {
    const source = lines.slice(next, end).join('\n').replace(SCRIPT_DEFINITION, '');
    if (end > next) passages.push({ source, html: '', hasRawHtml: false, links: [], isProse: true });
  };
  for (const block of blocksOf(withHtml.parse(body, references))) {
    const [start, end] = block[0]!.map!;
    passBetween(start);
    passages.push(passageOf(lines.slice(start, end).join('\n'), block, syntax, references));
    next = end;
  }
  passBetween(lines.length);
  return passages;
}

/** @param alsoParsed how another reader sees the source. */
function passageOf(
  source: string,
  parsed: Token[],
  syntax: Syntax,
  references: Env,
  alsoParsed: readonly Token[] = [],
): Passage {
  // A table hides the cells past its width, which a reader without tables shows.
  const untabled = [...parsed, ...alsoParsed].some(({ type }) => type === 'table_open')
    ? withoutTables.parse(source, { ...references })
    : [];
  const raw: string[] = [];
  const links: string[] = [];
  let isProse = true;
  const see = (token: Token): void => {
    if (PROSE_TOKENS.has(token.type)) return token.children?.forEach(see);
    isProse = false;
    if (token.type.startsWith('html_')) raw.push(token.content);
    const link = token.attrGet('href') ?? token.attrGet('src');
    if (link !== null) links.push(String(link));
  };
  for (const tokens of [parsed, alsoParsed, untabled]) tokens.forEach(see);

  const render = (): string => {
    // In `List<String>` or a component such as `<Tabs>`, the brackets are text.
    const isHtml = [...raw.join('').matchAll(TAG_NAME)].every(([, name]) => HTML_TAGS.has(name!.toLowerCase()));
    const parser = syntax === 'text' ? keepingLines : isHtml ? withHtml : withoutHtml;
    const tokens = raw.length > 0 ? parser.parse(source, references) : parsed;
    return parser.renderer.render(tokens, parser.options, references).replaceAll('<table>', '<table role="table">');
  };
  let html: string | undefined;
  return {
    source,
    // Prose seldom needs it.
    get html() {
      return (html ??= render());
    },
    hasRawHtml: raw.length > 0,
    links,
    isProse,
  };
}

function splitFrontMatter(text: string): Pick<DocumentContent, 'metadata' | 'warnings'> & { body: string } {
  const match = FRONT_MATTER.exec(text);
  const fields = match && mappingOf(match[1]!);
  if (!fields) return { metadata: {}, warnings: [], body: text };
  const { title, description, author, lang, language = lang, ...others } = fields;
  const message = `These fields of its front matter are left out: ${Object.keys(others).slice(0, MAX_NAMED_FIELDS).join(', ')}`;
  return {
    metadata: statedMetadata({ title, description, author, language }),
    warnings: Object.keys(others).length > 0 ? [{ message, partial: false }] : [],
    body: text.slice(match[0].length),
  };
}

/** Text between two rules is front matter only if it is a YAML mapping. */
function mappingOf(yaml: string): Record<string, unknown> | undefined {
  // Few texts have front matter, and the library is slow to load.
  const { parse } = createRequire(import.meta.url)('yaml') as typeof Yaml;
  try {
    const value: unknown = parse(yaml, { schema: 'failsafe', logLevel: 'error' });
    return value && typeof value === 'object' && !Array.isArray(value) ? (value as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}
