import type { ChildNode, Element } from 'domhandler';
import type { Warning } from '../../model.js';
import { cutsFor, type Cuts } from './cuts.js';
import type { MappedLayout } from './layout.js';
import { Role } from './roles.js';
import { traceNode, traceVerdicts, type DroppedBlock } from './trace.js';
import type { Verdicts } from './verdicts.js';

/** What stays of a page, and why the rest goes. An amended one is never asked for its cuts or its trace, so they wait. */
export class Selection {
  readonly layout: MappedLayout;
  /** What the user's selectors cut. */
  readonly unwanted: Cuts;
  readonly warnings: Warning[];
  readonly visibleWords: number;
  readonly keptWords: number;
  readonly #removed: DroppedBlock[];
  #cuts: Cuts | undefined;

  constructor(
    readonly verdicts: Verdicts,
    { layout, unwanted, warnings }: Pick<Selection, 'layout' | 'unwanted' | 'warnings'>,
  ) {
    this.layout = layout;
    this.unwanted = unwanted;
    this.warnings = warnings;
    this.#removed = Array.from(unwanted, ([node, reason]) => traceNode(node, reason)).filter(({ words }) => words > 0);
    this.keptWords = 0;
    this.visibleWords = this.#removed.reduce((sum, { words }) => sum + words, 0);
    for (let at = 0; at < layout.blocks.length; at++) {
      const { words, context } = layout.blocks[at]!;
      if (verdicts.keep[at]) this.keptWords += words;
      if (verdicts.keep[at] || !(context & Role.hidden)) this.visibleWords += words;
    }
  }

  /** The tree that was judged: the page's body or, where its text is in `<noscript>`, a copy that shows it. */
  get body(): Element {
    return this.layout.elements[0]!;
  }

  /** The largest nodes that go, each with the name of the rule that decided. */
  get cuts(): ReadonlyMap<ChildNode, string> {
    return (this.#cuts ??= cutsFor(this.verdicts, this.layout, this.unwanted));
  }

  get dropped(): DroppedBlock[] {
    return this.#removed.concat(traceVerdicts(this.verdicts));
  }
}
