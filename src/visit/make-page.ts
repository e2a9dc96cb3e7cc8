import { contentTypeIn, encodingOf } from '../convert/decode.js';
import { finalOf, type AuditedConversion } from '../convert/job.js';
import { wordsOf } from '../convert/text/words.js';
import { mergeLinks, urlOf, type Link } from '../link.js';
import { MAX_STUB_WORDS } from '../model.js';
import { isRoute, pageUrl } from '../url.js';
import { acceptCopy, type AcceptedCopy } from './accept-copy.js';
import { withImages } from './assets/index.js';
import { convert, convertSent, jobFor, needsFrames, wallProblem, withFrames } from './converted-copy.js';
import type { ConvertedCopy, FrameGetter } from './converted-copy.js';
import { downloadImage } from './fetch-through-gate.js';
import { addedWords, isGain, isPagedDown } from './render-gain.js';
import { renderPlan } from './render-plan.js';
import type { RenderResult } from './render/index.js';
import { isNoindex } from './response-facts.js';
import { steeringOf } from './steering.js';
import type { ConvertedResponse, NoPage, RenderAdvice, SentTraits } from './types.js';
import type { PageResponse, VisitContext } from './context.js';

/** The page sends its reader on, by a meta refresh or a script. */
export interface ClientRedirect {
  readonly kind: 'client-redirect';
  readonly to: string;
}

/** What a page may need beside its response. A visit asks the network and the browser, and a stored source has it. */
export interface PageParts {
  readonly frame: FrameGetter;
  render(page: PageResponse): Promise<RenderResult>;
  advice(traits: SentTraits): Promise<RenderAdvice | undefined>;
}

type Context = VisitContext & { readonly parts: PageParts };
type Result = AcceptedCopy | NoPage | ClientRedirect;
type Rendered = Extract<RenderResult, { kind: 'rendered' }>;

/** Turns a successful response into a page, in the browser where that is asked for or needed. */
export async function makePage(
  page: PageResponse,
  context: Context,
): Promise<ConvertedResponse | NoPage | ClientRedirect> {
  const copy = await chooseCopy(inEncoding(page, context.options.encoding), context);
  if (copy.kind !== 'converted') return copy;
  const { assetFolder, storedImage } = context;
  const load = (url: string): ReturnType<typeof downloadImage> => downloadImage(url, context);
  const conversion = finalOf(await withImages(copy.conversion, { assetFolder, storedImage, load }));
  const metadata = { ...conversion.metadata, ...(isNoindex(page.response) && { noindex: true as const }) };
  return { ...copy, conversion: { ...conversion, metadata } };
}

/** Conversion and the browser both take the encoding from the header. */
function inEncoding(page: PageResponse, encoding: string | undefined): PageResponse {
  if (!encoding) return page;
  const { response } = page;
  const headers = { ...response.headers, 'content-type': contentTypeIn(encoding, response.headers['content-type'])! };
  return { ...page, response: { ...response, headers } };
}

export function encodingIn(page: PageResponse, { options }: VisitContext): string {
  const { bytes, headers } = inEncoding(page, options.encoding).response;
  return encodingOf({ bytes, contentType: headers['content-type'] }, 'html');
}

async function chooseCopy(page: PageResponse, context: Context): Promise<Result> {
  const { options, parts } = context;
  // The plan is plain, so the server's copy need not be converted to make it.
  if (options.render === 'always' && isPlainlyHtml(page) && !page.response.headers.refresh)
    return renderWhole(page, undefined, '--render always', context);

  const sent = await convertSent(page, context, []);
  if (!sent.signals) return acceptCopy(sent, { rendered: false, scripts: [] });
  const traits = traitsOf(page, sent);
  const isHtml = /html/.test(sent.conversion?.source.type ?? 'html');
  const signals = { ...sent.signals, url: page.url, isHtml, hasContent: !!sent.conversion || needsFrames(sent) };
  let plan = renderPlan({ ...signals, steering: steeringOf(page.url, context) }, options);
  if (plan.kind === 'ask-samples') plan = renderPlan(signals, options, (await parts.advice(traits)) ?? 'static');
  if (plan.kind === 'client-redirect') return plan;
  if (plan.kind === 'wall') return wallProblem(plan.wall);
  if (plan.kind === 'render') return renderWhole(page, sent, plan.reason, context);
  const whole = await withFrames(sent, parts.frame, context);
  if (plan.kind === 'compare') return compare(page, whole, traits, plan.isBrowserNeeded, context);
  return acceptCopy(whole, { rendered: false, ...traits });
}

function traitsOf({ response }: PageResponse, { signals }: ConvertedCopy): SentTraits {
  return { scripts: signals?.scripts ?? [], shapes: signals?.shapes ?? [], size: response.bytes.length };
}

function isPlainlyHtml({ response: { headers, bytes } }: PageResponse): boolean {
  return /html/i.test(headers['content-type'] ?? '') && /^\s*</.test(bytes.toString('utf8', 0, 256));
}

