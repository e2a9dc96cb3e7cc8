import { contentTypeIn } from '../convert/decode.js';
import type { ConversionJob, ConversionResult } from '../convert/pool/index.js';
import { mergeLinks, type Link } from '../link.js';
import type { Conversion, PageSignals, Resource, Problem, Warning } from '../model.js';
import { fetchThroughGate } from './fetch-through-gate.js';
import type { PageResponse, VisitContext } from './visit.js';

const MAX_FRAMES = 20;

/** One conversion of a page, as sent or as rendered, whatever came of it. */
export interface ConvertedCopy {
  readonly job: ConversionJob;
  readonly result: ConversionResult;
  readonly conversion?: Conversion;
  readonly signals?: PageSignals;
  readonly links: readonly Link[];
}

export async function convert(job: ConversionJob, { pool, options, signal }: VisitContext): Promise<ConvertedCopy> {
  const result = await pool.convert(job, { timeoutMs: options.timeout * 1000, signal });
  const conversion = result.kind === 'converted' ? result.conversion : undefined;
  const found = result.kind === 'empty' ? result : conversion;
  return { job, result, conversion, signals: found?.signals, links: found?.links ?? [] };
}

export function jobFor(resource: Resource & { url: string }, context: VisitContext): ConversionJob {
  const { options, assetFolder } = context;
  return { resource, rules: context.rulesFor(resource.url), countTokens: options.countTokens, assetFolder };
}

export function convertSent({ url, response }: PageResponse, context: VisitContext): Promise<ConvertedCopy> {
  const { 'content-type': contentType, refresh } = response.headers;
  return convert(jobFor({ url, bytes: response.bytes, contentType, refresh }, context), context);
}

/** Converts the page again with the frames that the gate admits, and theirs, in place. */
export async function withFrames(sent: ConvertedCopy, context: VisitContext): Promise<ConvertedCopy> {
  const tried = new Set([sent.job.resource.url]);
  const frames: Resource[] = [];
  const warnings: Warning[] = [];
  for (let reading = sent; ; reading = await convert({ ...sent.job, frames, warnings }, context)) {
    const before = frames.length + warnings.length;
    for (const source of reading.signals?.frames ?? []) {
      if (tried.has(source)) continue;
      tried.add(source);
      const frame = frames.length < MAX_FRAMES ? await fetchFrame(source, context) : `only ${MAX_FRAMES} are read`;
      if (typeof frame === 'string')
        warnings.push({ message: `The frame ${source} is missing: ${frame}`, partial: true });
      else if (frame) frames.push(frame);
    }
    if (frames.length + warnings.length > before) continue;
    // A frame is a page of the site too, though it is no link once it stands in place.
    return frames.length === 0 ? reading : { ...reading, links: mergeLinks(sent.links, reading.links) };
  }
}

/** The frame, or why it failed, or nothing when a rule or a dead link leaves it out. */
async function fetchFrame(source: string, context: VisitContext): Promise<Resource | string | undefined> {
  const { url, end } = await fetchThroughGate(
    source,
    (hop, hops) => context.gate.enter(hop, 'frame', hops.length > 0),
    context,
  );
  if (end.kind !== 'response') return end.kind === 'failed' ? end.detail : undefined;
  if (end.status === 404 || end.status === 410) return undefined;
  if (end.status >= 300) return `HTTP ${end.status}`;
  const contentType = contentTypeIn(context.options.encoding, end.headers['content-type'] ?? 'text/html')!;
  return /html/i.test(contentType) ? { name: source, url, bytes: end.bytes, contentType } : undefined;
}

export function wallProblem(wall: NonNullable<PageSignals['wall']>, evidence?: string): Problem {
  const lead = evidence ? `${evidence}; ` : '';
  switch (wall) {
    case 'login-wall':
      return {
        kind: 'failed',
        reason: wall,
        detail: `${lead}the page needs a sign-in: run \`sitemill login\` and pass --cookies`,
      };
    case 'bot-challenge':
      return { kind: 'failed', reason: wall, detail: `${lead}the site sent a bot challenge: ask its owner for access` };
    case 'not-found-view':
      return { kind: 'broken', reason: wall, detail: 'the page shows only a "not found" message' };
  }
}
