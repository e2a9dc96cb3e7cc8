import { isTag, isText, type Element } from 'domhandler';
import { indexContent, type ContentIndex, type ElementKind } from '../../html/content-index.js';
import { imageSourceOf } from '../../html/embeds.js';
import { languageOf } from '../../html/languages.js';
import {
  BLOCK_TAGS,
  findNear,
  HEADING_TAGS,
  INLINE_CODE_TAGS,
  LAYOUT,
  standsApart,
  UNSEEN_TAGS,
  withoutInvisibles,
} from '../../html/markup.js';
import { splitFormulas, type Formula } from '../../html/math.js';
import { spanOf } from '../../html/tables.js';
import { traverse, type Leave } from '../../html/traverse.js';
import { oneLine } from '../../text/spaces.js';
import { codeOf } from '../repairs/code.js';
import { erase, rewrite } from '../repairs/edit.js';
import { repairFootnotes } from '../repairs/footnotes.js';
import { repair } from '../repairs/index.js';
import { PageUrls } from '../urls.js';
import { append, Blocks } from './blocks.js';
import { Lists } from './lists.js';
import type { MarkdownTree, NodeOf, Style } from './node.js';
import { shapeTable } from './pipe-table.js';

export interface BuildOptions {
  /** What relative links resolve against. Without it they stay as written. */
  readonly baseUrl?: string;
  /** The page's own URL: links into it stay `#name`. */
  readonly pageUrl?: string;
  /** Whether `write` may be given a target for this `data:` image. Any other leaves only its text in the tree. */
  readonly mayBeSaved?: (source: string) => boolean;
}

/** With the source of every image met, which is the key to its target in `write`. */
export type BuiltTree = MarkdownTree & { readonly images: string[] };

