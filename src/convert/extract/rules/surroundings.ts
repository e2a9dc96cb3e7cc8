import type { Box } from '../box.js';
import type { Verdicts } from '../verdicts.js';
import type { PageStatistics } from '../page-statistics.js';
import { BOILERPLATE, LANDMARK, Role } from '../roles.js';
import { ratio, type Totals } from '../totals.js';

/** A box is the content's body when this much of it is kept, and that is half of all that is. */
const MIN_BODY_KEPT = 0.8;

/** A box inside the content, and where it stands among the kept text. */
export interface Inset {
  readonly box: Box;
  readonly children: readonly Box[];
  readonly score: number;
  readonly isForm: boolean;
  /** Its name, or a heading over it, is that of teasers, buttons or a byline. */
  readonly isWidget: boolean;
  /** The block of the heading that leads to it, or else its own first. */
  readonly start: number;
  /** The roles of boilerplate that set it apart from that text. */
  readonly boilerplate: number;
  /** The share of its own text that is kept. */
  readonly keptShare: number;
  /** It shares its parent with kept text. */
  readonly isSibling: boolean;
  /** The content goes on after it. */
  readonly isBetween: boolean;
  /** It stands in the content's body or closes it. False where it only follows kept text. */
  readonly isInBody: boolean;
  /** No text but headings stands between the title and it. */
  readonly isUnderTitle: boolean;
  /** Nothing but the title is kept around it. */
  readonly isAlone: boolean;
}

/** Tells which boxes stand inside the content that has been chosen so far. */
export class Surroundings {
  /** For each box, the nearest ancestor that holds other kept text. */
  private readonly hosts: Int32Array;
  /** For each block, the last text before it that is no mere heading, and the first text from it on. */
  private readonly before: Int32Array;
  private readonly after: Int32Array;

  constructor(
    private readonly verdicts: Verdicts,
    private readonly page: PageStatistics,
    private readonly kept: Totals,
  ) {
    const { blocks, boxes } = verdicts.layout;
    const hosts = (this.hosts = new Int32Array(boxes.length));
    for (let at = 1; at < boxes.length; at++) {
      const { parent } = boxes[at]!;
      hosts[at] = kept.within(boxes[parent]!) > kept.within(boxes[at]!) ? parent : hosts[parent]!;
    }
    const isText = (at: number, unless: number): boolean => blocks[at]!.words > 0 && !(blocks[at]!.context & unless);
    const before = (this.before = new Int32Array(blocks.length + 1).fill(-1));
    const after = (this.after = new Int32Array(blocks.length + 1).fill(blocks.length));
    for (let at = 0; at < blocks.length; at++)
      before[at + 1] = at === page.title || isText(at, Role.hidden | Role.heading) ? at : before[at]!;
    for (let at = blocks.length - 1; at >= 0; at--) after[at] = isText(at, Role.hidden) ? at : after[at + 1]!;
  }

  private childrenOf(index: number): Box[] {
    const { boxes } = this.page.layout;
    const children: Box[] = [];
    for (let at = index + 1; at < boxes[index]!.next; at = boxes[at]!.next) children.push(boxes[at]!);
    return children;
  }

  /** Undefined for a box outside the content. */
  insetAt(index: number, isForm: boolean, isWidget: boolean): Inset | undefined {
    const { verdicts, page, kept } = this;
    const { blocks, boxes } = page.layout;
    const box = boxes[index]!;
    const host = boxes[this.hosts[index]!]!;
    const previous = this.before[box.start]!;
    const next = this.after[box.end]!;
    if (previous < 0 || blocks[previous]!.context & ~box.context & Role.main) return undefined;
    const follows = verdicts.keep[previous] === 1;
    const isTight = follows && verdicts.keep[next] === 1 && previous >= host.start && next < host.end;
    const goesOn = kept.between(box.end, host.end) > 0;
    const isInBody = isTight || ((follows || goesOn) && this.isBody(host, box));
    const isSibling = this.hosts[index] === box.parent;
    const isUnderTitle = previous === page.title;
    const isAlone = isUnderTitle && kept.all === kept.within(box) + kept.between(previous, box.start);
    if (!isInBody && !(follows && (isAlone || isSibling || host.context & LANDMARK))) return undefined;
    const boilerplate = box.context & ~host.context & BOILERPLATE;
    const isHeaded = box.start > Math.max(previous + 1, host.start) && blocks[box.start - 1]!.context & Role.heading;
    const start = isHeaded ? box.start - 1 : box.start;
    const keptShare = kept.within(box) / page.size.within(box);
    return {
      box,
      children: this.childrenOf(index),
      score: verdicts.scoreOf(box),
      isForm,
      isWidget,
      keptShare,
      start,
      boilerplate,
      isSibling,
      isBetween: isInBody && goesOn,
      isInBody,
      isUnderTitle,
      isAlone,
    };
  }

  private isBody(host: Box, box: Box): boolean {
    const { kept, page } = this;
    const share = ratio(kept.within(host) - kept.within(box), page.size.within(host) - page.size.within(box));
    return host.parent >= 0 && share >= MIN_BODY_KEPT && kept.within(host) >= kept.all / 2;
  }
}
