import type { Passage } from './documents/index.js';
import { bodyOf, parseHtml } from './html/parse.js';
import { toMarkdown, type MarkdownOptions } from './markdown/index.js';

const SAFE_ABSOLUTE = /^(https?:\/\/|mailto:|tel:|#)/i;
const SCHEME = /^[^/?#]*:/;

/** The passages as they were typed, but for those whose HTML or links the writer has to make safe or absolute. */
export function passThrough(passages: readonly Passage[], options: MarkdownOptions): string {
  const isFinal = (link: string): boolean =>
    !options.imageTargets?.has(link) && (SAFE_ABSOLUTE.test(link) || (!options.baseUrl && !SCHEME.test(link)));

  const parts: string[] = [];
  let followsRewritten = false;
  for (const { source, html, hasRawHtml, links } of passages) {
    // Indented text after a changed block could come to be read as part of it, and code as live HTML.
    const isUnsettled = followsRewritten && html !== '' && /^[ \t]/.test(source);
    if (hasRawHtml || isUnsettled || !links.every(isFinal)) {
      const written = toMarkdown(bodyOf(parseHtml(`<body>${html}`)), options).markdown;
      if (/[^\n]$/.test(parts.at(-1) ?? '')) parts.push('');
      if (written) parts.push(written, '');
      followsRewritten = true;
    } else if (/\S/.test(source) || !followsRewritten) {
      parts.push(source);
      followsRewritten &&= html === '';
    }
  }
  return parts
    .join('\n')
    .replace(/^\s*\n/, '')
    .trimEnd();
}
