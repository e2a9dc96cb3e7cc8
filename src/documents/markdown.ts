import htmlTags from 'html-tags';
import MarkdownIt, { type Token } from 'markdown-it';
import { parse as parseYaml } from 'yaml';
import type { Metadata } from '../model.js';
import { statedMetadata, type DocumentContent, type Passage } from './content.js';

const FRONT_MATTER = /^---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)/s;
const TAG_NAME = /<\/?([a-z][^\s/>]*)/gi;
const SCRIPT_DEFINITION = /^ *\[.*\]:\s*<?(javascript|vbscript|data):.*$/gim;
/** Readers that know footnotes see prose where CommonMark sees a link's definition or indented code. */
const FOOTNOTE = /\[\^[^\]\s]{1,100}\]:/;
const LIVE_MARKUP = /\\(?=[\\<(])|<(?!https?:)|(?<=\])\((?!https?:)/g;
const CONTROL = /(?![\n\t])\p{Cc}/gu;
const HTML_TAGS = new Set<string>([...htmlTags, 'center', 'font', 'tt']);

const withHtml = parserOf({ html: true });
const withoutHtml = parserOf({ html: false });
const keepingLines = parserOf({ html: false, breaks: true });

function parserOf(options: { html: boolean; breaks?: boolean }): InstanceType<typeof MarkdownIt> {
  const parser = new MarkdownIt({ ...options, linkify: true });
  parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
  // An unsafe link has to be seen as a link, so that the writer can take it out.
  parser.validateLink = () => true;
  return parser;
}

/** Splits Markdown or plain text into passages, so that all but those with raw HTML or doubtful links stay as typed. */
export function readMarkdown(text: string, syntax: 'markdown' | 'text'): DocumentContent {
  const { metadata, body } = splitFrontMatter(text.replace(/\r\n?|\f/g, '\n').replace(CONTROL, ''));
  const lines = body.split('\n');
  const hasFootnotes = FOOTNOTE.test(body);
  const references = {};
  const passages: Passage[] = [];
  let next = 0;
  // Between blocks stand only empty lines and the definitions of links.
  const passBetween = (end: number): void => {
    const definitions = lines.slice(next, end).join('\n').replace(SCRIPT_DEFINITION, '');
    const source = FOOTNOTE.test(definitions) ? definitions.replace(LIVE_MARKUP, '\\$&') : definitions;
    if (end > next) passages.push({ source, html: '', hasRawHtml: false, links: [] });
  };

  for (const block of blocksOf(withHtml.parse(body, references))) {
    const [start, end] = block[0]!.map!;
    passBetween(start);
    next = end;
    const source = lines.slice(start, end).join('\n');
    const tokens = block.flatMap((token) => [token, ...(token.children ?? [])]);
    const raw = tokens.filter(({ type }) => type.startsWith('html_')).map(({ content }) => content);
    const links = tokens.flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []).map(String);
    // In `List<String>` or a component such as `<Tabs>`, the brackets are text.
    const isHtml = [...raw.join('').matchAll(TAG_NAME)].every(([, name]) => HTML_TAGS.has(name!.toLowerCase()));
    const mayBeFootnoteHtml =
      hasFootnotes && tokens.some(({ type, content }) => type === 'code_block' && content.search(LIVE_MARKUP) >= 0);
    let html: string;
    if (syntax === 'text') html = keepingLines.render(source, references);
    else
      html = isHtml
        ? withHtml.renderer.render(block, withHtml.options, references)
        : withoutHtml.render(source, references);
    passages.push({
      source,
      html: html.replaceAll('<table>', '<table role="table">'),
      hasRawHtml: raw.length > 0 || mayBeFootnoteHtml,
      links,
    });
  }
  passBetween(lines.length);
  return { html: passages.map(({ html }) => html).join(''), metadata, warnings: [], passages };
}

/** The tokens of each top-level block. */
function blocksOf(tokens: readonly Token[]): Token[][] {
  const blocks: Token[][] = [];
  for (const token of tokens) {
    if (token.level === 0 && token.nesting >= 0) blocks.push([]);
    blocks.at(-1)!.push(token);
  }
  return blocks;
}

function splitFrontMatter(text: string): { metadata: Metadata; body: string } {
  const match = FRONT_MATTER.exec(text);
  const fields = match && mappingOf(match[1]!);
  if (!fields) return { metadata: {}, body: text };
  const { title, description, author, language = fields.lang } = fields;
  return { metadata: statedMetadata({ title, description, author, language }), body: text.slice(match[0].length) };
}

/** Text between two rules is front matter only if it is a YAML mapping. */
function mappingOf(yaml: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = parseYaml(yaml, { schema: 'failsafe', logLevel: 'error' });
    return value && typeof value === 'object' && !Array.isArray(value) ? (value as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}
