import { isTag, isText, type Element } from 'domhandler';
import { BLOCK_TAGS, HEADING_TAGS, INLINE_CODE_TAGS, standsApart, withoutInvisibles } from '../../html/markup.js';
import { splitFormulas } from '../../html/math.js';
import { spanOf } from '../../html/tables.js';
import { traverse } from '../../html/traverse.js';
import { oneLine } from '../../text/spaces.js';
import { Blocks } from './blocks.js';
import { Lists } from './lists.js';
import { Node, type NodeName } from './node.js';
import { shapeTable } from './pipe-table.js';

type Close = (() => void) | undefined;

const MARKS: ReadonlyMap<string, NodeName> = new Map(
  Object.entries({
    em: 'EM',
    i: 'EM',
    var: 'EM',
    dfn: 'EM',
    strong: 'STRONG',
    b: 'STRONG',
    del: 'DEL',
    s: 'DEL',
    strike: 'DEL',
    sup: 'SUP',
    sub: 'SUB',
  } as const),
);
const MAY_HOLD_TEX = /\$|\\(?:[([]|begin)/;

const visibleLine = (text = ''): string => text && oneLine(withoutInvisibles(text));

function alignmentOf({ attribs }: Element): string | undefined {
  return attribs.align ?? /text-align:\s*(\w+)/.exec(attribs.style ?? '')?.[1];
}

class TreeBuilder {
  readonly #blocks = new Blocks();
  readonly #flow = this.#blocks.flow;
  readonly #lists = new Lists(this.#blocks);
  readonly #notes: Node[] = [];
  #tableDepth = 0;

  build(content: Element): Node {
    traverse(content, (node) => {
      if (isText(node)) this.#addText(node.data);
      return isTag(node) && this.#open(node);
    });
    for (const note of this.#notes) this.#blocks.root.append(note);
    return this.#blocks.root;
  }

  #addText(text: string): void {
    if (this.#flow.isInCode || !MAY_HOLD_TEX.test(text)) return this.#flow.addText(text);
    for (const part of splitFormulas(text)) {
      if (typeof part === 'string') this.#flow.addText(part);
      else this.#addFormula(part.tex, part.display);
    }
  }

  #addFormula(tex: string | undefined, display: boolean): void {
    if (!tex?.trim()) return;
    if (display) this.#blocks.part();
    this.#flow.addLeaf(new Node('MATH', withoutInvisibles(tex), { display }));
    if (display) this.#blocks.part();
  }

  #open(element: Element): Close {
    const { name } = element;
    if (!BLOCK_TAGS.has(name) && !name.startsWith('#')) return this.#openInline(element);
    if (this.#addLeaf(element)) return undefined;
    const close = this.#openTablePart(element) ?? (this.#blocks.isFull ? undefined : this.#openContainer(element));
    if (close) return close;
    if (HEADING_TAGS.has(name)) return this.#openHeading(name);
    if (name === 'p') this.#lists.noteParagraph(element);
    this.#blocks.part();
    return this.#blocks.part;
  }

  #openInline(element: Element): Close {
    const { name, attribs } = element;
    const flow = this.#flow;
    if (!flow.isInCode && standsApart(element)) flow.addSpace();
    switch (name) {
      case 'a':
        return flow.openMark('A', name, { url: attribs.href, title: visibleLine(attribs.title) });
      case 'img':
        return void flow.addLeaf(
          new Node('IMG', visibleLine(attribs.alt), { url: attribs.src, title: visibleLine(attribs.title) }),
        );
      case 'br':
        return void (this.#blocks.heading ? flow.addSpace() : flow.addBreak());
      case 'input':
        return void (attribs.type === 'checkbox' ? this.#lists.addCheckbox('checked' in attribs) : flow.addSpace());
    }
    const mark = MARKS.get(name);
    if (mark) return flow.openMark(mark, name);
    return INLINE_CODE_TAGS.has(name) ? flow.openCode() : undefined;
  }

  #addLeaf({ name, attribs }: Element): boolean {
    if (name === '#math' || name === '#display-math') this.#addFormula(attribs.tex, name !== '#math');
    else if (name === '#note-reference') this.#flow.addLeaf(new Node('NOTE-REFERENCE', '', { label: attribs.label }));
    else if (name === '#code') this.#blocks.add(new Node('PRE', attribs.code, { label: attribs.language }));
    else if (name === 'hr' && this.#tableDepth === 0 && !this.#blocks.container.is('UL', 'OL'))
      this.#blocks.add(new Node('HR'));
    else return name === '#erased';
    return true;
  }

  #openHeading(name: string): Close {
    const blocks = this.#blocks;
    blocks.endHeading();
    if (this.#tableDepth === 0) {
      blocks.heading = `H${Number(name[1])}`;
      return blocks.endHeading;
    }
    const closeBold = this.#flow.openMark('STRONG', 'b');
    return () => {
      blocks.part();
      closeBold?.();
    };
  }

  #openContainer(element: Element): Close {
    const blocks = this.#blocks;
    switch (element.name) {
      case 'ul':
      case 'ol':
      case 'menu':
      case 'dir':
        return this.#lists.openList(element);
      case 'li':
        return this.#lists.openItem(element);
      case 'blockquote':
        return blocks.enter(blocks.add(new Node('BLOCKQUOTE')));
      case '#alert':
        return this.#openAlert(element.attribs.kind ?? '');
      case '#note': {
        const note = new Node('NOTE', '', { label: element.attribs.label });
        this.#notes.push(note);
        return blocks.enter(note, true);
      }
      case '#table':
        return this.#openTable();
      default:
        return undefined;
    }
  }

  #openAlert(kind: string): Close {
    const blocks = this.#blocks;
    // A box within a box of the same kind is one box.
    if (blocks.container.details.label === kind) return undefined;
    if (this.#tableDepth === 0) return blocks.enter(blocks.add(new Node('BLOCKQUOTE', '', { label: kind })));
    // A cell cannot hold an alert, so it says the word.
    blocks.part();
    this.#flow.addText(`${kind.charAt(0)}${kind.slice(1).toLowerCase()}:`);
    return undefined;
  }

  #openTable(): Close {
    const table = this.#blocks.add(new Node('TABLE'));
    const close = this.#blocks.enter(table);
    this.#tableDepth++;
    return () => {
      close();
      const isKept = table.parentNode?.childNodes.at(-1) === table;
      if (--this.#tableDepth === 0 && isKept) shapeTable(table);
    };
  }

  #openTablePart(element: Element): Close {
    const { container } = this.#blocks;
    const { name } = element;
    let part: Node | undefined;
    if (container.is('TR') && (name === 'td' || name === 'th'))
      part = new Node(name === 'th' ? 'TH' : 'TD', '', { span: spanOf(element), align: alignmentOf(element) });
    else if (container.is('THEAD', 'TBODY') && name === 'tr') part = new Node('TR');
    else if (container.is('TABLE') && ['thead', 'tbody', 'tfoot'].includes(name))
      part = new Node(name === 'thead' ? 'THEAD' : 'TBODY');
    return part && this.#blocks.enter(container.append(part), true);
  }
}

/** Builds, from repaired HTML, a tree that holds only what Markdown can say, in the nesting that it allows. */
export function buildTree(content: Element): Node {
  return new TreeBuilder().build(content);
}
