import { withoutInvisibles } from '../../html/markup.js';
import { collapseSpaces, isBlank } from '../../text/spaces.js';
import type { Line, Mark, Phrasing } from './node.js';

/** An inline element that is open in the page. It gets a node only once it has something to show. */
interface OpenMark {
  readonly empty: Mark;
  readonly tag: string;
  node: Mark | undefined;
  /** A link around several blocks goes to the first text and to headings only. */
  isSpent: boolean;
}

/** These mean more when nested; bold within bold is only bold. */
const NESTING_TAGS = ['em', 'strong', 'sup', 'sub'];
const MAX_SAME_MARKS = 3;
/** Most texts are printable ASCII with single spaces, and need no cleaning. */
const MAY_NEED_CLEANING = /[^ -~]| {2}/;
const WIDE = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\u3001-\u303f\uff01-\uff60]`;
/** Chinese and Japanese have no spaces, so a line end in their source is none either. */
const WIDE_LINE_END = new RegExp(`(?<=${WIDE})\\n[ \\t]*(?=${WIDE})`, 'gu');

function collapse(text: string): string {
  return collapseSpaces(/[\u3001-\uff60]/.test(text) ? text.replace(WIDE_LINE_END, '') : text);
}

/**
 * Sets inline content into lines (paragraphs and headings). Spaces and breaks wait until something follows them, so
 * none ends up at the edge of a line or of a mark, and a mark around several blocks is repeated in each.
 */
export class Flow {
  readonly #marks: OpenMark[] = [];
  #line: Line | undefined;
  #hasText = false;
  #gap: 'none' | 'space' | 'break' = 'none';
  #codeDepth = 0;
  #isCodeBegun = false;

  constructor(private readonly startLine: () => Line) {}

  get isInCode(): boolean {
    return this.#codeDepth > 0;
  }

  /** Returns the function that closes the mark, or nothing when the mark would add nothing here. */
  openMark(empty: Mark, tag: string): (() => void) | undefined {
    let same = 0;
    for (const mark of this.#marks)
      if (
        mark.empty.type === empty.type &&
        (mark.tag !== tag || !NESTING_TAGS.includes(tag) || ++same >= MAX_SAME_MARKS)
      )
        return undefined;
    if (this.isInCode && (empty.type === 'emphasis' || empty.type === 'strong')) return undefined;
    this.#marks.push({ empty, tag, node: undefined, isSpent: false });
    return this.#closeMark;
  }

  readonly #closeMark = (): void => void this.#marks.pop();
  readonly #closeCode = (): void => void this.#codeDepth--;

  openCode(): () => void {
    if (this.#codeDepth++ === 0) this.#isCodeBegun = false;
    return this.#closeCode;
  }

  addText(raw: string): void {
    if (!MAY_NEED_CLEANING.test(raw)) return this.isInCode ? this.#addCode(raw) : this.#addWords(raw);
    const visible = withoutInvisibles(raw);
    if (this.isInCode && !/[\n\r]/.test(visible)) this.#addCode(visible.replace(/\s/g, ' '));
    else if (visible) this.#addWords(isBlank(visible) ? ' ' : collapse(visible));
  }

  /** @param text has single spaces only. */
  #addWords(text: string): void {
    const words = text.trim();
    if (text[0] === ' ') this.addSpace();
    if (!words) return;
    if (this.isInCode) this.#addCode(words);
    else extend(this.#place(), 'text', words);
    this.#hasText = true;
    if (text[text.length - 1] === ' ') this.addSpace();
  }

  addLeaf(leaf: Phrasing): void {
    this.#place(leaf.type === 'footnoteReference').push(leaf);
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
      if (mark.empty.type === 'link' && mark.node && this.#hasText) mark.isSpent = true;
      mark.node = undefined;
    }
    this.#line = undefined;
    this.#hasText = false;
    this.#gap = 'none';
  }

  #addCode(code: string): void {
    if (!code) return;
    // A space between two parts of one code element belongs inside its span.
    const isUnbroken = this.#isCodeBegun && this.#innermost()?.children.at(-1)?.type === 'inlineCode';
    const joins = isUnbroken && this.#gap === 'space' && this.#marks.every((mark) => mark.node);
    if (joins) this.#gap = 'none';
    extend(this.#place(), 'inlineCode', joins ? ` ${code}` : code);
    this.#hasText = this.#isCodeBegun = true;
  }

  #innermost(): Mark | Line | undefined {
    let innermost: Mark | Line | undefined = this.#line;
    for (const { node } of this.#marks) innermost = node ?? innermost;
    return innermost;
  }

  /** Writes out the waiting gap and marks, and returns the siblings of the next leaf. */
  #place(outsideNewMarks = false): Phrasing[] {
    const line = (this.#line ??= this.startLine());
    let siblings = (this.#innermost() ?? line).children;
    if (this.#gap === 'space') extend(siblings, 'text', ' ');
    if (this.#gap === 'break') siblings.push({ type: 'break' });
    this.#gap = 'none';
    if (outsideNewMarks) return siblings;
    for (const mark of this.#marks) {
      if (mark.node || (line.type === 'heading' ? mark.empty.type === 'strong' : mark.isSpent)) continue;
      const last = siblings.at(-1);
      mark.node = last && continues(last, mark.empty) ? last : anotherOf(mark.empty);
      if (mark.node !== last) siblings.push(mark.node);
      siblings = mark.node.children;
    }
    return siblings;
  }
}

const anotherOf = (mark: Mark): Mark =>
  mark.type === 'link'
    ? { type: 'link', url: mark.url, title: mark.title, children: [] }
    : { type: mark.type, children: [] };

const continues = (last: Phrasing, mark: Mark): last is Mark =>
  mark.type === 'link' ? last.type === 'link' && last.url === mark.url : last.type === mark.type;

function extend(siblings: Phrasing[], type: 'text' | 'inlineCode', value: string): void {
  const last = siblings.at(-1);
  if (last?.type === type) last.value += value;
  else siblings.push({ type, value });
}
