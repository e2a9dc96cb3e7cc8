import type { ChildNode, Element } from 'domhandler';
import type { ContentRules, Warning } from '../../model.js';
import { parentOf } from '../html/markup.js';
import { copyOf } from '../html/node.js';
import type { ParsedPage } from '../html/parse.js';
import { findElements, textOf } from '../html/walk.js';
import { cutsFor, type Cuts } from './cuts.js';
import { readHead } from './head.js';
import type { MappedLayout } from './layout.js';
import { decodeModel, scoreBlocks, type Model } from './model.js';
import storedModel from './model.json' with { type: 'json' };
import { readBody } from './noscript.js';
import { PageStatistics } from './page-statistics.js';
import { Role } from './roles.js';
import { applyRules, RULES, type Rule } from './rules/index.js';
import { barHidden } from './rules/scores.js';
import { traceNode, traceVerdicts, type DroppedBlock } from './trace.js';
import { Verdicts } from './verdicts.js';

export { readMetadata } from './metadata.js';

/** What stays of a page, and why the rest goes. */
export interface Selection {
  /** The tree that was judged: the page's body or, where its text is in `<noscript>`, a copy that shows it. */
  readonly body: Element;
  /** The largest nodes that go, each with the name of the rule that decided. */
  readonly cuts: ReadonlyMap<ChildNode, string>;
  readonly layout: MappedLayout;
  /** What the user's selectors cut. */
  readonly unwanted: Cuts;
  readonly verdicts: Verdicts;
  readonly visibleWords: number;
  readonly keptWords: number;
  readonly dropped: DroppedBlock[];
  readonly warnings: Warning[];
}

/** A selection's account, with a tree of its content. */
export type Extraction = Omit<Selection, 'body' | 'cuts' | 'layout' | 'unwanted' | 'verdicts'> & {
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
  const { wanted, unwanted, layout } = readBody(page, rules);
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
  const verdicts = new Verdicts(layout, page.scores);
  if (statistics) applyRules(rules, verdicts, statistics);
  else barHidden(Object.assign(verdicts, { rule: 'hidden' }));
  return selectionOf(verdicts, page);
}

/** The cuts and the account that follow from the verdicts. */
export function selectionOf(verdicts: Verdicts, page: Omit<ScoredPage, 'scores'>): Selection {
  const { layout, unwanted, warnings } = page;
  const removed = Array.from(unwanted, ([node, reason]) => traceNode(node, reason)).filter(({ words }) => words > 0);
  let keptWords = 0;
  let visibleWords = removed.reduce((sum, { words }) => sum + words, 0);
  layout.blocks.forEach(({ words, context }, at) => {
    if (verdicts.keep[at]) keptWords += words;
    if (verdicts.keep[at] || !(context & Role.hidden)) visibleWords += words;
  });
  const dropped = removed.concat(traceVerdicts(verdicts));
  const cuts = cutsFor(verdicts, layout, unwanted);
  return { body: layout.elements[0]!, cuts, layout, unwanted, verdicts, visibleWords, keptWords, dropped, warnings };
}
