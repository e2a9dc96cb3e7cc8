import { isTag, type Element } from 'domhandler';
import { isUiControl } from '../../html/ui-controls.js';
import { UNSEEN_TAGS } from '../../html/markup.js';
import { traverse } from '../../html/traverse.js';
import { repairAdmonition } from './admonitions.js';
import { repairCodeBlock, repairSignature } from './code.js';
import { erase } from './edit.js';
import { repairEmbed, repairImage } from './embeds.js';
import { repairFootnotes } from './footnotes.js';
import { repairGrid } from './grids.js';
import { repairLabel } from './labels.js';
import { repairLink } from './links.js';
import { repairFormula } from './math.js';
import type { RepairContext } from './page.js';
import { repairStyledText } from './styled-text.js';
import { repairOperation } from './swagger.js';
import { repairTable } from './tables.js';
import { repairTabs } from './tabs.js';
import { repairWordParagraph } from './word.js';

/** Each looks at one element. One that returns true has finished with it and with all that it holds. */
const REPAIRS: readonly ((element: Element, page: RepairContext) => boolean | void)[] = [
  repairFormula,
  repairEmbed,
  repairImage,
  repairCodeBlock,
  repairSignature,
  repairLink,
  repairTabs,
  repairAdmonition,
  repairGrid,
  repairTable,
  repairOperation,
  repairWordParagraph,
  repairLabel,
  repairStyledText,
];

/** Turns what generators, highlighters and editors made into plain semantic HTML, with safe and absolute URLs. */
export function repair(content: Element, page: RepairContext): void {
  repairFootnotes(content);
  traverse(content, (node) => {
    if (!isTag(node)) return false;
    if (!isUiControl(node)) {
      for (const repairElement of REPAIRS) if (repairElement(node, page)) return false;
      if (!UNSEEN_TAGS.has(node.name)) return undefined;
    }
    erase(node);
    return false;
  });
}