const STYLES = new Map<string, Style>([
  ...['em', 'i', 'var', 'dfn'].map((tag) => [tag, 'emphasis'] as const),
  ...['strong', 'b'].map((tag) => [tag, 'strong'] as const),
  ...['del', 's', 'strike'].map((tag) => [tag, 'delete'] as const),
  ['sup', 'superscript'],
  ['sub', 'subscript'],
]);
const MAY_HOLD_TEX = /\$|\\(?:[([]|begin)/;

const visibleLine = (text = ''): string => text && oneLine(withoutInvisibles(text));

function alignmentOf({ attribs }: Element): string | undefined {
  return attribs.align ?? (attribs.style ? /text-align:\s*(\w+)/.exec(attribs.style)?.[1] : undefined);
}

class TreeBuilder {
  readonly #blocks = new Blocks();
  readonly #flow = this.#blocks.flow;
  readonly #lists = new Lists(this.#blocks);
  readonly #notes: NodeOf<'footnoteDefinition'>[] = [];
  readonly #images = new Set<string>();
  readonly #urls: PageUrls;
  #tableDepth = 0;

  constructor(
    private readonly options: BuildOptions,
    private readonly index: ContentIndex,
  ) {
    this.#urls = new PageUrls(options.baseUrl, options.pageUrl);
  }

  build(content: Element): BuiltTree {
    traverse(content, (node) => {
      if (isText(node)) this.#addText(node.data);
      if (!isTag(node)) return false;
      const kind = this.index.kindOf(node);
      return !this.#takeWhole(node, kind) && this.#open(node, kind);
    });
    return { type: 'root', children: this.#blocks.root.children.concat(this.#notes), images: [...this.#images] };
  }

  #addText(text: string): void {
    if (this.#flow.isInCode || !MAY_HOLD_TEX.test(text)) return this.#flow.addText(text);
    for (const part of splitFormulas(text)) {
      if (typeof part === 'string') this.#flow.addText(part);
      else this.#addFormula(part);
    }
  }

  #addFormula({ tex, display }: Formula): void {
    if (!tex.trim()) return;
    if (display) this.#blocks.part();
    this.#flow.addLeaf({ type: 'inlineMath', value: withoutInvisibles(tex), display });
    if (display) this.#blocks.part();
  }

  /** Adds or drops an element whose children are not to be built, and says whether this was one. */
  #takeWhole(element: Element, kind: ElementKind | undefined): boolean {
    if (kind?.type === 'formula') this.#addFormula(kind);
    else if (kind?.type === 'listing') {
      const value = codeOf(element, this.index);
      if (value.trim() || findNear(element, 1, ({ name }) => name === 'code'))
        this.#blocks.add({ type: 'code', value, lang: languageOf(element) });
    } else if (element.name === '#note-reference')
      this.#flow.addLeaf({ type: 'footnoteReference', label: element.attribs.label ?? '' });
    else if (kind ? kind.type !== 'control' : element.name !== '#erased' && !UNSEEN_TAGS.has(element.name))
      return false;
    // Repairs of its neighbours, and the text of a heading, must not see it any more.
    erase(element);
    return true;
  }

  #open(element: Element, kind: ElementKind | undefined): Leave {
    repair(element, kind, this.index, this.#urls);
    const { name } = element;
    const blocks = this.#blocks;
    if (!BLOCK_TAGS.has(name) && name[0] !== '#')
      return element.attribs[LAYOUT] && !this.#flow.isInCode ? this.#openAsBlock(element) : this.#openInline(element);
    if (name === 'hr' && this.#tableDepth === 0 && blocks.container.type !== 'list')
      return void blocks.add({ type: 'thematicBreak' });
    const close = this.#openTablePart(element) ?? (blocks.isFull ? undefined : this.#openContainer(element));
    if (close) return close;
    if (HEADING_TAGS.has(name)) return this.#openHeading(Number(name[1]));
    if (name === 'p') this.#lists.noteParagraph(element);
    blocks.part();
    return blocks.part;
  }

  #openAsBlock(element: Element): Leave {
    this.#blocks.part();
    const close = this.#openInline(element);
    return () => {
      close?.();
      this.#blocks.part();
    };
  }

  #openInline(element: Element): Leave {
    const { name, attribs } = element;
    const flow = this.#flow;
    if (!flow.isInCode && standsApart(element)) flow.addSpace();
    switch (name) {
      case 'a':
        return flow.openMark(
          { type: 'link', url: attribs.href ?? '', title: visibleLine(attribs.title), children: [] },
          name,
        );
      case 'img':
        return void this.#addImage(element);
      case 'br':
        return void (this.#blocks.headingDepth ? flow.addSpace() : flow.addBreak());
      case 'input':
        return void (attribs.type === 'checkbox' ? this.#lists.addCheckbox('checked' in attribs) : flow.addSpace());
    }
    const type = STYLES.get(name);
    if (type) return flow.openMark({ type, children: [] }, name);
    return INLINE_CODE_TAGS.has(name) ? flow.openCode() : undefined;
  }

  /** An image that has no address to write leaves its text. */
  #addImage(image: Element): void {
    const { alt, title } = image.attribs;
    const written = imageSourceOf(image);
    const url = written && this.#urls.image(written);
    if (url) this.#images.add(url);
    if (url && (!/^data:/i.test(url) || this.options.mayBeSaved?.(url)))
      this.#flow.addLeaf({ type: 'image', url, alt: visibleLine(alt), title: visibleLine(title) });
    else rewrite(image, 'span', alt ? [` ${alt} `] : []);
  }

  #openHeading(depth: number): Leave {
    const blocks = this.#blocks;
    blocks.endHeading();
    if (this.#tableDepth === 0) {
      blocks.headingDepth = depth;
      return blocks.endHeading;
    }
    const closeBold = this.#flow.openMark({ type: 'strong', children: [] }, 'b');
    return () => {
      blocks.part();
      closeBold?.();
    };
  }

  #openContainer(element: Element): Leave {
    switch (element.name) {
      case 'ul':
      case 'ol':
      case 'menu':
      case 'dir':
        return this.#lists.openList(element);
      case 'li':
        return this.#lists.openItem(element);
      case 'blockquote':
        return this.#openQuote();
      case '#alert':
        return this.#openQuote(element.attribs.kind);
      case '#note':
        return this.#blocks.enter(
          append(this.#notes, { type: 'footnoteDefinition', label: element.attribs.label ?? '', children: [] }),
        );
      case '#table':
        return this.#openTable();
      default:
        return undefined;
    }
  }

  #openQuote(alert?: string): Leave {
    const blocks = this.#blocks;
    // A box within a box of the same kind is one box.
    if (alert && blocks.container.type === 'blockquote' && blocks.container.alert === alert) return undefined;
    const quote: NodeOf<'blockquote'> = { type: 'blockquote', alert, children: [] };
    if (!alert || this.#tableDepth === 0) return blocks.enter(quote, blocks.add(quote));
    // A cell cannot hold an alert, so it says the word.
    blocks.part();
    return void this.#flow.addText(`${alert}:`);
  }

  #openTable(): Leave {
    const table: NodeOf<'htmlTable'> = { type: 'htmlTable', children: [] };
    const siblings = this.#blocks.add(table);
    const close = this.#blocks.enter(table, siblings);
    this.#tableDepth++;
    return () => {
      close();
      if (--this.#tableDepth > 0 || siblings.at(-1) !== table) return;
      siblings.pop();
      for (const block of shapeTable(table)) siblings.push(block);
    };
  }

  #openTablePart(element: Element): Leave {
    const blocks = this.#blocks;
    const { container } = blocks;
    const { name } = element;
    const isHeader = name === 'th' || name === 'thead';
    if (container.type === 'tableRow' && (name === 'td' || name === 'th')) {
      const span = spanOf(element);
      const align = alignmentOf(element);
      return blocks.enter(append(container.children, { type: 'tableCell', isHeader, span, align, children: [] }));
    }
    if (container.type === 'rowGroup' && name === 'tr')
      return blocks.enter(append(container.children, { type: 'tableRow', children: [] }));
    if (container.type === 'htmlTable' && ['thead', 'tbody', 'tfoot'].includes(name))
      return blocks.enter(append(container.children, { type: 'rowGroup', isHeader, children: [] }));
    return undefined;
  }
}

/** Builds the tree of a private copy of the content, which it repairs as it goes. */
export function build(content: Element, options: BuildOptions = {}, index = indexContent(content)): BuiltTree {
  repairFootnotes(content, index);
  return new TreeBuilder(options, index).build(content);
}
