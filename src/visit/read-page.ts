import type { Sheets } from '../sheet.js';
import { fetchFrame } from './fetch-through-gate.js';
import { encodingIn, makePage, type ClientRedirect, type PageParts } from './make-page.js';
import { render } from './render-response.js';
import type { RenderResult } from './render/index.js';
import { packSource, type PageSource, type RenderedPart } from './source-format.js';
import { awaitsSheet, digestOfPins, pinsOf, type SheetPins } from './styles/pins.js';
import type { SheetSource } from './styles/source.js';
import type { NoPage, RenderAdvice, SourcedPage } from './types.js';
import type { PageResponse, VisitContext } from './context.js';

const KEPT_HEADERS = ['content-type', 'refresh', 'x-robots-tag'];

/** Makes a page of a successful response, and packs all that the network and the browser gave for it. */
export async function readPage(
  page: PageResponse,
  advice: RenderAdvice | undefined,
  context: VisitContext,
): Promise<SourcedPage | NoPage | ClientRedirect> {
  const { url, response } = page;
  const frames: PageSource['frames'][number][] = [];
  let seen: RenderResult | undefined;
  const parts: PageParts = {
    advice: async (traits) => advice ?? (await context.gate.renderAdviceFor(url, traits)),
    render: async (decoded) => (seen = await render(decoded, context)),
    async frame(src) {
      const frame = await fetchFrame(src, context);
      frames.push({ src, frame });
      return frame;
    },
  };
  let sheets: SheetPins | undefined;
  const sheetsFor = (pageUrl: string): SheetSource => {
    const source = context.sheetsFor(pageUrl);
    const used = (latest: Sheets): void => {
      sheets = { ...sheets, ...pinsOf(latest) };
      source.used?.(latest);
    };
    return { ...source, used };
  };
  const made = await makePage(page, { ...context, parts, sheetsFor });
  if (made.kind !== 'converted') return made;
  const headers = Object.fromEntries(Object.entries(response.headers).filter(([name]) => KEPT_HEADERS.includes(name)));
  const result = seen && storedPartOf(seen);
  const browser = result && { result, encoding: encodingIn(page, context), wasKept: made.rendering.rendered };
  const source = await packSource({ url, headers, bytes: response.bytes, frames, browser, sheets });
  return {
    ...made,
    isSelfContained: made.isSelfContained && !awaitsSheet(sheets, url),
    source,
    sheets: digestOfPins(sheets),
  };
}

/** A missing browser says nothing of the page. */
function storedPartOf(result: RenderResult): RenderedPart | undefined {
  if (result.kind !== 'rendered') return 'isInstalled' in result ? undefined : result;
  const { html, ...rest } = result;
  return { ...rest, bytes: Buffer.from(html) };
}
