import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

export type Reply = { status?: number; headers?: Record<string, string | string[]>; body?: string | Uint8Array };
export type Handler = (request: IncomingMessage, response: ServerResponse) => Route | void | Promise<Route | void>;
/** A string is an HTML page. A handler that returns nothing answers by itself, or never. */
export type Route = string | Reply | Handler;
/** Takes a clean-up. Tests that run side by side give their own, as the global one knows only one test. */
export type AtEnd = (cleanUp: () => void) => void;
export type Site = Awaited<ReturnType<typeof serveSite>>;

/** Serves `routes` on loopback until the test ends. Keys are paths, with or without a query; `*` takes the rest. */
export async function serveSite(routes: Record<string, Route>, host = '127.0.0.1', atEnd: AtEnd = onTestFinished) {
  const requests: { path: string; method: string; headers: IncomingHttpHeaders; at: number }[] = [];
  const server = createServer(async (request, response) => {
    const path = request.url!;
    requests.push({ path, method: request.method!, headers: request.headers, at: performance.now() });
    let route: Route | void = routes[path] ?? routes[path.split('?')[0]] ?? routes['*'] ?? { status: 404 };
    while (typeof route === 'function') route = await route(request, response);
    if (route === undefined) return;
    const { status = 200, headers, body } = typeof route === 'string' ? ({ body: route } as Reply) : route;
    response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(body);
  });
  // On a busy machine, the server could close an idle connection just as a request is sent on it.
  server.keepAliveTimeout = 0;
  await new Promise<void>((resolve) => server.listen(0, host, resolve));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  atEnd(close);
  const origin = `http://${host}:${(server.address() as AddressInfo).port}`;
  return {
    origin,
    routes,
    requests,
    close,
    url: (path = '/') => origin + path,
    hits: (path: string) => requests.filter((request) => request.path === path).length,
  };
}

export function redirect(location: string, status = 302): Reply {
  return { status, headers: { location } };
}

/** An ordinary small article that links to `links`. */
export function article(title: string, links: string[] = [], body = `<p>This page is all about ${title}.</p>`) {
  const menu = links.map((link) => `<a href="${link}">more</a>`).join(' ');
  return `<!doctype html><title>${title}</title><nav>${menu}</nav><main><h1>${title}</h1>${body}</main>`;
}
