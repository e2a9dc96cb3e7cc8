import { oneLine } from '../../text/spaces.js';
import type { Block } from '../block.js';
import type { Verdicts } from '../verdicts.js';
import type { PageStatistics } from '../page-statistics.js';
import { Role } from '../roles.js';

const MIN_PASSAGE_SIZE = 10;
/** Nobody writes this much twice, in two kinds of box, on purpose. */
const LONG_PASSAGE_SIZE = 40;
/** A copy that scores this much is content in its own right. */
const OWN_RIGHT_SCORE = 0.9;
/** Where authors say the same thing twice on purpose. */
const MAY_REPEAT = Role.heading | Role.table | Role.code | Role.quote | Role.panel;

/** So much, in the same order, is no refrain and no list of features that two plans share. */
const LONG_RUN = { texts: 5, size: 80 };

/** In kept words. Further on, the same heading opens a section of its own, such as a recipe. */
const MAX_TITLE_DISTANCE = 40;

/** Returns a test of whether two equal blocks stand in the same setting. An author repeats a passage in another. */
function compareSettings(verdicts: Verdicts): (earlier: number, later: number) => boolean {
  const { blocks } = verdicts.layout;
  const texts = blocks.flatMap(({ words }, at) => (words > 0 && !(blocks[at]!.context & Role.hidden) ? at : []));
  const settings = new Map<number, { heading?: number; before?: number; after?: number }>();
  let heading: number | undefined;
  texts.forEach((at, place) => {
    if (blocks[at]!.context & Role.heading) heading = at;
    settings.set(at, { heading, before: texts[place - 1], after: texts[place + 1] });
  });
  const areEqual = (a?: number, b?: number): boolean => blocks[a ?? -1]?.hash === blocks[b ?? -1]?.hash;
  return (earlier, later) => {
    const [a, b] = [settings.get(earlier), settings.get(later)];
    if (!a || !b || !areEqual(a.heading, b.heading)) return false;
    return a.after === later || areEqual(a.before, b.before) || areEqual(a.after, b.after);
  };
}

/** Drops the headings that say the title again, as a bar that follows the reader does, or a second layout. */
export function dropTitleCopies(verdicts: Verdicts, { title, textBlocks, layout: { blocks } }: PageStatistics): void {
  if (title < 0) return;
  const kept = verdicts.keptSize();
  for (const at of textBlocks) {
    const isCopy = at !== title && blocks[at]!.hash === blocks[title]!.hash && blocks[at]!.context & Role.heading;
    if (isCopy && Math.abs(kept.between(title, at)) < MAX_TITLE_DISTANCE) verdicts.bar({ start: at, end: at + 1 });
  }
}

/**
 * Drops the weaker copy of a passage that two parts of the template both show, such as one for phones and one for wide
 * screens. Entries of one listing come from the same part, and keep the text that they share.
 */
export function dropCopies(verdicts: Verdicts, { title }: PageStatistics): void {
  const { blocks, boxes } = verdicts.layout;
  const originals = new Map<number, number>();
  let shareSetting: ReturnType<typeof compareSettings> | undefined;
  blocks.forEach(({ box, hash, size, text }, at) => {
    const { roles, context, path } = boxes[box]!;
    if (!verdicts.keep[at] || at === title || size < MIN_PASSAGE_SIZE || context & MAY_REPEAT || roles & Role.item)
      return;
    const earlier = originals.get(hash);
    if (earlier === undefined) return void originals.set(hash, at);
    const other = blocks[earlier]!;
    if (boxes[other.box]!.path === path || oneLine(other.text) !== oneLine(text)) return;
    const [original, copy] = verdicts.scores[at]! > verdicts.scores[earlier]! ? [at, earlier] : [earlier, at];
    const mayBeMeant = (): boolean =>
      verdicts.scores[copy]! >= OWN_RIGHT_SCORE || !(shareSetting ??= compareSettings(verdicts))(earlier, at);
    if (size < LONG_PASSAGE_SIZE && mayBeMeant()) return;
    originals.set(hash, original);
    verdicts.bar({ start: copy, end: copy + 1 });
  });
}

/**
 * Drops a run of blocks that another box has already shown, where it is long or follows its original at once. Site
 * builders send a section once for each width of screen, and carousels clone their slides.
 */
export function dropRepeatedRuns(verdicts: Verdicts, page: PageStatistics): void {
  const { blocks } = verdicts.layout;
  const kept = page.textBlocks.filter((at) => verdicts.keep[at]);
  const blockAt = (place: number): Block => blocks[kept[place]!]!;
  const firsts = new Map<number, number>();
  for (let copy = 0; copy < kept.length; copy++) {
    const original = firsts.get(blockAt(copy).hash);
    if (original === undefined) firsts.set(blockAt(copy).hash, copy);
    if (original === undefined || page.wider[blockAt(original).box] === page.wider[blockAt(copy).box]) continue;
    let texts = 0;
    let size = 0;
    for (; copy + texts < kept.length && original + texts < copy; texts++) {
      const block = blockAt(copy + texts);
      const other = blockAt(original + texts);
      if (block.hash !== other.hash || block.context & MAY_REPEAT & ~Role.heading) break;
      if (kept[copy + texts] === page.title || oneLine(block.text) !== oneLine(other.text)) break;
      size += block.size;
    }
    const followsAtOnce = texts > 1 && original + texts === copy && size >= MIN_PASSAGE_SIZE;
    if (followsAtOnce || (texts >= LONG_RUN.texts && size >= LONG_RUN.size))
      verdicts.bar({ start: kept[copy]!, end: kept[copy + texts - 1]! + 1 });
    copy += Math.max(0, texts - 1);
  }
}
