import { createAgent } from './agent.js';
import { watchChanges } from './changes.js';
import { createControls } from './controls.js';
import { keepDiagramSources } from './diagrams.js';
import { createEffects } from './effects.js';
import { createExpansion } from './expand.js';
import { createJournal } from './journal.js';
import { createLateContent } from './late-content.js';
import { watchListeners } from './listeners.js';
import { createMarkup } from './markup.js';
import { findFormulas } from './math.js';
import { createPanels } from './panels.js';
import { createPlaceholders } from './placeholders.js';
import { createPlaces } from './places.js';
import { createRouteTest } from './routes.js';
import { createRows } from './rows.js';
import { createScrolling } from './scroll.js';
import { createSerializer } from './serialize.js';
import { createTabs } from './tabs.js';
import { watchTimers } from './timers.js';
import { createTree } from './tree.js';

/**
 * The functions of this folder reach the page as source text. So each keeps its constants inside itself, imports only
 * types, and takes the other parts as arguments.
 */
export const PAGE_PARTS = {
  createTree,
  watchChanges,
  watchTimers,
  watchListeners,
  createPlaceholders,
  createMarkup,
  createPanels,
  findFormulas,
  createSerializer,
  keepDiagramSources,
  createRows,
  createScrolling,
  createPlaces,
  createControls,
  createTabs,
  createExpansion,
  createJournal,
  createEffects,
  createLateContent,
  createRouteTest,
};

export const AGENT_NAME = '__sitemill';

const partsSource = Object.entries(PAGE_PARTS).map(([name, part]) => `${name}: ${part.toString()}`);

/** Taken before the page can declare its own `Text` or `Map`. */
const GLOBALS = 'Element, HTMLElement, Text, Map, Set, Promise, URL, NodeFilter, Event, getComputedStyle';

/** `__name` is a helper that esbuild's output calls, when the sources are run without a build. */
export const AGENT_SCRIPT = `{
  const __name = (named) => named;
  const { ${GLOBALS} } = window;
  Object.defineProperty(window, '${AGENT_NAME}', { value: (${createAgent.toString()})({ ${partsSource.join(',\n')} }) });
}`;
