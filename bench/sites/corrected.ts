// Where the plain reading of a container is at odds with what the sites' notes and markers ask for.
import { load } from 'cheerio';
import { plainTextOf } from '../../src/convert/quality/plain-text.js';
import { htmlOf, type Page } from '../quality/corpus.js';
import type { Result } from '../quality/figures.js';
import { scorerOf } from '../quality/measures.js';

/** `cms.json` says this in its notes, where `sites.json` has a field. */
const NAVIGATION: Readonly<Record<string, readonly string[]>> = { dokuwiki: ['#dw__toc'] };

function correctedPageOf(page: Page): Page {
  const $ = load(htmlOf(page));
  // A closed tab stands in the container, and its markers must not be lost.
  $('[role=tabpanel]').removeAttr('hidden style');
  // The labels of tabs are words of their own, though no space parts them.
  $('[role=tab]').after(' ');
  // No visitor sees text for screen readers, such as "Terminal window", so it is noise and not content.
  $('.sr-only').remove();
  const { content, navigation } = page.truth.container!;
  const resource = { url: page.url, bytes: Buffer.from($.html()), contentType: 'text/html; charset=utf-8' };
  const container = { content, navigation: [...navigation, ...(NAVIGATION[page.set] ?? [])] };
  return { ...page, truth: { container }, resource: () => resource };
}

export function rescored({ page, markdown }: Result & { readonly markdown: string }): Result {
  return { page, score: scorerOf(correctedPageOf(page))?.({ text: plainTextOf(markdown), codeBlocks: [] }) ?? {} };
}
