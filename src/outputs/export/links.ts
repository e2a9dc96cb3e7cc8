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

/** Gives a link's new target, already escaped, or nothing to leave it as it is. */
type Retarget = (target: string, before: string) => string | undefined;

/** Offers each link and image outside code to `retarget`, with the start of the line that it stands on. */
export function rewriteLinks(markdown: string, retarget: Retarget): string {
  const lines = markdown.split('\n');
  const kinds: string[] = [];
  for (const { type, map } of blockTokensOf(markdown)) {
    if (type === 'fence' || type === 'code_block' || type === 'html_block')
      for (let line = map![0]; line < map![1]; line++) kinds[line] = type;
  }
  const rewritten = lines.map((line, index) => {
    if (!kinds[index]) return rewriteInline(line, retarget);
    if (kinds[index] !== 'html_block') return line;
    return line.replace(
      HTML_ATTRIBUTE,
      (target, at: number) => retarget(target.replaceAll('&amp;', '&'), line.slice(0, at)) ?? target,
    );
  });
  return rewritten.join('\n');
}

function rewriteInline(line: string, retarget: Retarget): string {
  return line.replace(INLINE, (whole: string, ...rest: unknown[]) => {
    const { lead, target, autolink } = rest.at(-1) as Record<string, string | undefined>;
    const written = autolink ?? target?.replace(/^<|>$/g, '').replace(/\\([^\w\s])/g, '$1');
    const moved = written && retarget(written, line.slice(0, rest.at(-3) as number));
    if (!moved) return whole;
    return autolink ? `[${autolink.replace(/[[\]*_~]/g, '\\$&')}](${moved})` : lead + moved;
  });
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
