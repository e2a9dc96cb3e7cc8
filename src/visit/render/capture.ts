import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame } from 'playwright';
import type { Warning } from '../../model.js';
import { stageOf } from './stage.js';
import { hasMatch } from './has-match.js';
import { plainMessageOf } from './launch.js';
import { lostShare, wordsInHtml } from './lost-share.js';
import type { Exploration, Snapshot } from './page/agent.js';
import { ask, embed, type Realm } from './remote-agent.js';
import { doubtOf, lossOf, unsent, watchTimerRequests } from './warnings.js';
import { Settler } from './settle.js';
import type { LoadedPage } from './tab.js';
import type { RenderRequest, RenderResult } from './types.js';

const MAX_FRAME_DEPTH = 3;
const MAX_TIMER_ROUNDS = 50;
/** A press that takes away more of the words than this has changed the view, not opened it. */
const MAX_LOST_SHARE = 0.2;
const SELECTOR_PAUSE_MS = 50;

type Rendered = Extract<RenderResult, { kind: 'rendered' }>;

export interface CapturePlan {
  readonly waitFor?: string;
  readonly steer?: RenderRequest['steer'];
  /** When to stop waiting and exploring, by the page's clock, which leaves time to take the copy. */
  readonly stopAt: number;
  /** Given each copy that is worth keeping if the page then stops answering. */
  readonly onDraft?: (draft: Rendered) => void;
  /** Called while the page shows what was captured, before its links are tried. */
  readonly onCaptured?: () => Promise<void>;
}

/** Takes a loaded frame through waiting, scrolling and pressing to a copy of its content. */
export class Capture {
  private readonly realm: Realm;
  private readonly settler: Settler;
  private readonly losses = new Set<string>();
  /** Once we act on the page, an attempt to leave it is our doing and no redirect. */
  private hasActed = false;
  private outageAtLoad?: string;
  private withheld?: string;
  private hasLateTimers = false;
  private hasRoutes = false;
  private missed: Warning[] = [];
  private hiddenLinks?: Snapshot['hiddenLinks'];

  constructor(
    private readonly loaded: LoadedPage,
    private readonly frame: Frame,
    private readonly plan: CapturePlan,
    private readonly depth = 0,
  ) {
    this.realm = depth === 0 ? loaded.main : frame;
    this.settler = new Settler(this.realm, loaded.traffic, () => this.isLate() || this.redirect() !== undefined);
  }

  async run(): Promise<RenderResult> {
    const { waitFor, steer } = this.plan;
    if (waitFor) await this.waitFor(waitFor);
    await this.settler.settle();
    const to = this.redirect();
    if (to) return { kind: 'navigated', to };
    if (this.isLate()) this.losses.add('The page was still loading or changing when its time ran out');
    this.hasActed = true;
    this.outageAtLoad = this.loaded.traffic.outage;
    this.missed = (await steer?.(stageOf(this.frame, this.loaded, this.settler, this.plan.stopAt))) ?? [];

    const { scripted } = this.settler;
    if (this.depth === 0) this.loaded.isInert = !scripted && this.frame.childFrames().length === 0;
    if (scripted && (await ask(this.realm, 'replaceApiViewers'))) return this.copyApiReference();
    let copy = scripted ? await this.explore() : await this.copy();
    if (this.hasLateTimers) copy = await this.addLateContent(copy);
    this.plan.onDraft?.(copy);
    await this.plan.onCaptured?.();
    if (this.hasRoutes && this.depth === 0) copy = await this.testRoutes(copy);
    return this.hiddenLinks ? this.addHiddenLinks(copy) : copy;
  }

  /** The document has all that the viewer would show, so what the viewer still loads or hides is no loss. */
  private async copyApiReference(): Promise<Rendered> {
    await this.plan.onCaptured?.();
    const html = await ask(this.realm, 'documentHtml');
    const warnings = (await ask(this.realm, 'losses')).map(lossOf);
    return { kind: 'rendered', html, warnings, sameViewLinks: [], failedRequests: this.loaded.traffic.failed };
  }

