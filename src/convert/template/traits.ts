import type { ChildNode, Element } from 'domhandler';
import { Sign, type Block } from '../extract/block.js';
import type { Box } from '../extract/box.js';
import { BOILERPLATE, LANDMARK, Role } from '../extract/roles.js';
import { holdsPrice, mayHoldMoney } from '../kinds/product/money.js';
import { oneLine } from '../text/spaces.js';
import { BoxTrait, Trait } from './imprint.js';
import { elementsIn } from './runs.js';

const STRUCTURE = Role.list | Role.item | Role.definitions | Role.table | Role.cell | Role.figure | Role.quote;
const TABLE_PARTS = new Set(['tr', 'tbody', 'thead', 'tfoot']);
const TABULAR = Role.table | Role.definitions | Role.panel | Role.label;
const NOTICE_NAME =
  /warn|caution|danger|attention|important|admonition|callout|alert|deprecat|disclaimer|(?<![a-z])(?:note|notice|tip|hint)(?![a-z])/i;
const NOTICE_SIGN = /^\s*[⚠❗‼⛔🚨ℹ]/u;
/** These scripts end a sentence with no mark. */
const UNMARKED_SENTENCE = /[\u0e01-\u0edf]{20}/;
const LABEL = /^\s*[^\s:：!]+\s?[:：!]/;
const MIN_WARNING_SIZE = 5;
/** Of a line with a price. Without a currency's own sign it takes a costly search, so there the line is short. */
const MAX_PRICED_SIZE = { signed: 80, lettered: 12 };

export function isNotice({ attribs: { class: names, role } }: Element): boolean {
  return role === 'alert' || role === 'note' || (names !== undefined && NOTICE_NAME.test(names));
}

export function traitsOfBox({ tag, roles }: Box, { attribs }: Element): number {
  return (
    ((tag === 'p' || tag === 'ul' || tag === 'ol') && !attribs.class && !attribs.id ? BoxTrait.bare : 0) |
    (roles & LANDMARK ? BoxTrait.landmark : 0) |
    (roles & STRUCTURE || TABLE_PARTS.has(tag) ? BoxTrait.structure : 0) |
    (roles & (BOILERPLATE | Role.namedComments | Role.namedContents) ? BoxTrait.boilerplate : 0)
  );
}

function hasPrice({ text, digits, signs, size, linkSize, codeSize }: Block): boolean {
  const isLikely =
    signs & Sign.currency
      ? size < MAX_PRICED_SIZE.signed
      : size <= MAX_PRICED_SIZE.lettered && linkSize + codeSize < size;
  return digits > 0 && isLikely && mayHoldMoney(text) && holdsPrice(oneLine(text));
}

function isOpener({ context, controls }: Block, run: readonly ChildNode[]): boolean {
  if (context & Role.label) return true;
  return (
    controls > 0 &&
    elementsIn(run, 'button').some(({ attribs }) => 'aria-expanded' in attribs || 'aria-controls' in attribs)
  );
}

/** Those that a block has whatever else is in the page. */
export function traitsOfBlock(block: Block, { tag, roles }: Box, run: readonly ChildNode[]): number {
  const { text, context, size, links, words } = block;
  // A letter of a script without spaces counts for less than a word.
  const isSentence = block.ending === Sign.stop || (size < words && UNMARKED_SENTENCE.test(text));
  const isWorded = isSentence || (block.digits + links === 0 && !text.includes('@'));
  const isWarning = NOTICE_SIGN.test(text) || (size >= MIN_WARNING_SIZE && isWorded && LABEL.test(text));
  const isNoteMark = block.anchorLinks > 0 && block.digits > 0 && block.digits === block.letters;
  return (
    (context & Role.heading ? Trait.heading : 0) |
    (tag === 'h1' ? Trait.h1 : 0) |
    (roles & Role.code || isWarning || isNoteMark ? Trait.protected : 0) |
    (block.controls > 0 && !(context & (Role.label | Role.heading)) ? Trait.control : 0) |
    (isSentence && block.linkSize < size * 0.8 ? Trait.sentence : 0) |
    (hasPrice(block) ? Trait.money : 0) |
    (links > 0 && (block.anchorLinks === links || words === 0) ? Trait.signpost : 0) |
    (block.signs & Sign.copyright ? Trait.copyright : 0) |
    (block.digits > 0 ? Trait.figures : 0) |
    (context & TABULAR ? Trait.tabular : 0) |
    (block.codeSize * 2 > size ? Trait.code : 0) |
    (isOpener(block, run) ? Trait.opener : 0)
  );
}
