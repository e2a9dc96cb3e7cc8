import { contentTypeIn, encodingOf } from '../convert/decode.js';
import { mergeLinks, urlOf, type Link } from '../link.js';
import type { Conversion } from '../model.js';
import { isRoute, pageUrl, withoutFragment } from '../url.js';
import type { RenderResult } from './render/index.js';
import { wordsOf } from '../convert/text/words.js';
import { convert, convertSent, jobFor, wallProblem, withFrames, type ConvertedCopy } from './converted-copy.js';
import { addedWords, isGain, isPagedDown } from './render-gain.js';
import { render } from './render-response.js';
import { acceptCopy, type AcceptedCopy } from './accept-copy.js';
import type { RenderPlan, NoPage, ConvertedResponse } from './types.js';
import type { PageResponse, VisitContext } from './visit.js';
import { pageWithAssets } from './with-assets.js';

/** A page that a script leaves or walls off has content of its own if it says more than this. */
const MAX_STUB_WORDS = 40;

/** The page sends its reader on, by a meta refresh or a script. */
export interface ClientRedirect {
  readonly kind: 'onward';
  readonly to: string;
}

type Result = AcceptedCopy | NoPage | ClientRedirect;
type Rendered = Extract<RenderResult, { kind: 'rendered' }>;

/** Turns a successful response into a page, in the browser where that is asked for or needed. */
export async function readPage(
  arrival: PageResponse,
  look: RenderPlan | undefined,
  context: VisitContext,
): Promise<ConvertedResponse | NoPage | ClientRedirect> {
  const result = await chooseCopy(inEncoding(arrival, context.options.encoding), look, context);
  if (result.kind !== 'converted') return result;
  const { job, ...page } = result;
  return context.options.assets ? pageWithAssets(page, job, context) : page;
}

/** Conversion and the browser both take the encoding from the header. */
function inEncoding(arrival: PageResponse, encoding: string | undefined): PageResponse {
  if (!encoding) return arrival;
  const { response } = arrival;
  const headers = { ...response.headers, 'content-type': contentTypeIn(encoding, response.headers['content-type'])! };
  return { ...arrival, response: { ...response, headers } };
}

async function chooseCopy(arrival: PageResponse, look: RenderPlan | undefined, context: VisitContext): Promise<Result> {
  const { url } = arrival;
  const { render, waitFor } = context.options;
  if (render === 'always' && isPlainlyHtml(arrival) && !arrival.response.headers.refresh)
    return renderWhole(arrival, '--render always', [], context);

  const sent = await convertSent(arrival, context);
  const refreshTo = sent.signals?.refreshTo;
  if (refreshTo && refreshTo !== url) return { kind: 'onward', to: refreshTo };
  if (!sent.signals || !/html/.test(sent.conversion?.source.type ?? 'html'))
    return acceptCopy(sent, { rendered: false, scripts: [] });
  const { scripts, shell, mayLeave, wall } = sent.signals;
  const asSent = async (): Promise<Result> => acceptCopy(await withFrames(sent, context), { rendered: false, scripts });
  // An app's shell may hold a hidden sign-in form or error view, but a challenge is never run.
  if (wall === 'bot-challenge') return wallProblem(wall);
  if (render === 'always') return renderWhole(arrival, '--render always', scripts, context);
  if (isRoute(url) && (scripts.length === 0 || render === 'never')) return { kind: 'onward', to: withoutFragment(url) };
  if (scripts.length === 0 || render === 'never') return asSent();

  if (isRoute(url)) return renderWhole(arrival, "the URL is an app's route", scripts, context);
  if (waitFor) return renderWhole(arrival, '--wait-for', scripts, context);
  if (shell || !sent.conversion)
    return renderWhole(arrival, `an empty shell: ${shell ?? 'it has no text'}`, scripts, context);
  if (wall) return wallProblem(wall);
  const planned = look ?? (await context.gate.planLook(url, scripts)) ?? (mayLeave ? 'sample' : undefined);
  return planned ? compare(arrival, await withFrames(sent, context), planned, context) : asSent();
}

function isPlainlyHtml({ response: { headers, bytes } }: PageResponse): boolean {
  return /html/i.test(headers['content-type'] ?? '') && /^\s*</.test(bytes.toString('utf8', 0, 256));
}

/** For a page that only the browser can give. */
async function renderWhole(
  arrival: PageResponse,
  reason: string,
  scripts: readonly string[],
  context: VisitContext,
): Promise<Result> {
  const result = await render(arrival, context);
  if (result.kind === 'failed') return result;
  if (result.kind === 'navigated') return leftBy(result.to, await convertSent(arrival, context), arrival.url);
  const rendered = await convertRendered(arrival, result, context);
  return acceptCopy(rendered, {
    rendered: true,
    reason,
    scripts,
    finding: 'shell',
    failedRequests: result.failedRequests,
  });
}

