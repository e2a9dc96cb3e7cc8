import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import { pageUrl } from '../../url.js';
import type { PageRow } from './pages.js';
import { blockTokensOf } from './split/blocks.js';

// Escapes and code spans are matched only so that nothing inside them is taken for a link.
const INLINE = new RegExp(
  [
    String.raw`\\.`,
    String.raw`(?<!\x60)(?<ticks>\x60+)(?!\x60).{1,20000}?(?<!\x60)\k<ticks>(?!\x60)`,
    String.raw`(?<lead>\]\(|^ {0,3}\[(?!\^)[^\]]+\]: +)(?<target><[^<>]*>|(?:\\.|[^\s()\\]|\([^\s()]*\)){1,8000})`,
    String.raw`<(?<autolink>https?://[^\s<>]+)>`,
  ].join('|'),
  'g',
);
const HTML_ATTRIBUTE = /(?<=<(?:a href|img src)=")[^"]*/g;
const MAY_LINK = /\][(:]|<(?:http|a |img )/;

/** Gives a link's new target, already escaped, or nothing to leave it as it is. */
type Retarget = (target: string, before: string) => string | undefined;

/** Offers each link and image outside code to `retarget`, with the start of the line that it stands on. */
export function rewriteLinks(markdown: string, retarget: Retarget): string {
  const byLine = (rewrite: typeof rewriteInline) => (text: string) =>
    text.replace(/[^\n]+/g, (line) => (MAY_LINK.test(line) ? rewrite(line, retarget) : line));
  return rewriteOutsideCode(markdown, byLine(rewriteInline), byLine(rewriteHtml));
}

type Rewrite = (text: string) => string;

/** Rewrites each run of lines that is inline Markdown or HTML. Code blocks stay as they are. */
export function rewriteOutsideCode(markdown: string, inline: Rewrite, html: Rewrite): string {
  const lines = markdown.split('\n');
  const runs: string[] = [];
  let done = 0;
  const take = (end: number, rewrite: Rewrite): void => {
    if (end > done)
      runs.push(
        lines
          .slice(done, end)
          .join('\n')
          .replace(/[^\n]+(?:\n[^\n]+)*/g, (run) => rewrite(run)),
      );
    done = end;
  };
  for (const { type, map } of blockTokensOf(markdown)) {
    if (type !== 'fence' && type !== 'code_block' && type !== 'html_block') continue;
    take(map![0], inline);
    take(map![1], type === 'html_block' ? html : String);
  }
  take(lines.length, inline);
  return runs.join('\n');
}

function rewriteHtml(line: string, retarget: Retarget): string {
  return line.replace(
    HTML_ATTRIBUTE,
    (target, at: number) => retarget(target.replaceAll('&amp;', '&'), line.slice(0, at)) ?? target,
  );
}

function rewriteInline(line: string, retarget: Retarget): string {
  let [text, done] = ['', 0];
  INLINE.lastIndex = 0;
  // Not `matchAll`, which would copy the pattern for each line.
  for (let match = INLINE.exec(line); match; match = INLINE.exec(line)) {
    const { 0: whole, index, groups } = match;
    const { lead, target, autolink } = groups as Record<string, string | undefined>;
    const written = autolink ?? target?.replace(/^<|>$/g, '').replace(/\\([^\w\s])/g, '$1');
    const moved = written && retarget(written, line.slice(0, index));
    if (!moved) continue;
    text +=
      line.slice(done, index) + (autolink ? `[${autolink.replace(/[[\]*_~]/g, '\\$&')}](${moved})` : lead + moved);
    done = index + whole.length;
  }
  return text + line.slice(done);
}

/** The manifest's name for what a link on `page` leads to: a URL, or the path of a converted file. */
export function nameLinkedBy(target: string, page: Pick<PageRow, 'path'>): string | undefined {
  if (/^[a-z][a-z\d+.-]*:/i.test(target)) return pageUrl(target);
  const path = unescape(target.replace(/[?#].*/, ''));
  if (!path || page.path === undefined) return undefined;
  return posix.join('/', path.startsWith('/') ? '' : posix.dirname(page.path), path).slice(1);
}

/** The saved image that a link on `page` leads to. A converted file may link to an assets/ folder of its own. */
export function assetLinkedBy(target: string, page: Pick<PageRow, 'file'>): string | undefined {
  const file = target.startsWith('../') ? posix.join(posix.dirname(page.file), unescape(target)) : '';
  return /^assets\/[\da-f]{64}\.\w+$/.test(file) ? file : undefined;
}