  private async explore(): Promise<Rendered> {
    if (!this.isLate()) await this.perform('scroll');
    const needs = await ask(this.realm, 'needs');
    this.hasRoutes ||= needs.routes || needs.expand;
    const copy = await this.copy();
    return needs.expand ? this.expand(copy) : copy;
  }

  private isLate(): boolean {
    return this.loaded.traffic.clock.now() >= this.plan.stopAt;
  }

  private redirect(): string | undefined {
    return this.hasActed || this.depth > 0 ? undefined : this.loaded.filter.navigatedTo;
  }

  private async waitFor(selector: string): Promise<void> {
    while (!(await hasMatch(this.frame, selector)) && !this.redirect()) {
      if (this.isLate()) return void this.losses.add(`Nothing matched --wait-for ${selector}`);
      await sleep(SELECTOR_PAUSE_MS);
    }
  }

  /** Returns what the task returned, or nothing when the time ran out. */
  private async perform(task: Exploration): Promise<boolean | void> {
    do {
      const step = await ask(this.realm, 'step', task).catch((error: unknown) => {
        // What is there can still be copied, unless the page has died, which the next call will show.
        this.losses.add(`The page could not be fully explored: ${plainMessageOf(error)}`);
        return { done: true, value: undefined } as const;
      });
      if (step.done) return step.value;
      await this.settler[step.value]();
    } while (!this.isLate());
    if (task === 'scroll' || task === 'expand') this.losses.add('The time ran out while more content was being loaded');
  }

  private async expand(before: Rendered): Promise<Rendered> {
    const withLoss = (message: string): Rendered => ({ ...before, warnings: [...before.warnings, lossOf(message)] });
    this.plan.onDraft?.(withLoss('The page stopped answering while its sections were being opened'));
    if (this.isLate()) return withLoss('The time ran out before collapsed content was opened');
    const { filter } = this.loaded;
    const earlierWrites = filter.blockedWrites.length;
    filter.blockWrites();
    const hasIdlePress = await this.perform('expand');
    const write = filter.blockedWrites[earlierWrites];
    if (hasIdlePress && write) this.withheld = `More content needs ${unsent(write)}`;
    const after = await this.copy();
    if (lostShare(before.html, after.html) <= MAX_LOST_SHARE) return after;
    this.hasLateTimers = false;
    // The control was a link to another view, which the crawl may follow.
    const links = await ask(this.realm, 'linksPushed');
    const html = appended(before.html, links);
    return {
      ...withLoss('A control replaced the content when pressed, so collapsed content was left as it was'),
      html,
    };
  }

  /** Content that a timer brings is explored in its turn, which may set the timer for the next batch. */
  private async addLateContent(first: Rendered): Promise<Rendered> {
    const failedRequests = watchTimerRequests(this.loaded, this.settler);
    let copy = first;
    let hasGained: boolean | void = true;
    let doubts: string[] = [];
    this.loaded.filter.blockWrites();
    try {
      for (let round = 0; hasGained && this.hasLateTimers && round < MAX_TIMER_ROUNDS; round++) {
        this.plan.onDraft?.(copy);
        hasGained = this.isLate() ? undefined : await this.perform('timers');
        doubts = await ask(this.realm, 'doubts');
        if (hasGained) copy = await this.explore();
      }
    } catch {
      // A timer can take the document away, as `history.back()` does. The copy from before it stands.
      [hasGained, this.hasRoutes, this.hiddenLinks] = [undefined, false, undefined];
    }
    if (hasGained === undefined) doubts.push("The page's timers could not all be tried for late content");
    const cut = hasGained && this.hasLateTimers ? [`An endless list was cut after ${MAX_TIMER_ROUNDS} batches`] : [];
    const warnings = [...copy.warnings, ...cut.map(lossOf), ...[...doubts, ...failedRequests()].map(doubtOf)];
    return { ...copy, warnings };
  }

