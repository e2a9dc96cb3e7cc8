import type { ConversionJob } from '../../convert/pool/index.js';
import type { Hop } from '../../visit/fetch/follow.js';
import type { ContentRules } from '../../model.js';
import { readPage } from '../../visit/read-page.js';
import { render } from '../../visit/render-response.js';
import { convert, convertSent, jobFor } from '../../visit/converted-copy.js';
import { addedWords } from '../../visit/render-gain.js';
import type { Gate, NoPage, ConvertedResponse } from '../../visit/types.js';
import { visit, type PageResponse, type VisitContext } from '../../visit/visit.js';
import type { Session } from '../../visit/session.js';
import type { DebugOptions } from './options.js';
import type { Recording } from './recording.js';
import type { Subject } from './subject.js';

/** What a crawl would do with one page, and what it saw on the way. */
export interface Examination {
  readonly url: string;
  readonly hops: readonly Hop[];
  readonly ending: ConvertedResponse | NoPage;
  /** The last response; absent when there was none. */
  readonly arrival?: PageResponse;
  readonly isHtml: boolean;
  readonly rules: ContentRules;
  /** Words that the rendered page has and the sent one has not. */
  readonly addedWords: readonly string[];
  readonly refusedFrames: readonly string[];
}

export async function examine(
  subject: Subject,
  options: DebugOptions,
  session: Session,
  recording: Recording,
): Promise<Examination> {
  const network = await session.network();
  network.watching = { recorder: recording, headed: options.headed };
  const { pool, gate, ...tools } = network.contextFor(session.toolsFor({}));
  const refusedFrames = new Set<string>();
  let arrival = savedArrival(subject, options);
  const context: VisitContext = {
    ...tools,
    pool: { convert: (job, limits) => pool.convert(withoutFileUrl(job), limits), close: () => pool.close() },
    gate: notingRefusals(gate, refusedFrames),
    onResponse: (latest) => (arrival = latest),
  };
  try {
    const outcome = arrival
      ? await readSaved(arrival, context)
      : await visit({ url: subject.url, purpose: 'start' }, context);
    const { url, hops } = outcome;
    // This gate remembers no earlier visit, so nothing comes back unchanged or known.
    const ending = outcome as ConvertedResponse | NoPage;
    const comparison = arrival ? await compare(arrival, recording, context) : { isHtml: false, addedWords: [] };
    return {
      url,
      hops,
      ending,
      arrival,
      ...comparison,
      rules: context.rulesFor(url),
      refusedFrames: [...refusedFrames],
    };
  } finally {
    await session.close();
  }
}

function savedArrival({ url, bytes }: Subject, { timeout }: DebugOptions): PageResponse | undefined {
  return bytes && { url, response: { kind: 'response', status: 200, headers: {}, bytes }, remainingMs: timeout * 1000 };
}

async function readSaved(
  arrival: PageResponse,
  context: VisitContext,
): Promise<(ConvertedResponse | NoPage) & Pick<Examination, 'url' | 'hops'>> {
  const read = await readPage(arrival, 'sample', context);
  const ending: ConvertedResponse | NoPage =
    read.kind === 'client-redirect'
      ? { kind: 'skipped', reason: 'empty', detail: `it only sends its reader to ${read.to}` }
      : read;
  return { ...ending, url: arrival.url, hops: [] };
}

/** Renders the page if the visit had no need to, so that there is always a picture to compare with. */
async function compare(
  arrival: PageResponse,
  recording: Recording,
  context: VisitContext,
): Promise<Pick<Examination, 'isHtml' | 'addedWords'>> {
  const sent = await convertSent(arrival, context);
  const isHtml = sent.signals !== undefined && /html/.test(sent.conversion?.source.type ?? 'html');
  const mayRun = isHtml && arrival.response.status < 300 && sent.signals?.wall !== 'bot-challenge';
  const isUnseen = recording.result === undefined || recording.result.kind === 'navigated';
  if (mayRun && isUnseen && context.options.render !== 'never') recording.result = await render(arrival, context);
  if (recording.result?.kind !== 'rendered') return { isHtml, addedWords: [] };
  const resource = {
    url: arrival.url,
    bytes: Buffer.from(recording.result.html),
    contentType: 'text/html; charset=utf-8',
  };
  const rendered = await convert(jobFor(resource, context), context);
  return { isHtml, addedWords: addedWords(sent.conversion?.markdown ?? '', rendered.conversion?.markdown ?? '') };
}

/** A file with no source URL keeps its links as they are written. */
function withoutFileUrl(job: ConversionJob): ConversionJob {
  return job.resource.url?.startsWith('file:') ? { ...job, resource: { ...job.resource, url: undefined } } : job;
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
