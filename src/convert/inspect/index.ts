import type { ParsedPage } from '../html/parse.js';
import type { Link } from '../../link.js';
import type { PageSignals, Resource } from '../../model.js';
import { anchorsByUrlOf, framesOf, judgeLinks, mayLeaveByScript, refreshOf, refreshTargetOf } from './links.js';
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

/**
 * Reads what the crawl needs from the whole page, before extraction prunes it.
 * @param isSaved leaves out what only a crawl asks: how to treat each link, and what scripts may add.
 */
export function inspect(page: ParsedPage, resource?: Resource, isSaved = false): Inspection {
  const { url, baseUrl } = page;
  const outline = outlineOf(page);
  const refresh = refreshOf(outline, resource);
  const scripts = scriptNamesOf(outline, baseUrl);
  const linked = anchorsByUrlOf(outline, baseUrl, refresh);
  return {
    baseUrl,
    hasWords: outline.words > 0,
    links: isSaved ? [...linked.keys()] : judgeLinks(outline, linked),
    signals: {
      scripts,
      shapes: scripts.length > 0 && !isSaved ? shapesOf(outline) : undefined,
      shell: shellReasonOf(outline),
      wall: wallOf(outline, url),
      refreshTo: refreshTargetOf(outline, baseUrl, refresh),
      mayLeave: mayLeaveByScript(outline),
      hasButtonPager: !isSaved && hasButtonPager(outline),
      frames: framesOf(outline, baseUrl),
      sheets: page.sheets,
      isMounted: page.isMounted,
    },
  };
}
