import type { Document } from 'domhandler';
import type { Link } from '../../link.js';
import type { PageSignals, Resource } from '../../model.js';
import { baseUrlOf, framesOf, linksOf, mayLeaveByScript, refreshOf, refreshTargetOf } from './links.js';
import { outlineOf } from './outline.js';
import { scriptNamesOf } from './scripts.js';
import { shellReasonOf } from './shell.js';
import { wallOf } from './walls.js';

export interface Inspection {
  readonly baseUrl: string | undefined;
  readonly links: Link[];
  readonly signals: PageSignals;
}

/** Reads what the crawl needs from the whole page, before extraction prunes it. */
export function inspectPage(document: Document, url: string | undefined, resource?: Resource): Inspection {
  const outline = outlineOf(document);
  const refresh = refreshOf(outline, resource);
  const baseUrl = baseUrlOf(outline, url);
  return {
    baseUrl,
    links: linksOf(outline, baseUrl, refresh),
    signals: {
      scripts: scriptNamesOf(outline, baseUrl),
      shell: shellReasonOf(outline),
      wall: wallOf(outline, url),
      refreshTo: refreshTargetOf(outline, baseUrl, refresh),
      mayLeave: mayLeaveByScript(outline),
      frames: framesOf(outline, baseUrl),
    },
  };
}
