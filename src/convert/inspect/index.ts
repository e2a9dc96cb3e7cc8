import type { ParsedPage } from '../html/parse.js';
import type { Link } from '../../link.js';
import type { PageSignals, Resource } from '../../model.js';
import { framesOf, linksOf, mayLeaveByScript, refreshOf, refreshTargetOf } from './links.js';
import { outlineOf } from './outline.js';
import { hasButtonPager } from './pager/index.js';
import { scriptNamesOf } from './scripts.js';
import { shapesOf } from './shapes.js';
import { shellReasonOf } from './shell.js';
import { wallOf } from './walls.js';

export interface Inspection {
  readonly baseUrl: string | undefined;
  readonly links: Link[];
  readonly hasWords: boolean;
  readonly signals: PageSignals;
}

/** Reads what the crawl needs from the whole page, before extraction prunes it. */
export function inspect(page: ParsedPage, resource?: Resource): Inspection {
  const { url, baseUrl } = page;
  const outline = outlineOf(page);
  const refresh = refreshOf(outline, resource);
  const scripts = scriptNamesOf(outline, baseUrl);
  return {
    baseUrl,
    hasWords: outline.words > 0,
    links: linksOf(outline, baseUrl, refresh),
    signals: {
      scripts,
      shapes: scripts.length > 0 ? shapesOf(outline) : undefined,
      shell: shellReasonOf(outline),
      wall: wallOf(outline, url),
      refreshTo: refreshTargetOf(outline, baseUrl, refresh),
      mayLeave: mayLeaveByScript(outline),
      hasButtonPager: hasButtonPager(outline),
      frames: framesOf(outline, baseUrl),
      sheets: page.sheets,
      isMounted: page.isMounted,
    },
  };
}
