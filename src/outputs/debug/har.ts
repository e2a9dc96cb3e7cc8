import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { REMOVED, type Redact } from './secrets.js';

/** Only these keep their values, because a site can carry a token in a header of any name. */
const HARMLESS_HEADER =
  /^(:(method|scheme|authority|status)|accept(-\w+)?|access-control-.*|age|cache-control|connection|content-(type|length|encoding|language|security-policy)|date|etag|expires|host|if-(modified-since|none-match)|last-modified|location|origin|pragma|referer|retry-after|sec-(ch|fetch)-.*|server|transfer-encoding|user-agent|vary)$/i;

interface Field {
  readonly name: string;
  value: string;
}

interface Message {
  headers: Field[];
  cookies: Field[];
}

/** The part of HAR 1.2, as Playwright writes it, that is read or cleaned here. */
export interface HarEntry {
  readonly startedDateTime: string;
  readonly request: Message & {
    readonly method: string;
    readonly url: string;
    queryString: Field[];
    postData?: unknown;
  };
  readonly response: Message & {
    readonly status: number;
    readonly content: { readonly mimeType: string; text?: string; readonly encoding?: string };
    readonly _failureText?: string;
  };
  _webSocketMessages?: unknown;
}

export interface Har {
  readonly log: { readonly entries: HarEntry[] };
}

/** Undefined when the browser died before it wrote one. */
export async function readHar(path: string): Promise<Har | undefined> {
  return existsSync(path) ? (JSON.parse(await readFile(path, 'utf8')) as Har) : undefined;
}

/** The values of the cookies that were sent or set, which are credentials too. */
export function cookieValuesIn(har: Har | undefined): string[] {
  const entries = har?.log.entries ?? [];
  return entries.flatMap(({ request, response }) =>
    [...request.cookies, ...response.cookies].map(({ value }) => value),
  );
}

/** @param keepBodies False for a signed-in visit, whose bodies may hold tokens that we know nothing of. */
export function cleanHar(raw: Har, redact: Redact, keepBodies: boolean): string {
  const har = structuredClone(raw);
  for (const entry of har.log.entries) {
    const { request, response } = entry;
    for (const message of [request, response]) {
      message.cookies = [];
      for (const header of message.headers) if (!HARMLESS_HEADER.test(header.name)) header.value = REMOVED;
    }
    const query = URL.parse(redact(request.url))?.searchParams ?? [];
    request.queryString = [...query].map(([name, value]) => ({ name, value }));
    if (!keepBodies) request.postData = response.content.text = entry._webSocketMessages = undefined;
  }
  return JSON.stringify(har, (_, value: unknown) => (typeof value === 'string' ? redact(value) : value), 2);
}