  private async testRoutes(copy: Rendered): Promise<Rendered> {
    this.loaded.filter.blockWrites();
    await this.perform('routes');
    const { anchors, openers } = await ask(this.realm, 'routeFindings');
    if (openers.length === 0) return { ...copy, sameViewLinks: anchors };
    return { ...(await this.copy()), sameViewLinks: [...anchors, ...openers] };
  }

  /** Comes last and changes nothing in the copy but its links, since these presses lead to other views. */
  private async addHiddenLinks(copy: Rendered): Promise<Rendered> {
    // Other pages have the same navigation, but only this one has its list.
    const partial = this.hiddenLinks === 'pager';
    const withLosses = (...messages: string[]): Rendered => ({
      ...copy,
      warnings: [...copy.warnings, ...messages.map((message) => ({ ...doubtOf(message), partial }))],
    });
    if (this.isLate()) return withLosses(`The time ran out before the ${this.hiddenLinks} was followed`);
    const interrupted = withLosses(`The page stopped answering while the ${this.hiddenLinks} was followed`);
    this.plan.onDraft?.(interrupted);
    const { filter, traffic } = this.loaded;
    const before = { writes: filter.blockedWrites.length, outage: traffic.outage };
    filter.blockWrites();
    const hasIdlePress = await this.perform('links');
    const found = await ask(this.realm, 'foundLinks').catch(() => undefined);
    if (!found) return interrupted;
    const write = filter.blockedWrites.slice(before.writes).find(({ url }) => traffic.isOwn(url));
    const { outage } = traffic;
    const { html, warnings } = withLosses(
      ...(hasIdlePress && write ? [`More content needs ${unsent(write)}`] : []),
      ...(outage && outage !== before.outage ? [`A request for more of the site's links failed: ${outage}`] : []),
    );
    return { ...copy, html: appended(html, found.html), warnings: [...warnings, ...found.warnings] };
  }

  private async copy(): Promise<Rendered> {
    await this.embedFrames();
    const { html, warnings, hasLateTimers, hiddenLinks } = await ask(this.realm, 'snapshot');
    this.hasLateTimers = hasLateTimers;
    this.hiddenLinks = hiddenLinks;
    const [unanswered] = this.settler.unanswered;
    warnings.push(...this.missed, ...[...this.losses].map(lossOf));
    if (this.withheld) warnings.push({ ...lossOf(this.withheld), withheld: true });
    const { outage, failed, hasData, readsData } = this.loaded.traffic;
    // Beside data that did come, it may have been for a badge, unless our scroll or press asked for it.
    if (outage && this.depth === 0)
      warnings.push({
        message: `A request for the page's content failed: ${outage}`,
        partial: !hasData || outage !== this.outageAtLoad,
        withheld: true,
      });
    // A long poll looks the same as a slow answer, so this is a doubt and no known loss.
    if (unanswered) warnings.push({ message: `A request was still unanswered: ${unanswered}`, partial: false });
    return { kind: 'rendered', html, warnings, sameViewLinks: [], failedRequests: failed, readsData };
  }

  private async embedFrames(): Promise<void> {
    for (const child of this.frame.childFrames().filter((frame) => this.loaded.takeFrame(frame))) {
      if (this.depth === MAX_FRAME_DEPTH) {
        this.losses.add(`Frames nested more than ${MAX_FRAME_DEPTH} deep were left out`);
        return;
      }
      try {
        const inner = await new Capture(this.loaded, child, { stopAt: this.plan.stopAt }, this.depth + 1).run();
        if (inner.kind !== 'rendered' || (!inner.html.includes('<img') && wordsInHtml(inner.html).length === 0))
          continue;
        await embed(child, inner.html);
        for (const { message, partial } of inner.warnings) if (partial) this.losses.add(message);
      } catch {
        // Scripts add and remove helper frames at any moment.
        if (!child.isDetached()) this.losses.add(`A frame could not be read: ${child.url()}`);
      }
    }
  }
}

function appended(html: string, addition: string): string {
  return html.replace(/(<\/body>\s*<\/html>)?$/, (end) => addition + end);
}
