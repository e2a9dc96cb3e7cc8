// The entry of the script that runs in every document, before any of its own. The build bundles it with its imports.
import type { Warning } from '../../../model.js';
import type { OriginStorage } from '../types.js';
import { replaceApiViewers } from './api-viewer.js';
import { changeCount } from './changes.js';
import { forbiddenMore } from './controls.js';
import { keepDiagramSources } from './diagrams.js';
import { canExpand, expand } from './expand.js';
import { foundLinks, ignoreShownLinks, watchDepartures } from './found-links.js';
import { unlinkBareFrame } from './frame-links.js';
import { holdLateTimers, runLateTimers } from './late-content.js';
import { pushedUrls } from './listeners.js';
import { hiddenNav } from './markup.js';
import { AGENT_NAME } from './name.js';
import { followNavigation, hasUnlinkedRoutes } from './navigation.js';
import { hasPager, turnPagers } from './pagers.js';
import { dismissPlaceholders, shownNotice, showsPlaceholder } from './placeholders.js';
import { hasRouteLinks, returnHome, routeFindings, testRoutes } from './routes.js';
import { missingColumns } from './rows.js';
import { scrollThrough } from './scroll.js';
import { documentHtml, htmlInstead } from './serialize.js';
import { doubts, losses, type Steps, type Wait } from './steps.js';
import { awaitsTimer, hasTimers, noteAction, setUntrackedTimeout } from './timers.js';
import { isFrame } from './tree.js';

export type Agent = typeof agent;
export type Exploration = keyof typeof TASKS;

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

export interface Snapshot {
  readonly html: string;
  readonly warnings: Warning[];
  readonly hasLateTimers: boolean;
  /** What leads to other pages without having links to them. */
  readonly hiddenLinks?: 'pager' | 'navigation';
}

const TASKS = { scroll: scrollThrough, expand, timers: runLateTimers, routes: testRoutes, links: findLinks };
const BUSY_AFTER_MS = 250;
/** After this long, a task lets the driver look at the deadline. */
const LONGEST_STEP_MS = 1000;
const now = performance.now.bind(performance);
const nextRepaint = requestAnimationFrame.bind(window);
const whenIdle = requestIdleCallback.bind(window);
const underWay: Partial<Record<Exploration, Steps<boolean | void>>> = {};
let hasSeenScript = false;
let hasPulsed = false;

function isScripted(): boolean {
  const SCRIPT =
    'script:not([type*=json], [type^="math/"]), [onload], [onclick], [onscroll], [ontoggle], [http-equiv=refresh]';
  hasSeenScript ||= hasTimers() || changeCount() > 0 || document.querySelector(SCRIPT) !== null;
  return hasSeenScript && !matchMedia('(scripting: none)').matches;
}

/** Presses what leads to other pages without being a link. Returns whether a pager's press brought nothing. */
function* findLinks(): Steps<boolean> {
  yield* returnHome();
  ignoreShownLinks();
  const takeDeparture = watchDepartures();
  const hasIdlePress = yield* turnPagers(takeDeparture);
  yield* followNavigation(takeDeparture);
  return hasIdlePress;
}

/** Each step of a section's slide or an arrow's turn has the whole page prepared for painting again. */
function finishTransitions(): void {
  for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
}

/** Lets one repaint pass, for observers and scroll handlers. Resolves to whether scripts then kept the page busy. */
function pause(): Promise<boolean> {
  return new Promise((resolve) => {
    const idle = (): number => whenIdle(({ didTimeout }) => resolve(didTimeout), { timeout: BUSY_AFTER_MS });
    nextRepaint(idle);
    // No repaint comes while a style sheet is awaited, or to a frame out of sight.
    setUntrackedTimeout(idle, BUSY_AFTER_MS);
  });
}

/** Takes a task to its next pause. */
async function step(task: Exploration): Promise<IteratorResult<Wait, boolean | void>> {
  noteAction();
  // On a socket, a press or a timer could change data with no request to block.
  if (task !== 'scroll' && task !== 'routes') WebSocket.prototype.send = () => undefined;
  for (const start = now(); now() - start < LONGEST_STEP_MS;) {
    const { done, value } = (underWay[task] ??= TASKS[task]()).next();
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

/** Waiting here is cheaper than being asked again and again. */
function loadOrPause(): Promise<unknown> {
  return new Promise((resolve) => {
    window.addEventListener('load', () => setUntrackedTimeout(() => resolve(true), 0), { once: true });
    setUntrackedTimeout(() => resolve(false), BUSY_AFTER_MS);
  });
}

async function pulse(): Promise<Pulse> {
  if (!hasPulsed && document.readyState !== 'complete') await loadOrPause();
  hasPulsed = true;
  const isBusy = isScripted() && (await pause());
  return {
    parsed: document.readyState !== 'loading',
    loaded: document.readyState === 'complete',
    scripted: isScripted(),
    changes: changeCount(),
    working: isBusy || awaitsTimer(),
    ticking: hasTimers(),
  };
}

/** From here on, no long timer runs unless the task `timers` runs it. */
function snapshot(): Snapshot {
  const notice = isScripted() && shownNotice();
  const more = isScripted() && forbiddenMore();
  const columns = isScripted() && missingColumns();
  const warnings: Warning[] = [...losses].map((message) => ({ message, partial: true }));
  const withheld = { partial: true, withheld: true } as const;
  if (notice) warnings.push({ message: `The page still says "${notice}"`, ...withheld });
  if (more) warnings.push({ message: `More content lies behind "${more}", which is not safe to press`, ...withheld });
  if (columns) warnings.push({ message: columns, ...withheld });
  const hiddenLinks = hasPager() ? 'pager' : isScripted() && hasUnlinkedRoutes() ? 'navigation' : undefined;
  return { html: documentHtml(), hasLateTimers: holdLateTimers(), hiddenLinks, warnings };
}

/** Gives a new page the user's saved storage, and none of what belongs to the tab. */
function resetStorage(saved: readonly OriginStorage[]): void {
  if (isFrame) return;
  window.name = '';
  if (window.origin === 'null') return;
  sessionStorage.clear();
  for (const { origin, localStorage: items } of saved) {
    if (origin === window.origin) for (const { name, value } of items) localStorage.setItem(name, value);
  }
}

function embed(frame: Element, html: string): void {
  htmlInstead.set(frame, `<div>${html}</div>`);
  unlinkBareFrame(frame);
}

const agent = {
  resetStorage,
  pulse,
  step,
  snapshot,
  replaceApiViewers,
  documentHtml,
  showsPlaceholder,
  dismissPlaceholders,
  needs: () => ({ expand: canExpand(), routes: hasRouteLinks() }),
  routeFindings: () => routeFindings,
  linksPushed: () => hiddenNav(pushedUrls),
  foundLinks,
  embed,
  losses: () => [...losses],
  doubts: () => [...doubts],
};

Object.defineProperty(window, AGENT_NAME, { value: agent });
document.addEventListener('readystatechange', keepDiagramSources, { once: true });
// Its requests would pass neither the filter nor the pace.
Reflect.deleteProperty(window, 'SharedWorker');
