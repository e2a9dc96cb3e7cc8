import { once } from 'node:events';
import { createServer, request as httpRequest, type IncomingMessage, type ServerResponse } from 'node:http';
import { request as httpsRequest } from 'node:https';
import type { AddressInfo } from 'node:net';
import { pipeline, type Duplex } from 'node:stream';
import { basicAuth } from './access.js';
import { unbracketed } from './address-guard.js';
import type { Routes } from './routes.js';

const HOP_BY_HOP = /^(connection|proxy-connection|keep-alive|transfer-encoding|upgrade|te|expect)$/;

export interface BrowserProxy {
  readonly url: string;
  close(): void;
}

/**
 * A loopback proxy that gives the browser the same routes as our own requests. Only a proxy sees every connection
 * that a page makes, WebSockets and workers included, and can check the address that is really connected to.
 */
export async function startBrowserProxy(routes: Routes): Promise<BrowserProxy> {
  const tunnels = new Set<Duplex>();
  // A dropped connection looks to the page like any unreachable host.
  const server = createServer(
    (request, response) => void relay(routes, request, response).catch(() => response.destroy()),
  );
  server.on('connect', (request: IncomingMessage, browser: Duplex, head: Buffer) => {
    tunnels.add(browser);
    browser.on('error', () => browser.destroy()).on('close', () => tunnels.delete(browser));
    openTunnel(routes, request.url!).then(
      (remote) => {
        browser.write('HTTP/1.1 200 Connection established\r\n\r\n');
        remote.write(head);
        pipeline(browser, remote, browser, () => remote.destroy());
      },
      () => browser.end('HTTP/1.1 502 Bad Gateway\r\n\r\n'),
    );
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      for (const tunnel of tunnels) tunnel.destroy();
      server.close().closeAllConnections();
    },
  };
}

async function relay(routes: Routes, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const url = new URL(request.url!);
  const abandoned = new AbortController();
  response.on('close', () => abandoned.abort());
  const hasBody = 'content-length' in request.headers || 'transfer-encoding' in request.headers;
  const dispatcher = await routes.dispatcherFor(url);
  await dispatcher.stream(
    {
      origin: url.origin,
      path: url.pathname + url.search,
      method: request.method!,
      headers: endToEnd(request.headers),
      body: hasBody ? request : null,
      signal: abandoned.signal,
    },
    ({ statusCode, headers }) => response.writeHead(statusCode, endToEnd(headers)),
  );
}

function endToEnd<T>(headers: Record<string, T>): Record<string, T> {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name)));
}

async function openTunnel(routes: Routes, authority: string): Promise<Duplex> {
  const target = new URL(`https://${authority}`);
  const proxy = await routes.proxyFor(target);
  if (!proxy) return routes.connect(unbracketed(target.hostname), Number(target.port || 443));
  const headers = { host: authority, ...basicAuth(proxy, 'proxy-authorization') };
  const send = proxy.protocol === 'https:' ? httpsRequest : httpRequest;
  const request = send(proxy.origin, { method: 'CONNECT', path: authority, headers, agent: false }).end();
  const [answer, socket] = (await once(request, 'connect')) as [IncomingMessage, Duplex];
  if (answer.statusCode === 200) return socket;
  socket.destroy();
  throw new Error(`The proxy answered ${answer.statusCode}`);
}
