import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { messageOf, SitemillError } from '../../errors.js';
import type { ServeOptions } from '../../options/doors.js';
import { isLoopback, refusalOf } from './admission.js';
import { GuestReader } from './guests.js';
import { pageReply, refusalReply, type Refusal, type Reply } from './replies.js';
import { siteCookiesOf, targetOf, wantsJson } from './request.js';

const BUSY: Refusal = {
  status: 503,
  reason: 'busy',
  detail: 'The queue is full; try again shortly',
  headers: { 'retry-after': '1' },
};
const WRONG_URL: Refusal = {
  status: 400,
  reason: 'wrong-url',
  detail: 'Put an http or https URL after the slash, as in /https://example.com/',
};
const FAULT: Refusal = { status: 500, reason: 'server-error', detail: "See the server's log" };

export interface RunningServer {
  readonly url: string;
  close(): Promise<void>;
}

/** Answers `GET /<url>` with the page as Markdown or JSON. */
export async function startServer(options: ServeOptions, onError: (message: string) => void): Promise<RunningServer> {
  const { host, port, token } = options;
  if (!isLoopback(host) && token === undefined)
    throw new SitemillError('usage', `Binding to ${host} lets other machines in. Set SITEMILL_TOKEN or --token.`);
  const reader = await GuestReader.open(options, options.queue);

  const answerTo = async (request: IncomingMessage, signal: AbortSignal): Promise<Reply | Refusal> => {
    const refusal = refusalOf(request, host, token);
    if (refusal) return refusal;
    const target = targetOf(request);
    if (!target) return WRONG_URL;
    const outcome = await reader.read(target, signal, siteCookiesOf(request, target));
    return outcome ? pageReply(outcome, wantsJson(request)) : BUSY;
  };
  const respond = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const left = new AbortController();
    response.on('close', () => left.abort());
    const answer = await answerTo(request, left.signal).catch((error: unknown) => {
      if (!left.signal.aborted) onError(messageOf(error));
      return FAULT;
    });
    const { status, headers, body } = 'body' in answer ? answer : refusalReply(answer, wantsJson(request));
    response.writeHead(status, { ...headers, 'content-length': Buffer.byteLength(body) }).end(body);
  };
  const server = createServer((request, response) => void respond(request, response));
  const close = async (): Promise<void> => {
    server.close().closeAllConnections();
    await reader.close();
  };
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    await close();
    throw new SitemillError('fatal', `Cannot listen: ${messageOf(cause)}. Choose another --port or --host.`, { cause });
  }
  return { url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/`, close };
}
