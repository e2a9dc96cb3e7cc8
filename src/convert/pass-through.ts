import type { Passage } from './documents/index.js';
import { bodyOf, parseHtml } from './html/parse.js';
import { toMarkdown, type MarkdownOptions } from './markdown/index.js';

const SAFE_ABSOLUTE = /^(https?:\/\/|mailto:|tel:|#)/i;
const SCHEME = /^[^/?#]*:/;

/**
 * Writes passages as they were typed, but for those whose HTML or links the writer has to make safe or absolute.
 * What one call gives goes on from the last, line ends included.
 */
export class PassThrough {
  /** Undefined until there is some text. */
  private last?: string;
  private followsRewritten = false;
  /** Empty lines that wait for text to follow. */
  private held = '';

  /** Whether these would come out just as they were typed, with nothing in them to account for. */
  passesAsProse(passages: readonly Passage[]): boolean {
    return !this.followsRewritten && passages.every(({ isProse }) => isProse);
  }

  write(passages: readonly Passage[], options: MarkdownOptions): string {
    const isFinal = (link: string): boolean =>
      !options.imageTargets?.has(link) && (SAFE_ABSOLUTE.test(link) || (!options.baseUrl && !SCHEME.test(link)));
    const isFirst = this.last === undefined;
    let text = this.held;
    const add = (part: string): void => void (text += `\n${(this.last = part)}`);

    for (const passage of passages) {
      const { source, hasRawHtml, links } = passage;
      // Indented text after a changed block could come to be read as part of it, and code as live HTML.
      const isUnsettled = this.followsRewritten && /^[ \t]/.test(source) && passage.html !== '';
      if (hasRawHtml || isUnsettled || !links.every(isFinal)) {
        const written = toMarkdown(bodyOf(parseHtml(`<body>${passage.html}`)), options).markdown;
        if (/[^\n]$/.test(this.last ?? '')) add('');
        if (written) [written, ''].forEach(add);
        this.followsRewritten = true;
      } else if (/\S/.test(source) || !this.followsRewritten) {
        add(source);
        this.followsRewritten &&= passage.html === '';
      }
    }
    const isBlank = !/\S/.test(text);
    this.held = isBlank ? text : '';
    if (isBlank && isFirst) this.last = undefined;
    return isBlank ? '' : isFirst ? text.replace(/^\s*\n/, '') : text;
  }
}