/** For a page that looks complete: keeps the server's HTML unless the browser adds to it. */
async function compare(
  arrival: PageResponse,
  sent: ConvertedCopy,
  look: RenderPlan,
  context: VisitContext,
): Promise<Result> {
  const scripts = sent.signals?.scripts ?? [];
  const result = await render(arrival, context);
  if (result.kind === 'navigated') return leftBy(result.to, sent, arrival.url);
  if (result.kind === 'failed') {
    if (look === 'render') return result;
    if (result.reason === 'no-browser') return acceptCopy(sent, { rendered: false, scripts, finding: 'no-browser' });
    // A script that never ends may have had content to add. Only a page with enough of its own is kept without it.
    const isStuck = result.reason === 'timeout';
    if (isStuck && isStub(sent)) return { ...result, isShownByScript: true };
    const message = `The page could not be checked in the browser: ${result.detail}`;
    return acceptCopy(sent, { rendered: false, scripts, finding: 'failed' }, { message, partial: isStuck });
  }
  const rendered = await convertRendered(arrival, result, context);
  // Behind a heading and a menu, an app may turn out to show only a sign-in form or its "not found" view.
  if (rendered.signals?.wall && isStub(sent)) return { ...wallProblem(rendered.signals.wall), isShownByScript: true };
  const sentLinks = new Set(sent.links.map(urlOf));
  const scriptLinks = rendered.links.map(urlOf).filter((link) => !sentLinks.has(link));
  const links = mergeLinks(withoutSameView(sent.links, result), rendered.links);
  const seen = { scripts, scriptLinks, failedRequests: result.failedRequests };
  const nothingAdded = { ...seen, rendered: false, finding: 'adds-nothing' } as const;
  if (sent.conversion && rendered.conversion && isPagedDown(sent.conversion, rendered.conversion))
    return acceptCopy({ ...sent, links }, nothingAdded);
  const added = rendered.conversion && !rendered.signals?.wall ? await gainOver(sent, rendered.conversion, context) : 0;
  if (added > 0) {
    const reason = `its scripts add ${added} ${added === 1 ? 'word' : 'words'} to the content`;
    return acceptCopy({ ...rendered, links }, { ...seen, rendered: true, reason, finding: 'adds-content' });
  }
  const withheld = result.warnings.find((warning) => warning.withheld);
  return acceptCopy(
    { ...sent, links },
    withheld?.partial ? { ...nothingAdded, finding: 'adds-content' } : nothingAdded,
    withheld,
  );
}

async function gainOver(sent: ConvertedCopy, rendered: Conversion, context: VisitContext): Promise<number> {
  if (!isGain(addedWords(sent.conversion?.markdown ?? '', rendered.markdown), rendered.markdown)) return 0;
  // Extraction may judge a doubtful block differently in the two copies; only text that the server never sent counts.
  const whole = await convert({ ...sent.job, rules: { wholePage: true }, countTokens: false }, context);
  const added = addedWords(whole.conversion?.markdown ?? '', rendered.markdown);
  return isGain(added, rendered.markdown) ? added.length : 0;
}

function isStub({ conversion }: ConvertedCopy): boolean {
  return wordsOf(conversion?.markdown ?? '').length <= MAX_STUB_WORDS;
}

function leftBy(target: string, sent: ConvertedCopy, url: string): Result {
  const to = pageUrl(target);
  if (isStub(sent) && to && to !== url) return { kind: 'onward', to };
  const rendering = { rendered: false, scripts: sent.signals?.scripts ?? [], finding: 'failed' } as const;
  return acceptCopy({ ...sent, links: to ? [...sent.links, to] : sent.links }, rendering);
}

async function convertRendered(
  { url, response }: PageResponse,
  result: Rendered,
  context: VisitContext,
): Promise<ConvertedCopy> {
  const { 'content-type': contentType, refresh } = response.headers;
  const queryEncoding = encodingOf({ bytes: response.bytes, contentType }, 'html');
  const bytes = Buffer.from(result.html);
  const job = jobFor({ url, bytes, contentType: 'text/html; charset=utf-8', refresh, queryEncoding }, context);
  const reading = await convert({ ...job, warnings: result.warnings }, context);
  return { ...reading, links: withoutSameView(reading.links, result) };
}

function withoutSameView(links: readonly Link[], { sameViewLinks }: Rendered): Link[] {
  const anchors = new Set(sameViewLinks.map((link) => pageUrl(link)).filter((link) => link && isRoute(link)));
  return links.filter((link) => !anchors.has(urlOf(link)));
}
