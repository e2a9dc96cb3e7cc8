import { TooLargeError } from './documents/index.js';
import { messageOf } from '../errors.js';
import { loadTokenCounter } from './text/tokens.js';
import { withApiReferences } from './api/index.js';
import { decode } from './decode.js';
import { convertDocument } from './document.js';
import type { ConversionJob, ConversionResult } from './job.js';
import { detectFormat, MEDIA_TYPES } from './media-type.js';
import { convertPage } from './page.js';

export type { ConversionJob, ConversionResult } from './job.js';

const DEFAULT_TIMEOUT_MS = 30_000;
const SUPPORTED = 'HTML, PDF, DOCX, XLSX, PPTX, CSV, TSV, JSON, Markdown and plain text';

/** Converts in this thread. It reads nothing but the job, and never rejects. */
export async function convertResource(job: ConversionJob, timeoutMs = DEFAULT_TIMEOUT_MS): Promise<ConversionResult> {
  const deadline = performance.now() + timeoutMs;
  const { resource } = job;
  try {
    const format = await detectFormat(resource);
    if (typeof format !== 'string')
      return { kind: 'unsupported', detail: `${format.unsupported} is not supported; sitemill converts ${SUPPORTED}` };
    if (format !== 'html') return await convertDocument(format, job, deadline);
    const { text, encoding, warnings } = decode(resource, 'html');
    const page = await withApiReferences(text);
    const result = await convertPage(
      page.html,
      { type: MEDIA_TYPES.html, size: resource.bytes.length, encoding },
      {
        ...job,
        resource: { queryEncoding: encoding, ...resource },
        warnings: [...(job.warnings ?? []), ...warnings, ...page.warnings],
      },
      deadline,
    );
    return job.countTokens ? await withTokens(result, text) : result;
  } catch (error) {
    return {
      kind: 'failed',
      reason: error instanceof TooLargeError ? 'too-large' : 'conversion-failed',
      detail: messageOf(error),
    };
  }
}

async function withTokens(result: ConversionResult, html: string): Promise<ConversionResult> {
  if (result.kind !== 'converted') return result;
  const { conversion } = result;
  const count = await loadTokenCounter();
  const tokens = { html: count(html), markdown: count(conversion.markdown) };
  return { kind: 'converted', conversion: { ...conversion, quality: { ...conversion.quality, tokens } } };
}
