import { messageOf } from '../errors.js';
import { encodingIn, makePage, type PageParts } from './make-page.js';
import { unpackSource } from './source-format.js';
import { awaitsSheet, digestOfPins, pinnedSheets } from './styles/pins.js';
import type { NoPage, SourcedPage } from './types.js';
import type { VisitContext } from './context.js';

const UNSEEN = { kind: 'failed', reason: 'no-browser', detail: '', isInstalled: false } as const;

/**
 * Makes a page again under the context's options, with no request but for images. It fails as `incomplete` when the
 * options call for something that only a new visit can give, and as `unreadable` when the source is damaged.
 */
export async function convertSource(source: Uint8Array, context: VisitContext): Promise<SourcedPage | NoPage> {
  const stored = await unpackSource(source).catch(messageOf);
  if (typeof stored === 'string')
    return { kind: 'failed', reason: 'unreadable', detail: `its stored source cannot be read: ${stored}` };
  const { url, headers, bytes, frames, browser, sheets } = stored;
  const response = { kind: 'response', status: 200, headers, bytes: bytes as Buffer } as const;
  const page = { url, response, remainingMs: 0 };
  // Letters that the browser misread cannot be mended, and would pass for words that scripts added.
  const seen = browser && browser.encoding === encodingIn(page, context) ? browser.result : undefined;
  let lacking: string | undefined;
  const parts: PageParts = {
    advice: () => Promise.resolve(seen || browser?.wasKept ? 'sample' : undefined),
    render() {
      if (!seen) lacking = browser ? 'the browser read it in another encoding' : 'the browser has not seen it';
      return Promise.resolve(
        seen?.kind === 'rendered' ? { ...seen, html: (seen.bytes as Buffer).toString() } : (seen ?? UNSEEN),
      );
    },
    frame(src) {
      const unfetched = new URL(src).origin === new URL(url).origin ? 'it was never fetched' : undefined;
      return Promise.resolve((frames.find((it) => it.src === src) ?? { frame: unfetched }).frame);
    },
  };
  const pinned = pinnedSheets(sheets, context.storedSheet);
  const made = await makePage(page, { ...context, parts, sheetsFor: () => pinned });
  // A page that only wanted a sample stands without one.
  if (made.kind === 'converted' && !(lacking && browser?.wasKept))
    return {
      ...made,
      isSelfContained: made.isSelfContained && !awaitsSheet(sheets, url),
      rendering: { ...made.rendering, ...(lacking && { finding: undefined }) },
      source,
      sheets: digestOfPins(sheets),
    };
  if (made.kind !== 'client-redirect' && made.kind !== 'converted' && !lacking) return made;
  const cause = made.kind === 'client-redirect' ? `it sends its reader to ${made.to}` : lacking;
  return { kind: 'failed', reason: 'incomplete', detail: `under these options it must be crawled again: ${cause}` };
}
