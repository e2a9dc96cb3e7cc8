import { wordsOf } from '../../convert/text/words.js';
import type { HarEntry } from './har.js';

const MAX_SOURCES = 5;
const MIN_DATA_SHARE = 0.1;
/** A library holds many common words by chance. */
const MIN_SCRIPT_SHARE = 0.5;
/** How a request ends that the browser was told to skip. */
const SKIPPED = 'net::ERR_ABORTED';

export interface FailedRequest {
  readonly request: string;
  readonly cause: string;
}

export interface ContentRequest {
  readonly request: string;
  /** Of the distinct words that scripts added. */
  readonly share: number;
}

const nameOf = ({ request }: HarEntry): string => `${request.method} ${request.url}`;

export function failedRequests(entries: readonly HarEntry[]): FailedRequest[] {
  return entries.flatMap((entry) => {
    const { status, _failureText: failure } = entry.response;
    if (entry.request.url.endsWith('/favicon.ico')) return [];
    if (status >= 400) return { request: nameOf(entry), cause: `HTTP ${status}` };
    return failure && failure !== SKIPPED ? { request: nameOf(entry), cause: failure } : [];
  });
}

/** The responses that hold the words which scripts added. Each word counts for one of them, and data comes first. */
export function contentRequests(entries: readonly HarEntry[], added: readonly string[]): ContentRequest[] {
  const unexplained = new Set(added);
  const total = unexplained.size;
  // The first entry is the page itself.
  const candidates = entries
    .slice(1)
    .filter(
      ({ response }) => response.status < 300 && !/^(image|font|audio|video)\/|css/.test(response.content.mimeType),
    )
    .map((entry) => {
      const words = [...new Set(wordsIn(entry))].filter((word) => unexplained.has(word));
      return { entry, words, isScript: /script/.test(entry.response.content.mimeType) };
    })
    .sort((a, b) => Number(a.isScript) - Number(b.isScript) || b.words.length - a.words.length);
  const sources: ContentRequest[] = [];
  for (const { entry, words, isScript } of candidates) {
    const explained = words.filter((word) => unexplained.has(word));
    const share = explained.length / total;
    if (!(share >= (isScript ? MIN_SCRIPT_SHARE : MIN_DATA_SHARE))) continue;
    for (const word of explained) unexplained.delete(word);
    sources.push({ request: nameOf(entry), share });
  }
  return sources.slice(0, MAX_SOURCES);
}

function wordsIn({ response: { content } }: HarEntry): string[] {
  const body =
    content.encoding === 'base64' ? Buffer.from(content.text ?? '', 'base64').toString() : (content.text ?? '');
  const unescaped = body.replace(/\\u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
  return wordsOf(unescaped.replace(/\\[nrt]|_/g, ' ').toLowerCase());
}
