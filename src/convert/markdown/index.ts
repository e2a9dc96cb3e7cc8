import type { Element } from 'domhandler';
import { repair } from './repairs/index.js';
import { writeMarkdown } from './rules/index.js';
import { buildTree } from './tree/build.js';
import { PageUrls } from './urls.js';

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

/** Repairs `content` in place, then writes it as CommonMark with GFM. */
export function toMarkdown(content: Element, options: MarkdownOptions = {}): WrittenMarkdown {
  const images = new Set<string>();
  const urls = new PageUrls(options.baseUrl, options.pageUrl);
  repair(content, { urls, images, imageTargets: options.imageTargets });
  return { markdown: writeMarkdown(buildTree(content)), images: [...images] };
}
