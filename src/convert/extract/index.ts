import type { Element } from 'domhandler';
import type { ContentRules, Warning } from '../../model.js';
import { parentOf } from '../html/markup.js';
import { copyOf } from '../html/node.js';
import type { ParsedPage } from '../html/parse.js';
import { findElements, textOf } from '../html/walk.js';
import type { Cuts } from './cuts.js';
import { readHead } from './head.js';
import type { MappedLayout } from './layout.js';
import { decodeModel, scoreBlocks, type Model } from './model.js';
import storedModel from './model.json' with { type: 'json' };
import { readBody } from './noscript.js';
import { PageStatistics } from './page-statistics.js';
import { Role } from './roles.js';
import { applyRules, RULES, type Rule } from './rules/index.js';
import { barHidden } from './rules/scores.js';
import { Selection } from './selection.js';
import { Verdicts } from './verdicts.js';

export { readMetadata } from './metadata.js';

export type { Selection };

/** A selection's account, with a tree of its content. */
export type Extraction = Pick<Selection, 'visibleWords' | 'keptWords' | 'dropped' | 'warnings'> & {
  readonly content: Element;
};

/** A page's blocks and their scores, ready for the rules. */
export interface ScoredPage {
  readonly layout: MappedLayout;
  /** What the user's selectors cut. */
  readonly unwanted: Cuts;
  /** Absent when the user has chosen the content. */
  readonly statistics?: PageStatistics;
  readonly scores: Float32Array;
  readonly warnings: Warning[];
}

const shippedModel = decodeModel(storedModel);

/** Chooses the page's main content. */
export const select = (page: ParsedPage, rules: ContentRules): Selection => selectScored(scorePage(page, rules));

/** A private copy of the nodes that stay, which its owner may change. */
export function contentOf({ body, cuts, layout }: Selection): Element {
  const content = copyOf(body, cuts);
  if (layout.boxes.some(({ tag, context }) => tag === 'h1' && context & Role.item)) freeHeadline(content);
  return content;
}

/** A headline may end a breadcrumb trail, or stand in a list that lays out the page. With one item left, that is no list. */
function freeHeadline(content: Element): void {
  const [headline] = findElements(content, ({ name }) => name === 'h1');
  for (let item = headline && parentOf(headline); item; item = parentOf(item)) {
    const list = item.name === 'li' ? parentOf(item) : undefined;
    if (list?.children.every((child) => child === item || !textOf(child).trim())) list.name = item.name = 'div';
  }
}

export function extractionOf(selection: Selection, content = contentOf(selection)): Extraction {
  const { visibleWords, keptWords, dropped, warnings } = selection;
  return { content, visibleWords, keptWords, dropped, warnings };
}

export function scorePage(page: ParsedPage, rules: ContentRules, model: Model = shippedModel): ScoredPage {
  const { matches, layout } = readBody(page, rules);
  const { wanted, unwanted } = matches;
  const instead = rules.wholePage ? 'the whole page was kept' : 'the content was chosen automatically';
  const message = `The selector "${rules.selector}" matched nothing, so ${instead}`;
  const warnings: Warning[] =
    rules.selector && wanted.size === 0 ? [{ message, partial: false, isUnmatchedSelector: true }] : [];
  if (rules.wholePage || wanted.size > 0)
    return { layout, unwanted, warnings, scores: new Float32Array(layout.blocks.length).fill(1) };
  const statistics = new PageStatistics(layout, readHead(page), model.lexicon);
  return { layout, unwanted, warnings, statistics, scores: scoreBlocks(statistics, model.forest) };
}

export function selectScored(page: ScoredPage, rules: readonly Rule[] = RULES): Selection {
  const { layout, statistics } = page;
  const verdicts = new Verdicts(layout, page.scores, statistics?.size);
  if (statistics) applyRules(rules, verdicts, statistics);
  else barHidden(Object.assign(verdicts, { rule: 'hidden' }));
  return new Selection(verdicts, page);
}
