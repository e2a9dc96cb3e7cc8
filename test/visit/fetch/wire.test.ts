import { spawn } from 'node:child_process';
import { getEventListeners, once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { createSecureServer } from 'node:http2';
import { createServer as createHttpsServer } from 'node:https';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { parseOptions } from '../../../src/options/parse.js';
import { fetchOptions } from '../../../src/options/schema.js';
import { accessFor } from '../../../src/visit/fetch/access.js';
import type { AddressGuard } from '../../../src/visit/fetch/address-guard.js';
import { startBrowserProxy } from '../../../src/visit/fetch/browser-proxy.js';
import { HttpClient } from '../../../src/visit/fetch/client.js';
import { connectTo } from '../../../src/visit/fetch/connect.js';
import { parseRobots } from '../../../src/visit/fetch/robots-rules.js';
import { Routes } from '../../../src/visit/fetch/routes.js';
import { sitemill } from '../../support/cli.js';
import { crawlSite, readExport } from '../../support/exports.js';
import { scratchFolder } from '../../support/folders.js';
import { serveProxy } from '../../support/proxy.js';
import { article, serveSite, type Route } from '../../support/site.js';
import { certificates, listen } from '../../support/tls.js';

const PAGE = article('Reached');

async function clientFor(guard?: AddressGuard) {
  const access = await accessFor([], parseOptions(fetchOptions, { allowPrivate: true }));
  const client = new HttpClient(access, new Routes(access, guard));
  onTestFinished(() => client.close());
  return client;
}

describe('connections', () => {
  /** A server that is frozen with a full backlog, so that the kernel drops our first SYN and we send it again at 1 s. */
  async function slowHost() {
    const script = `require('http').createServer((_, response) => response.end('far'))
      .listen({ host: '127.0.0.1', port: 0, backlog: 1 }, function () {
        require('fs').writeSync(1, String(this.address().port));
        require('fs').readSync(0, Buffer.alloc(1));
      })`;
    const server = spawn(process.execPath, ['-e', script]);
    onTestFinished(() => void server.kill('SIGKILL'));
    const port = Number(String(await once(server.stdout, 'data')));
    for (const filler of [1, 2].map(() => connect(port, '127.0.0.1').on('error', () => {}))) {
      onTestFinished(() => void filler.destroy());
      if (filler.connecting) await once(filler, 'connect');
    }
    // The second address is ours too, and nothing listens on it.
    const addresses = ['127.0.0.1', '127.0.0.2'].map((address) => ({ address, family: 4 }));
    const lookup = (_host: string, _options: object, done: (error: null, found: object) => void) => {
      setTimeout(() => server.stdin.write('x'), 600);
      done(null, addresses);
    };
    return { port, client: await clientFor({ lookup, check: async () => {} } as unknown as AddressGuard) };
  }

  test.runIf(process.platform === 'linux')('a slow address is still awaited when the next refuses', async () => {
    const { port, client } = await slowHost();
    expect(await client.get(`http://localhost:${port}/`, { timeoutMs: 30_000 })).toMatchObject({ status: 200 });
  });

  test.runIf(process.platform === 'linux')("and so in the browser's tunnels", async () => {
    const { port, client } = await slowHost();
    const proxy = await startBrowserProxy(client.routes);
    onTestFinished(() => proxy.close());
    const tunnel = request(proxy.url, { method: 'CONNECT', path: `localhost:${port}`, agent: false }).end();
    const [answer, socket] = await once(tunnel, 'connect');
    socket.destroy();
    expect(answer.statusCode).toBe(200);
  });

  test('a handshake of 12 s is within --timeout 60, with or without a proxy', async () => {
    const { whole, env } = certificates();
    const secure = createHttpsServer(whole, (_request, response) => response.end(PAGE));
    const { host } = await listen(
      createServer({ pauseOnConnect: true }, (socket) => setTimeout(() => secure.emit('connection', socket), 12_000)),
    );
    const args = ['convert', `https://${host}/`, '--timeout', '60', '--retries', '0', '--ignore-robots'];
    const runs = [args, [...args, '--proxy', (await serveProxy()).url]].map((all) => sitemill(all, { env }));
    for (const { stdout } of await Promise.all(runs)) expect(stdout).toContain('# Reached');
  });

  test('a handshake that never ends is a timeout, and its socket goes with the client', async () => {
    const { host, sockets } = await listen(createServer((socket) => socket.resume()));
    const client = await clientFor();
    expect(await client.get(`https://${host}/`, { timeoutMs: 500 })).toMatchObject({ reason: 'timeout' });
    await client.close();
    await vi.waitUntil(() => sockets[0].destroyed, 10_000);
  });

  test('a closed socket is not kept', async () => {
    const { port } = await listen(createServer());
    const { signal } = new AbortController();
    await once((await connectTo('127.0.0.1', port, signal)).destroy(), 'close');
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });

  test('HTTP/2 is used only where HTTP/1.1 is refused', async () => {
    const { whole, env } = certificates();
    const serve = async (allowHTTP1: boolean, answers505 = false) => {
      const server = createSecureServer({ ...whole, allowHTTP1 }, ({ httpVersion }, response) => {
        response.writeHead(answers505 && httpVersion === '1.1' ? 505 : 200, { 'content-encoding': 'gzip' });
        response.end(gzipSync(article(`Version ${httpVersion}`)));
      });
      return `https://${(await listen(server)).host}/`;
    };
    const [both, only2, refusing] = [await serve(true), await serve(false), await serve(true, true)];
    const out = scratchFolder();
    const direct = await sitemill(['convert', both, only2, refusing, '--retries', '0', '--rate', '0', '--out', out], {
      env,
    });
    expect(direct.code).toBe(0);
    const titles = [both, only2, refusing].map((url) => readExport(out).row(url)?.title);
    expect(titles).toEqual(['Version 1.1', 'Version 2.0', 'Version 2.0']);
    const proxied = await sitemill(['convert', only2, '--retries', '0', '--proxy', (await serveProxy()).url], { env });
    expect(proxied).toMatchObject({ code: 0, stdout: expect.stringContaining('# Version 2.0') });
  });

  test('a missing intermediate certificate is named, after one try', async () => {
    const { leafOnly, env } = certificates();
    const { host, sockets } = await listen(createHttpsServer(leafOnly));
    const { stderr } = await sitemill(['convert', `https://${host}/`], { env });
    expect(stderr).toContain('does not send the intermediate certificate');
    expect(sockets).toHaveLength(1);
  });

  test.each([
    'HTTP/1.1 200 OK\r\nBad Name: x\r\nContent-Length: 2\r\n\r\nhi',
    'HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nnot a size\r\n',
    'SSH-2.0-Other\r\n',
  ])('a reply that the parser refuses is named, after one try: %j', async (reply) => {
    const site = await serveSite({ '/': article('Home', ['/odd']), '/odd': ({ socket }) => void socket.end(reply) });
    const { row } = await crawlSite(site.url(), { retries: 2 });
    expect(row('/odd')).toMatchObject({ reason: 'http-error', detail: expect.stringContaining('not valid HTTP') });
    expect(site.hits('/odd')).toBe(1);
  });
});

describe('packed bodies', () => {
  const text = Buffer.from(Array.from({ length: 20_000 }, (_, index) => `word ${(index * 7919) % 1000}`).join());
  const packed = (encoding: string, body: Uint8Array | string, status = 200) => ({
    status,
    headers: { 'content-encoding': encoding },
    body,
  });
  const get = async (route: Route, timeoutMs = 30_000) =>
    (await clientFor()).get((await serveSite({ '/': route })).url(), { timeoutMs });

  test.each([
    ['raw deflate', 'deflate', deflateRawSync(text)],
    ['zlib', 'deflate', deflateSync(text)],
    ['gzip and a newline', 'gzip', Buffer.concat([gzipSync(text), Buffer.from('\n')])],
    ['gzip and a comment', 'gzip', Buffer.concat([gzipSync(text), Buffer.from('\r\n<!-- served from a cache -->')])],
    ['gzip and padding', 'gzip', Buffer.concat([gzipSync(text), Buffer.alloc(20)])],
    ['gzip without its trailer', 'x-gzip', gzipSync(text).subarray(0, -8)],
    ['two encodings', 'gzip, BR', brotliCompressSync(gzipSync(text))],
    ['a charset in place of an encoding', 'utf-8', text],
  ])('%s', async (_name, encoding, body) => {
    const answer = await get(packed(encoding, body));
    expect(answer.kind === 'response' ? answer.bytes.equals(text) : answer).toBe(true);
  });

  test.each(['', 'Not found'])('a 404 that claims gzip for %j is broken', async (body) => {
    const site = await serveSite({ '/': article('Home', ['/gone']), '/gone': packed('gzip', body, 404) });
    expect((await crawlSite(site.url())).row('/gone')).toMatchObject({ status: 'broken' });
  });

  test.each(['gzip', 'br'])('a page that is not the %s that it claims fails with that cause', async (encoding) => {
    expect(await get(packed(encoding, PAGE))).toMatchObject({ detail: expect.stringContaining('Content-Encoding') });
  });

  test('the size cap, the deadline and a broken connection hold for them too', async () => {
    expect(await get(packed('deflate', deflateRawSync(Buffer.alloc(51 * 2 ** 20))))).toMatchObject({
      reason: 'too-large',
    });
    const half =
      (isBroken: boolean): Route =>
      (request, response) =>
        void response
          .writeHead(200, { 'content-encoding': 'gzip' })
          .write(gzipSync(text).subarray(0, 1000), () => isBroken && request.socket.destroy());
    expect(await get(half(false), 300)).toMatchObject({ reason: 'timeout' });
    expect(await get(half(true))).toMatchObject({ reason: 'network' });
  });
});

describe('robots.txt', () => {
  test('that answers 429 is an outage', async () => {
    const site = await serveSite({ '/': PAGE, '/robots.txt': { status: 429 } });
    await expect(crawlSite(site.url())).rejects.toThrow('robots.txt answered 429');
    expect(site.hits('/')).toBe(0);
  });

  test('lets /en/ win over /*?', async () => {
    const robots = 'User-agent: *\nDisallow: /*?\nAllow: /en/';
    const site = await serveSite({
      '/': article('Home', ['/en/?p=2', '/de/?p=2']),
      '/en/': PAGE,
      '/robots.txt': robots,
    });
    const { exported, row } = await crawlSite(site.url());
    expect(exported).toEqual(['/', '/en/?p=2']);
    expect(row('/de/?p=2')).toMatchObject({ reason: 'robots' });
  });

  test.each([
    ['/*[', '/en/', '/en/?a[]=1', true],
    ['/a/*x', '/*|', '/a/|x', false],
    ['/ab$', '/ab', '/ab', false],
    ['/ab$', '/a*b', '/ab', true],
    ['/%7Ejoe', '/~joe', '/~joe', true],
    ['/ü', '/*abc', '/üabc', false],
    ['/*F', '', '/a?', true],
  ])('Disallow: %s and Allow: %s on %s', (disallow, allow, path, isAllowed) => {
    const rules = parseRobots(`User-agent: *\nDisallow: ${disallow}\nAllow: ${allow}`);
    expect(!rules.forbiddenBy(`http://example.com${path}`)).toBe(isAllowed);
  });
});

describe('saved cookies', () => {
  const soon = Math.floor(Date.now() / 1000) + 3600;
  const sinceYear1601 = (seconds: number) => (seconds + 11_644_473_600) * 1e6;
  const cookies = [
    { name: 'chromium', value: '1', expires: sinceYear1601(soon) },
    { name: 'forever', value: '2', expires: 253402300799 },
    { name: 'ms', value: '3', expires: soon * 1000 },
    { name: 'huge', value: '4', expires: 2 ** 63 },
    { name: 'user', value: '张三', expires: 0 },
    { name: 'spaced ', value: '5', expires: 0 },
    { name: 'stale', value: '6', expires: sinceYear1601(soon - 7200) },
  ];
  const files = {
    json: JSON.stringify(cookies.map((cookie) => ({ ...cookie, domain: '127.0.0.1' }))),
    netscape: cookies
      .map(({ name, value, expires }) => `127.0.0.1\tFALSE\t/\tFALSE\t${expires}\t${name}\t${value}`)
      .join('\n'),
  };

  test.each(['json', 'netscape'] as const)('are sent by HTTP and the browser alike, from %s', async (form) => {
    const file = join(scratchFolder(), 'cookies');
    writeFileSync(file, files[form]);
    const site = await serveSite({ '/': `${PAGE}<script>fetch('/api')</script>`, '/api': '' });
    await crawlSite(site.url(), { cookies: file, render: 'always' });
    for (const path of ['/robots.txt', '/api']) {
      const sent = Buffer.from(site.requests.find((seen) => seen.path === path)!.headers.cookie!, 'latin1').toString();
      expect(sent.split('; ').sort()).toEqual(['chromium=1', 'forever=2', 'huge=4', 'ms=3', 'spaced=5', 'user=张三']);
    }
  });
});
