import { setTimeout as sleep } from 'node:timers/promises';
import type { Pulse } from './page/agent.js';
import { ask, type Realm } from './remote-agent.js';
import type { Traffic } from './traffic.js';

/** How long a page that shows content is given for its open requests and timers, after the last content came. */
const PATIENCE_MS = 5000;
/** The same for a page that says it is loading, when only polls and long timers are left. */
const PLACEHOLDER_PATIENCE_MS = 10_000;
/** For work that cannot be seen: a worker, a database, the first message of a socket. */
const UNSEEN_WORK_MS = 1500;
/** A poll may be what notices that a library or its data has arrived. */
const POLL_GRACE_MS = 120;
const SHORTEST_PAUSE_MS = 10;
const LONGEST_PAUSE_MS = 100;

/** Waits on one frame until its content has stopped coming. */
export class Settler {
  /** Requests that were given up on. */
  readonly unanswered = new Set<string>();
  scripted = false;
  private changes = 0;
  private hasLoaded = false;

  /** @param isOver Whether to stop waiting: the time is up, or the page has left. */
  constructor(
    private readonly realm: Realm,
    private readonly traffic: Traffic,
    private readonly isOver: () => boolean,
  ) {}

  /** Lets one repaint pass, and settles only if that started a request. */
  async glance(): Promise<void> {
    await ask(this.realm, 'pulse');
    if (this.traffic.isBusy) await this.settle();
  }

  /** Waits for the open requests and for the work that they start. */
  async drain(): Promise<void> {
    const start = this.traffic.clock.now();
    while (!this.isOver()) {
      const askedAt = this.traffic.clock.now();
      const { working } = await ask(this.realm, 'pulse');
      if (!working && !this.traffic.isBusy && this.traffic.lastAnswerAt < askedAt) return;
      if (askedAt - start >= PATIENCE_MS) return this.stopExpecting();
      await this.pauseAfter(askedAt - start);
    }
  }

  async settle(): Promise<void> {
    const start = this.traffic.clock.now();
    let lastContentAt = 0;
    this.traffic.noteProgress();
    while (!this.isOver()) {
      const askedAt = this.traffic.clock.now();
      const pulse = await ask(this.realm, 'pulse');
      this.scripted = pulse.scripted;
      this.hasLoaded ||= pulse.loaded;
      const hasChanged = pulse.changes !== this.changes;
      if (hasChanged) {
        this.changes = pulse.changes;
        lastContentAt = this.traffic.clock.now();
        this.traffic.noteProgress();
      }
      const quietMs = this.traffic.clock.now() - Math.max(start, lastContentAt);
      if (!hasChanged && !(await this.expectsMore(pulse, quietMs, lastContentAt))) {
        if (quietMs >= PATIENCE_MS) return this.stopExpecting();
        // A script may not have acted yet on an answer that came since the pulse.
        const mayAct = pulse.scripted && this.traffic.lastAnswerAt >= askedAt;
        if (!this.traffic.isBusy && !mayAct) return;
      }
      await this.pauseAfter(quietMs);
    }
  }

  private async expectsMore(pulse: Pulse, quietMs: number, lastContentAt: number): Promise<boolean> {
    const { isBusy, lastAnswerAt, lastStreamAt } = this.traffic;
    const now = this.traffic.clock.now();
    // The parser may be waiting for a slow script, and any request for its turn at the host.
    if (!pulse.parsed || this.traffic.awaitsFrame || this.traffic.clock.isStopped) return true;
    const isWorking = isBusy || pulse.working || !this.hasLoaded;
    if (isWorking && quietMs < PATIENCE_MS) return true;
    if (!pulse.scripted) return false;
    if (now - lastStreamAt < UNSEEN_WORK_MS && quietMs < PATIENCE_MS) return true;
    if (pulse.ticking && !isWorking && now - Math.max(lastAnswerAt, lastContentAt) < POLL_GRACE_MS) return true;

    if (!(await ask(this.realm, 'showsPlaceholder'))) return false;
    const mayStillCome = pulse.ticking || Number.isFinite(lastStreamAt);
    const waitedMs = Math.min(quietMs, now - lastAnswerAt);
    if (this.traffic.isBusy || waitedMs < (mayStillCome ? PLACEHOLDER_PATIENCE_MS : UNSEEN_WORK_MS)) return true;
    await ask(this.realm, 'dismissPlaceholders');
    return false;
  }

  private stopExpecting(): void {
    this.hasLoaded = true;
    for (const url of this.traffic.abandon()) this.unanswered.add(url);
  }

  private pauseAfter(quietMs: number): Promise<void> {
    const ms = this.traffic.clock.isStopped ? LONGEST_PAUSE_MS : quietMs / 5;
    return sleep(Math.min(Math.max(ms, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS));
  }
}
