import { createRequire } from 'node:module';
import type { Element } from 'domhandler';
import MarkdownIt from 'markdown-it';
import { parseHtml } from '../../src/convert/html/parse.js';
import { findElements } from '../../src/convert/html/walk.js';
import { toMarkdown } from '../../src/convert/markdown/index.js';

interface Example {
  readonly number: number;
  readonly markdown: string;
  readonly html: string;
}

export interface RoundTrip {
  readonly total: number;
  readonly passed: number;
  readonly failures: readonly { number: number; expected: string; markdown: string; actual: string }[];
}

const { tests: examples } = createRequire(import.meta.url)('commonmark-spec') as { tests: Example[] };
const parser = new MarkdownIt('commonmark');

const hasRawHtml = (markdown: string): boolean =>
  parser
    .parse(markdown, {})
    .some(({ type, children }) => type === 'html_block' || children?.some((child) => child.type === 'html_inline'));

/** Outside `<pre>`, a run of white space is one space, and none beside a block's tag. All else must be equal. */
function canonical(html: string): string {
  const settle = (part: string): string =>
    part
      .replace(/\s+/g, ' ')
      .replace(/ ?(<\/?(?:p|li|ul|ol|blockquote|h\d|hr|br)\b[^>]*>) ?/g, '$1')
      .trim();
  return html
    .split(/(<pre>.*?<\/pre>)/s)
    .map((part) => (part.startsWith('<pre>') ? part : settle(part)))
    .join('');
}

function writeBody(html: string): string {
  return toMarkdown(findElements(parseHtml(html), ({ name }) => name === 'body')[0] as Element).markdown;
}

/** Writes the HTML of each spec example without raw HTML as Markdown, renders that, and compares the two documents. */
export function measureRoundTrip(write: (html: string) => string = writeBody): RoundTrip {
  // The spec prints a tab as an arrow.
  const withTabs = (text: string): string => text.replaceAll('→', '\t');
  const results = examples
    .filter(({ markdown }) => !hasRawHtml(withTabs(markdown)))
    .map(({ number, html }) => {
      const markdown = write(withTabs(html));
      return {
        number,
        expected: canonical(withTabs(html)),
        markdown,
        actual: canonical(parser.render(`${markdown}\n`)),
      };
    });
  const failures = results.filter(({ expected, actual }) => expected !== actual);
  return { total: results.length, passed: results.length - failures.length, failures };
}
