import { contentTypeIn } from '../convert/decode.js';
import type { AuditedConversion, ConversionJob, ConversionResult } from '../convert/job.js';
import { withWarning } from '../convert/quality/with-warning.js';
import { mergeLinks, type Link } from '../link.js';
import type { PageSignals, Resource, Problem, Warning } from '../model.js';
import type { SentFrame } from './source-format.js';
import { convertStyled } from './styles/source.js';
import type { PageResponse, VisitContext } from './context.js';

const MAX_FRAMES = 20;

/** One conversion of a page, as sent or as rendered, whatever came of it. */
export interface ConvertedCopy {
  readonly job: ConversionJob;
  readonly result: ConversionResult;
  readonly conversion?: AuditedConversion;
  readonly signals?: PageSignals;
  readonly links: readonly Link[];
  /** Frames were placed in it, or are missing from it. */
  readonly hasFrames?: boolean;
}

export async function convert(plain: ConversionJob, context: VisitContext): Promise<ConvertedCopy> {
  const { pool, options, signal } = context;
  const { job, result } = await convertStyled(plain, context.sheetsFor(plain.resource.url ?? ''), (styled) =>
    pool.convert(styled, { timeoutMs: options.timeout * 1000, signal }),
  );
  return copyOf(job, result);
}

export function copyOf(job: ConversionJob, result: ConversionResult): ConvertedCopy {
  const conversion = result.kind === 'converted' ? result.conversion : undefined;
  const found = result.kind === 'empty' ? result : conversion;
  return { job, result, conversion, signals: found?.signals, links: found?.links ?? [] };
}

export function jobFor(resource: Resource & { url: string }, context: VisitContext): ConversionJob {
  const { options, assetFolder } = context;
  const savesImages = options.assets && assetFolder !== undefined;
  return {
    resource: { ...resource, ignoredParams: context.ignoredParams },
    rules: context.rulesFor(resource.url),
    template: context.template,
    countTokens: options.countTokens,
    assetFolder,
    savesImages,
  };
}

export function convertSent(
  { url, response }: PageResponse,
  context: VisitContext,
  triedFrames?: readonly string[],
): Promise<ConvertedCopy> {
  const { 'content-type': contentType, refresh } = response.headers;
  return convert({ ...jobFor({ url, bytes: response.bytes, contentType, refresh }, context), triedFrames }, context);
}

export const needsFrames = ({ result }: ConvertedCopy): boolean => 'needsFrames' in result;

/** The frame, or why it failed, or nothing when a rule or a dead link leaves it out. */
export type FrameGetter = (src: string) => Promise<SentFrame | string | undefined>;

/** The page with its frames, and theirs, in place. */
export async function withFrames(
  sent: ConvertedCopy,
  getFrame: FrameGetter,
  context: VisitContext,
): Promise<ConvertedCopy> {
  const tried = new Set([sent.job.resource.url ?? '']);
  const frames: Resource[] = [];
  const warnings: Warning[] = [];
  let copy = sent;
  for (let placed = 0; ; placed = frames.length) {
    for (const src of copy.signals?.frames ?? []) {
      if (tried.has(src)) continue;
      tried.add(src);
      const frame = frames.length < MAX_FRAMES ? await getFrame(src) : `only ${MAX_FRAMES} are read`;
      if (typeof frame === 'string') warnings.push({ message: `The frame ${src} is missing: ${frame}`, partial: true });
      else if (frame)
        frames.push({ ...frame, name: src, contentType: contentTypeIn(context.options.encoding, frame.contentType) });
    }
    if (frames.length === placed && !needsFrames(copy)) break;
    copy = await convert({ ...sent.job, frames, triedFrames: [...tried] }, context);
  }
  if (frames.length + warnings.length === 0) return copy;
  const conversion = copy.conversion && withWarning(copy.conversion, ...warnings);
  // A frame is a page of the site too, though it is no link once it stands in place.
  return { ...copy, conversion, links: mergeLinks(sent.links, copy.links), hasFrames: true };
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
