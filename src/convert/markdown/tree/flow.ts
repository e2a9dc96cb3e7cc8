import { withoutInvisibles } from '../../html/markup.js';
import { collapseSpaces } from '../../text/spaces.js';
import { Node, type Details, type NodeName } from './node.js';

/** An inline element that is open in the page. It gets a node only once it has something to show. */
interface Mark {
  readonly name: NodeName;
  readonly tag: string;
  readonly details: Details | undefined;
  node?: Node;
  /** A link around several blocks goes to the first text and to headings only. */
  isSpent?: boolean;
}

/** These mean more when nested; bold within bold is only bold. */
const NESTING_TAGS = ['em', 'strong', 'sup', 'sub'];
const MAX_SAME_MARKS = 3;
const UNSETTLED_SPACE = /[^\S ]| {2}/;
const WIDE = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\u3001-\u303f\uff01-\uff60]`;
/** Chinese and Japanese have no spaces, so a line end in their source is none either. */
const WIDE_LINE_END = new RegExp(`(?<=${WIDE})\\n[ \\t]*(?=${WIDE})`, 'gu');

function collapse(text: string): string {
  if (!UNSETTLED_SPACE.test(text)) return text;
  return collapseSpaces(/[\u3001-\uff60]/.test(text) ? text.replace(WIDE_LINE_END, '') : text);
}

/**
 * Sets inline content into lines (paragraphs and headings). Spaces and breaks wait until something follows them, so
 * none ends up at the edge of a line or of a mark, and a mark around several blocks is repeated in each.
 */
export class Flow {
  readonly #marks: Mark[] = [];
  #line: Node | undefined;
  #hasText = false;
  #gap: 'none' | 'space' | 'break' = 'none';
  #codeDepth = 0;
  #isCodeBegun = false;

  constructor(private readonly startLine: () => Node) {}

  get isInCode(): boolean {
    return this.#codeDepth > 0;
  }

  get isLineOpen(): boolean {
    return this.#line !== undefined;
  }

  /** Returns the function that closes the mark, or nothing when the mark would add nothing here. */
  openMark(name: NodeName, tag: string, details?: Details): (() => void) | undefined {
    const same = this.#marks.filter((mark) => mark.name === name);
    const mayNest = NESTING_TAGS.includes(tag) && same.length < MAX_SAME_MARKS;
    if (same.length > 0 && !(mayNest && same.every((mark) => mark.tag === tag))) return undefined;
    if (this.isInCode && (name === 'EM' || name === 'STRONG')) return undefined;
    this.#marks.push({ name, tag, details });
    return () => void this.#marks.pop();
  }

  openCode(): () => void {
    if (this.#codeDepth++ === 0) this.#isCodeBegun = false;
    return () => void this.#codeDepth--;
  }

  addText(raw: string): void {
    const visible = withoutInvisibles(raw);
    if (this.isInCode && !/[\n\r]/.test(visible)) return this.#addCode(visible.replace(/\s/g, ' '));
    const text = collapse(visible);
    if (text.startsWith(' ')) this.addSpace();
    const words = text.trim();
    if (!words) return;
    if (this.isInCode) this.#addCode(words);
    else extend(this.#place(), 'TEXT', words);
    this.#hasText = true;
    if (text.endsWith(' ')) this.addSpace();
  }

  addLeaf(leaf: Node): void {
    this.#place(leaf.is('NOTE-REFERENCE')).append(leaf);
  }

  addSpace(): void {
    if (this.#line && this.#gap === 'none') this.#gap = 'space';
  }

  /** Two breaks in a row end the paragraph, as their author meant. */
  addBreak(): void {
    if (this.#gap === 'break') this.endLine();
    else if (this.#line) this.#gap = 'break';
  }

  endLine(): void {
    if (!this.#line) return;
    for (const mark of this.#marks) {
      if (mark.name === 'A' && mark.node && this.#hasText) mark.isSpent = true;
      mark.node = undefined;
    }
    this.#line = undefined;
    this.#hasText = false;
    this.#gap = 'none';
  }

  #addCode(code: string): void {
    if (!code) return;
    // A space between two parts of one code element belongs inside its span.
    const isUnbroken = this.#isCodeBegun && this.#innermost()?.childNodes.at(-1)?.is('CODE');
    const joins = isUnbroken && this.#gap === 'space' && this.#marks.every((mark) => mark.node);
    if (joins) this.#gap = 'none';
    extend(this.#place(), 'CODE', joins ? ` ${code}` : code);
    this.#hasText = this.#isCodeBegun = true;
  }

  #innermost(): Node | undefined {
    return this.#marks.findLast((mark) => mark.node)?.node ?? this.#line;
  }

  /** Writes out the waiting gap and marks, and returns the node that takes the next leaf. */
  #place(outsideNewMarks = false): Node {
    const line = (this.#line ??= this.startLine());
    let parent = this.#innermost() ?? line;
    if (this.#gap === 'space') extend(parent, 'TEXT', ' ');
    if (this.#gap === 'break') parent.append(new Node('BR'));
    this.#gap = 'none';
    const isHeading = !line.is('P');
    for (const mark of outsideNewMarks ? [] : this.#marks) {
      if (mark.node || (isHeading ? mark.name === 'STRONG' : mark.isSpent)) continue;
      const last = parent.childNodes.at(-1);
      const continues = last?.nodeName === mark.name && last.details.url === mark.details?.url;
      parent = mark.node = continues ? last : parent.append(new Node(mark.name, '', mark.details));
    }
    return parent;
  }
}

function extend(parent: Node, name: 'TEXT' | 'CODE', text: string): void {
  const last = parent.childNodes.at(-1);
  if (last?.nodeName === name) last.text += text;
  else parent.append(new Node(name, text));
}
