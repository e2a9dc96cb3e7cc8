import { Term } from '../../vocabulary.js';
import { holds, type Box } from '../box.js';
import type { Verdicts } from '../verdicts.js';
import type { PageStatistics } from '../page-statistics.js';
import { BOILERPLATE, Role } from '../roles.js';
import { Totals } from '../totals.js';
import { isTeaser } from './teasers.js';

/** A box is an article's body when its own paragraphs are this much of what is kept. */
const MIN_BODY_SHARE = 0.5;
const MAX_LINK_SHARE = 0.5;
/** A wrapper adds at most a title or a caption to each listing, cell or panel. */
const MIN_PIECE_SHARE = 0.5;
const LEAD_IN = /[:：]\s*$/;
/** What authors set among their paragraphs, and templates seldom do. */
const SET_PIECES = Role.table | Role.definitions | Role.quote | Role.panel;
/** Templates use these too, for galleries and menus. */
const TEMPLATE_PIECES = Role.figure | Role.list;

/** The index of the box whose paragraphs make up most of what is kept, or -1. */
function findBody(verdicts: Verdicts): number {
  const { blocks, boxes } = verdicts.layout;
  const sizes = new Float32Array(boxes.length);
  blocks.forEach(({ box, size }, at) => {
    const { roles, parent } = boxes[box]!;
    if (verdicts.keep[at] && roles & Role.paragraph) sizes[parent]! += size;
  });
  const least = verdicts.keptSize().all * MIN_BODY_SHARE;
  return sizes.findIndex((size) => size > least);
}

/** Makes the test of whether a child of the body is the author's, and not the template's. */
function authorshipIn(body: Box, verdicts: Verdicts, page: PageStatistics): (box: Box) => boolean {
  const { blocks, boxes } = verdicts.layout;
  const last = verdicts.keep.lastIndexOf(1);
  const countUnder = (roles: number): Totals =>
    Totals.of(blocks, ({ context }) => Math.sign(context & ~body.context & roles));
  const cells = countUnder(Role.cell);
  const pieces = countUnder(Role.cell | Role.code | Role.panel);

  return (box) => {
    if (box.roles & (Role.paragraph | Role.heading) || isTeaser(box, page)) return false;
    const length = box.end - box.start;
    if (cells.within(box) === length && page.linkSize.within(box) === 0) return true;
    if (box.roles & BOILERPLATE & ~Role.aside) return false;
    if (box.terms & Term.note) return true;
    // Templates name their parts; what an author typed has only its tag.
    const isUnnamed = box.tokens.length === 1 && !(box.roles & BOILERPLATE);
    if (page.linkSize.within(box) >= page.size.within(box) * MAX_LINK_SHARE)
      return isUnnamed && (box.end <= last || box.tag === 'a' || LEAD_IN.test(blocks[box.start - 1]!.text));
    if (box.roles & SET_PIECES || pieces.within(box) >= length * MIN_PIECE_SHARE) return true;
    if (box.roles & Role.figure && box.start > last && page.texts.within(box) === 1) return true;
    return isUnnamed && Boolean(box.roles & TEMPLATE_PIECES || boxes[blocks[box.start]!.box]!.roles & Role.heading);
  };
}

/**
 * Keeps the code, tables, lists and notes that stand among an article's paragraphs or close it. The model learned from
 * labels that often leave these out, and takes those at the end for the start of the footer.
 */
export function keepSetPieces(verdicts: Verdicts, page: PageStatistics): void {
  const { boxes } = verdicts.layout;
  const body = findBody(verdicts);
  if (body < 0) return;
  const isAuthored = authorshipIn(boxes[body]!, verdicts, page);
  let followsKept = false;
  let heading: Box | undefined;
  for (let at = body + 1; at < boxes[body]!.next; at = boxes[at]!.next) {
    const box = boxes[at]!;
    if (page.texts.within(box) === 0) continue;
    if (followsKept && !holds(box, page.title) && isAuthored(box)) {
      verdicts.setAll(box, true);
      if (heading) verdicts.setAll(heading, true);
    }
    heading = box.roles & (Role.heading | Role.label) ? box : undefined;
    if (!heading) followsKept = verdicts.keep.subarray(box.start, box.end).includes(1);
  }
}
