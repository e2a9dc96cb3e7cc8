import type { ConversionJob } from '../../convert/job.js';
import type { TemplateProfile } from '../../template.js';
import { convert, convertSent, copyOf, jobFor, needsFrames, type ConvertedCopy } from '../../visit/converted-copy.js';
import type { Hop } from '../../visit/fetch/follow.js';
import { readPage } from '../../visit/read-page.js';
import { addedWords } from '../../visit/render-gain.js';
import { render } from '../../visit/render-response.js';
import type { Session } from '../../visit/session.js';
import type { ConvertedResponse, Gate, NoPage } from '../../visit/types.js';
import type { PageResponse, VisitContext } from '../../visit/context.js';
import type { Marker } from './marker.js';
import type { MarkedPage } from './marks.js';
import type { Recording } from './recording.js';
import type { Subject } from './subject.js';

type Ending = (ConvertedResponse | NoPage) & { readonly url: string; readonly hops: readonly Hop[] };

/** What a crawl would do with one page, and what it saw on the way. */
export interface Examination {
  readonly ending: Ending;
  /** The last response; absent when there was none. */
  readonly fetched?: PageResponse;
  readonly isHtml: boolean;
  /** What extraction made of the server's copy, and of the browser's. */
  readonly sent?: MarkedPage;
  readonly rendered?: MarkedPage;
  /** Words that the rendered page has and the sent one has not. */
  readonly addedWords: readonly string[];
  readonly refusedFrames: readonly string[];
}

/** Makes an ordinary visit, and notes what passes through its gate and its threads. */
export async function examine(
  subject: Subject,
  session: Session,
  recording: Recording,
  marker: Marker,
  template?: TemplateProfile,
): Promise<Examination> {
  const online = (await session.network()).contextFor(session.toolsFor({ template }));
  const savedSheets = subject.saved?.sheets;
  const plain = savedSheets ? { ...online, sheetsFor: () => savedSheets } : online;
  const refusedFrames = new Set<string>();
  let fetched: PageResponse | undefined;
  let copies: { sent?: ConvertedCopy; rendered?: ConvertedCopy } = {};
  const convertAndNote: VisitContext['pool']['convert'] = async (given, limits) => {
    const isSent = given.resource.bytes === fetched?.response.bytes;
    const job = asSaved(given, subject, isSent);
    const copy = copyOf(job, await plain.pool.convert(job, limits));
    if (!needsFrames(copy) && !('needsSheets' in copy.result)) copies[isSent ? 'sent' : 'rendered'] = copy;
    return copy.result;
  };
  const context = {
    ...plain,
    pool: { convert: convertAndNote, close: () => plain.pool.close() },
    gate: notingRefusals(plain.gate, refusedFrames),
    onResponse: (latest: PageResponse): void => void ([fetched, copies] = [latest, {}]),
  };
  const { pool, gate, onResponse } = context;
  const ending = subject.saved
    ? await readSaved(subject.url, subject.saved.bytes, context)
    : // This gate remembers no earlier visit, so nothing comes back unchanged or known.
      ((await session.visit({ url: subject.url, purpose: 'start' }, { pool, gate, onResponse, template })) as Ending);

  if (fetched && !copies.sent) await convertSent(fetched, context);
  const { signals, conversion } = copies.sent ?? {};
  const isHtml = signals !== undefined && /html/.test(conversion?.source.type ?? 'html');
  const lacksPicture = isHtml && !copies.rendered && signals.wall !== 'bot-challenge';
  const [sent] = await Promise.all([
    isHtml ? marker.mark(copies.sent) : undefined,
    fetched && lacksPicture && renderAnyway(fetched, recording, context),
  ]);
  const rendered = isHtml ? await marker.mark(copies.rendered) : undefined;
  const added = addedWords(conversion?.markdown ?? '', copies.rendered?.conversion?.markdown ?? '');
  return { ending, fetched, isHtml, sent, rendered, addedWords: added, refusedFrames: [...refusedFrames] };
}

/** Unlike `convert`, this runs the page's scripts. */
async function readSaved(url: string, bytes: Uint8Array, context: VisitContext): Promise<Ending> {
  const response = { kind: 'response', status: 200, headers: {}, bytes: Buffer.from(bytes) } as const;
  const fetched = { url, response, remainingMs: context.options.timeout * 1000 };
  context.onResponse?.(fetched);
  const read = await readPage(fetched, 'sample', context);
  if (read.kind !== 'client-redirect') return { ...read, url, hops: [] };
  return { kind: 'skipped', reason: 'empty', detail: `it only sends its reader to ${read.to}`, url, hops: [] };
}

/** As with `convert`, a file has the frames that were saved beside it, and with no source URL its links stay as written. */
function asSaved(job: ConversionJob, { saved }: Subject, isSent: boolean): ConversionJob {
  if (!saved) return job;
  const frames = isSent ? [...(saved.frames ?? []), ...(job.frames ?? [])] : undefined;
  return { ...job, resource: { ...job.resource, url: saved.url }, frames };
}

/** For a visit that had no need of the browser, so that there is always a picture to compare with. */
async function renderAnyway(fetched: PageResponse, recording: Recording, context: VisitContext): Promise<void> {
  if (fetched.response.status >= 300 || context.options.render === 'never' || recording.result?.kind === 'failed')
    return;
  const result = (recording.result = await render(fetched, context));
  if (result.kind !== 'rendered') return;
  const resource = { url: fetched.url, bytes: Buffer.from(result.html), contentType: 'text/html; charset=utf-8' };
  await convert(jobFor({ ...resource, isRendered: true }, context), context);
}

function notingRefusals(gate: Gate, refusedFrames: Set<string>): Gate {
  return {
    ...gate,
    async enter(url, purpose, isRedirect) {
      const entry = await gate.enter(url, purpose, isRedirect);
      if (purpose === 'frame' && 'detail' in entry) refusedFrames.add(`${url}: ${entry.detail}`);
      return entry;
    },
  };
}
