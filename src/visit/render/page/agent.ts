import type { Warning } from '../../../model.js';
import type { PAGE_PARTS } from './script.js';
import type { RouteFindings } from './routes.js';
import type { Report, Steps, Wait } from './steps.js';

export type Exploration = 'scroll' | 'expand' | 'timers' | 'routes';

export interface Agent {
  pulse(): Promise<Pulse>;
  /** Takes a task to its next pause. */
  step(task: Exploration): Promise<IteratorResult<Wait, boolean | void>>;
  showsPlaceholder(): boolean;
  dismissPlaceholders(): void;
  needs(): { expand: boolean; routes: boolean };
  routeFindings(): RouteFindings;
  /** Hidden links to the addresses that a router has moved to. */
  linksPushed(): string;
  embed(frame: Element, html: string): void;
  /** From here on, no long timer runs unless the task `timers` runs it. */
  snapshot(): { html: string; warnings: Warning[]; hasLateTimers: boolean };
  doubts(): string[];
}

export interface Pulse {
  readonly parsed: boolean;
  readonly loaded: boolean;
  /** Whether any script of the page can run at all. */
  readonly scripted: boolean;
  /** Grows whenever content arrives. */
  readonly changes: number;
  /** A timer may yet bring content, or a script is still at work. */
  readonly working: boolean;
  /** Some timer is set, if only a poll. */
  readonly ticking: boolean;
}

/** Joins the parts that run in a page, before any of its own scripts. The driver calls what this returns. */
export function createAgent(parts: typeof PAGE_PARTS): Agent {
  const BUSY_AFTER_MS = 250;
  /** After this long, a task lets the driver look at the deadline. */
  const LONGEST_STEP_MS = 1000;
  const now = performance.now.bind(performance);
  const nextFrame = requestAnimationFrame.bind(window);
  const later = setTimeout.bind(window);
  const whenIdle = requestIdleCallback.bind(window);
  const losses = new Set<string>();
  const doubts = new Set<string>();
  const report: Report = { loss: (message) => losses.add(message), doubt: (message) => doubts.add(message) };

  const tree = parts.createTree();
  const changes = parts.watchChanges(tree);
  const timers = parts.watchTimers(changes);
  const placeholders = parts.createPlaceholders(tree);
  const markup = parts.createMarkup();
  const serializer = parts.createSerializer(tree, markup, parts.createPanels(tree), parts.findFormulas);
  parts.keepDiagramSources(serializer, markup);
  const rows = parts.createRows(tree, serializer, placeholders, report);
  const listeners = parts.watchListeners();
  const scrolling = parts.createScrolling(tree, changes, listeners, rows, report);
  const places = parts.createPlaces(tree);
  const controls = parts.createControls(tree, placeholders, places);
  const tabs = parts.createTabs(tree, controls, placeholders, serializer, markup);
  const expansion = parts.createExpansion({ tree, changes, controls, serializer, scrolling, tabs, report });
  const [journal, effects] = [parts.createJournal(tree), parts.createEffects(tree, places, placeholders)];
  const lateContent = parts.createLateContent({ timers, journal, effects, listeners, serializer, report });
  const routeTest = parts.createRouteTest(tree, listeners);

  const findings: RouteFindings = { anchors: [], openers: [] };
  const starters: Record<Exploration, () => Steps<boolean | void>> = {
    scroll: () => scrolling.scrollThrough(),
    expand: () => expansion.expand(),
    timers: () => lateContent.bringForward(),
    routes: () => routeTest.test(findings),
  };
  const underWay: Partial<Record<Exploration, Steps<boolean | void>>> = {};
  let hasSeenScript = false;

  function isScripted(): boolean {
    const SCRIPT =
      'script:not([type*=json], [type^="math/"]), [onload], [onclick], [onscroll], [ontoggle], [http-equiv=refresh]';
    hasSeenScript ||= timers.any() || changes.count() > 0 || document.querySelector(SCRIPT) !== null;
    return hasSeenScript && !matchMedia('(scripting: none)').matches;
  }

  /** Each frame of a section's slide or an arrow's turn has the whole page prepared for painting again. */
  function finishTransitions(): void {
    for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
  }

  /** Lets one frame pass, for observers and scroll handlers. Resolves to whether scripts kept the page busy after it. */
  function pause(): Promise<boolean> {
    return new Promise((resolve) => {
      const idle = (): number => whenIdle(({ didTimeout }) => resolve(didTimeout), { timeout: BUSY_AFTER_MS });
      nextFrame(idle);
      // No frames come while a style sheet is awaited, or to a frame out of sight.
      later(idle, BUSY_AFTER_MS);
    });
  }

  async function step(task: Exploration): ReturnType<Agent['step']> {
    timers.noteAction();
    // On a socket, a press or a timer could change data with no request to block.
    if (task === 'expand' || task === 'timers') WebSocket.prototype.send = () => undefined;
    for (const start = now(); now() - start < LONGEST_STEP_MS;) {
      const { done, value } = (underWay[task] ??= starters[task]()).next();
      await Promise.resolve();
      if (done) {
        delete underWay[task];
        return { done, value };
      }
      if (value === 'tick') continue;
      if (task === 'expand') finishTransitions();
      return { value };
    }
    return { value: 'glance' };
  }

  return {
    async pulse() {
      const isBusy = isScripted() && (await pause());
      return {
        parsed: document.readyState !== 'loading',
        loaded: document.readyState === 'complete',
        scripted: isScripted(),
        changes: changes.count(),
        working: isBusy || timers.awaited(),
        ticking: timers.any(),
      };
    },
    step,
    showsPlaceholder: () => placeholders.areIn(),
    dismissPlaceholders: () => placeholders.dismiss(),
    needs: () => ({ expand: expansion.isNeeded(), routes: routeTest.isNeeded() }),
    routeFindings: () => findings,
    linksPushed: () => `<nav hidden>${[...listeners.pushed].map(markup.bareLink).join('')}</nav>`,
    embed: (frame, html) => void serializer.replaced.set(frame, `<div>${html}</div>`),
    doubts: () => [...doubts],
    snapshot() {
      const notice = isScripted() ? placeholders.notice() : undefined;
      const more = isScripted() ? controls.forbiddenMore() : undefined;
      const left = [
        ...(notice ? [`The page still says "${notice}"`] : []),
        ...(more ? [`More content lies behind "${more}", which is not safe to press`] : []),
      ];
      return {
        html: serializer.snapshot(),
        hasLateTimers: lateContent.hold(),
        warnings: [
          ...[...losses].map((message) => ({ message, partial: true })),
          ...left.map((message): Warning => ({ message, partial: true, withheld: true })),
        ],
      };
    },
  };
}
