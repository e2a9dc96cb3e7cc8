import type { AnyNode, Document, Element } from 'domhandler';
import type { ContentRules, Warning } from '../../model.js';
import { chooseContent, chooseVisible } from './choose.js';
import { readHead } from './head.js';
import { decodeModel, scoreBlocks, type Model } from './model.js';
import storedModel from './model.json' with { type: 'json' };
import { readBody } from './noscript.js';
import { PageStatistics } from './page-statistics.js';
import { cutsFor, detach, type Cuts } from './prune.js';
import { Role } from './roles.js';
import { applySelectors } from './selectors.js';
import { traceChoice, traceNode, type DroppedBlock } from './trace.js';

export { readMetadata } from './metadata.js';
export type { DroppedBlock } from './trace.js';

export interface Extraction {
  /** The root of what is kept. */
  readonly content: Element;
  readonly visibleWords: number;
  readonly keptWords: number;
  readonly dropped: DroppedBlock[];
  readonly warnings: Warning[];
}

export interface ExtractOptions {
  /** Called for each node that is about to leave the tree, but for scripts, styles and comments. */
  readonly onDrop?: (node: AnyNode, reason: string) => void;
  /** Stands in for the shipped model, so that pages can be scored by one that was not trained on them. */
  readonly model?: Model;
}

const shippedModel = decodeModel(storedModel);

/** Chooses the page's main content, and prunes the rest from the tree. */
export function extractContent(document: Document, rules: ContentRules, options: ExtractOptions = {}): Extraction {
  const { body, ...head } = readHead(document);
  const cut = (cuts: Cuts): void => {
    if (options.onDrop) for (const [node, reason] of cuts) options.onDrop(node, reason);
    detach(cuts.keys());
  };

  const { wanted, cuts } = applySelectors(document, body, rules);
  const unwanted = Array.from(cuts, ([node, reason]) => traceNode(node, reason)).filter(({ words }) => words > 0);
  cut(cuts);
  const warnings: Warning[] = [];
  if (rules.selector && wanted.size === 0) {
    const instead = rules.wholePage ? 'the whole page was kept' : 'the content was chosen automatically';
    warnings.push({
      message: `The selector "${rules.selector}" matched nothing, so ${instead}`,
      partial: false,
      isUnmatchedSelector: true,
    });
  }

  const layout = readBody(body, wanted);
  const model = rules.wholePage || wanted.size > 0 ? undefined : (options.model ?? shippedModel);
  const page = model && new PageStatistics(layout, head, model.lexicon);
  const choice = page ? chooseContent(page, scoreBlocks(page, model.forest)) : chooseVisible(layout);
  cut(cutsFor(choice, layout));
  detach(layout.unseen);

  let keptWords = 0;
  let visibleWords = unwanted.reduce((sum, { words }) => sum + words, 0);
  layout.blocks.forEach(({ words }, at) => {
    if (choice.keep[at]) keptWords += words;
    if (choice.keep[at] || !(choice.contextOf(at) & Role.hidden)) visibleWords += words;
  });
  const dropped = unwanted.concat(traceChoice(choice));
  return { content: body, visibleWords, keptWords, dropped, warnings };
}
