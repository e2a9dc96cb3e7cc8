import { isTag, type Element } from 'domhandler';
import { getOuterHTML } from 'domutils';
import TurndownService from 'turndown';
import { tables, taskListItems } from 'turndown-plugin-gfm';
import { walk } from '../html/walk.js';

export interface MarkdownOptions {
  /** What relative links resolve against. Without it they stay as written. */
  readonly baseUrl?: string;
  /** The page's own URL: links into it stay `#name`. */
  readonly pageUrl?: string;
  /** Replacements for image sources, keyed as in `images`. */
  readonly imageTargets?: ReadonlyMap<string, string>;
}

export interface WrittenMarkdown {
  readonly markdown: string;
  /** Every image source used, before `imageTargets` replaced it. */
  readonly images: string[];
}

const writer = new TurndownService({ headingStyle: 'atx', codeBlockStyle: 'fenced' })
  .use([tables, taskListItems])
  .remove(['script', 'style']);

/** Repairs `content` in place, then writes it as CommonMark with GFM. */
export function toMarkdown(content: Element, options: MarkdownOptions = {}): WrittenMarkdown {
  const images = new Set<string>();
  const resolve = (url: string): string => URL.parse(url, options.baseUrl)?.href ?? url;
  walk(content, (node) => {
    if (!isTag(node)) return;
    const { href, src } = node.attribs;
    if (href && !href.startsWith('#')) node.attribs.href = resolve(href);
    if (node.name !== 'img' || !src) return;
    images.add(resolve(src));
    node.attribs.src = options.imageTargets?.get(resolve(src)) ?? resolve(src);
  });
  return { markdown: writer.turndown(getOuterHTML(content)), images: [...images] };
}