/** For a page that only the browser can give. */
async function renderWhole(
  page: PageResponse,
  sent: ConvertedCopy | undefined,
  reason: string,
  context: Context,
): Promise<Result> {
  const result = await context.parts.render(page);
  if (result.kind === 'failed') return result;
  if (result.kind === 'navigated') {
    const left = sent && !needsFrames(sent) ? sent : await convertSent(page, context);
    return leftBy(result.to, left, page.url);
  }
  const rendered = await convertRendered(page, result, context);
  return acceptCopy(rendered, {
    rendered: true,
    reason,
    scripts: sent?.signals?.scripts ?? [],
    finding: 'shell',
    failedRequests: result.failedRequests,
  });
}

/** For a page that looks complete: keeps the server's HTML unless the browser adds to it. */
async function compare(
  page: PageResponse,
  sent: ConvertedCopy,
  traits: SentTraits,
  isBrowserNeeded: boolean,
  context: Context,
): Promise<Result> {
  const result = await context.parts.render(page);
  if (result.kind === 'navigated') return leftBy(result.to, sent, page.url);
  if (result.kind === 'failed') {
    if (isBrowserNeeded) return result;
    if (result.reason === 'no-browser') {
      const launchFailure = result.isInstalled ? result.detail : undefined;
      return acceptCopy(sent, { rendered: false, ...traits, finding: 'no-browser', launchFailure });
    }
    // A script that never ends may have had content to add. Only a page with enough of its own is kept without it.
    const isStuck = result.reason === 'timeout';
    if (isStuck && isStub(sent)) return { ...result, isShownByScript: true };
    const message = `The page could not be checked in the browser: ${result.detail}`;
    return acceptCopy(sent, { rendered: false, ...traits, finding: 'failed' }, { message, partial: isStuck });
  }
  const rendered = await convertRendered(page, result, context);
  // Behind a heading and a menu, an app may turn out to show only a sign-in form or its "not found" view.
  if (rendered.signals?.wall && isStub(sent)) return { ...wallProblem(rendered.signals.wall), isShownByScript: true };
  const sentLinks = new Set(sent.links.map(urlOf));
  // A pager sends its own page to the browser, so its links say nothing of the template's other pages.
  const scriptLinks = sent.signals?.hasButtonPager
    ? []
    : rendered.links.map(urlOf).filter((link) => !sentLinks.has(link));
  const links = mergeLinks(withoutSameView(sent.links, result), rendered.links);
  const seen = { ...traits, scriptLinks, failedRequests: result.failedRequests, readsData: result.readsData };
  const nothingAdded = { ...seen, rendered: false, finding: 'adds-nothing' } as const;
  if (sent.conversion && rendered.conversion && isPagedDown(sent.conversion, rendered.conversion))
    return acceptCopy({ ...sent, links }, nothingAdded);
  const added = rendered.conversion && !rendered.signals?.wall ? gainOver(sent.conversion, rendered.conversion) : 0;
  if (added > 0) {
    const reason = `its scripts add ${added} ${added === 1 ? 'word' : 'words'} to the content`;
    return acceptCopy({ ...rendered, links }, { ...seen, rendered: true, reason, finding: 'adds-content' });
  }
  const doubts = result.warnings.filter((warning) => warning.withheld);
  const withheld = doubts.find(({ partial }) => partial) ?? doubts[0];
  return acceptCopy(
    { ...sent, links },
    withheld?.partial ? { ...nothingAdded, finding: 'adds-content' } : nothingAdded,
    withheld,
  );
}

function gainOver(sent: AuditedConversion | undefined, { markdown, signals }: AuditedConversion): number {
  // An article's copy in JSON-LD has no headings, links or pictures.
  if (sent?.signals.isMounted && !signals.isMounted) return wordsOf(markdown).length;
  // Extraction may judge a doubtful block differently in the two copies; only text that the server never sent counts.
  const added = addedWords(sent?.markdown ?? '', markdown, sent?.leftOut);
  return isGain(added, markdown) ? added.length : 0;
}

function isStub({ conversion }: ConvertedCopy): boolean {
  return wordsOf(conversion?.markdown ?? '').length <= MAX_STUB_WORDS;
}

function leftBy(target: string, sent: ConvertedCopy, url: string): Result {
  const to = pageUrl(target);
  if (isStub(sent) && to && to !== url) return { kind: 'client-redirect', to };
  const rendering = { rendered: false, scripts: sent.signals?.scripts ?? [], finding: 'failed' } as const;
  return acceptCopy({ ...sent, links: to ? [...sent.links, to] : sent.links }, rendering);
}

async function convertRendered(page: PageResponse, result: Rendered, context: VisitContext): Promise<ConvertedCopy> {
  const [{ url }, { refresh }] = [page, page.response.headers];
  const queryEncoding = encodingIn(page, context);
  const bytes = Buffer.from(result.html);
  const job = jobFor(
    { url, bytes, contentType: 'text/html; charset=utf-8', refresh, queryEncoding, isRendered: true },
    context,
  );
  const copy = await convert({ ...job, warnings: result.warnings }, context);
  return { ...copy, links: withoutSameView(copy.links, result) };
}

function withoutSameView(links: readonly Link[], { sameViewLinks }: Rendered): Link[] {
  const anchors = new Set(sameViewLinks.map((link) => pageUrl(link)).filter((link) => link && isRoute(link)));
  return links.filter((link) => !anchors.has(urlOf(link)));
}
