import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { accessFor } from '../../../src/visit/fetch/access.js';
import { HttpClient } from '../../../src/visit/fetch/client.js';
import { parseOptions } from '../../../src/options/parse.js';
import { fetchOptions } from '../../../src/options/schema.js';
import { sitemill } from '../../support/cli.js';
import { readExport } from '../../support/exports.js';
import { scratchFolder } from '../../support/folders.js';
import { serveProxy } from '../../support/proxy.js';
import { serveSite, type Route } from '../../support/site.js';

async function get(route: Route, timeoutMs = 30_000) {
  const site = await serveSite({ '/': route });
  const client = new HttpClient(await accessFor([new URL(site.url())], parseOptions(fetchOptions, {})));
  onTestFinished(() => client.close());
  return client.get(site.url(), { timeoutMs });
}

test.each([
  ['gzip', gzipSync],
  ['br', brotliCompressSync],
])('%s is unpacked', async (encoding, pack) => {
  expect(await get({ headers: { 'content-encoding': encoding }, body: pack('hello') })).toMatchObject({
    bytes: Buffer.from('hello'),
  });
});

test('a body past 50 MB is refused, whether declared, packed or endless', async () => {
  const declared: Route = (_request, response) => void response.writeHead(200, { 'content-length': 60e6 }).write('x');
  const packed = { headers: { 'content-encoding': 'gzip' }, body: gzipSync(Buffer.alloc(51 * 2 ** 20)) };
  const endless: Route = (_request, response) => {
    const pour = () => response.write(Buffer.alloc(2 ** 20));
    response.on('drain', pour);
    pour();
  };
  for (const route of [declared, packed, endless]) expect(await get(route)).toMatchObject({ reason: 'too-large' });
});

test('a dripping body ends at the deadline, and a cut one is never taken for the page', async () => {
  const dripping: Route = (_request, response) => {
    const drip = setInterval(() => response.write('x'), 20);
    response.on('close', () => clearInterval(drip));
  };
  expect(await get(dripping, 300)).toMatchObject({ reason: 'timeout' });
  const cut: Route = (request, response) =>
    void response.writeHead(200, { 'content-length': 99 }).write('<p>Half', () => request.socket.destroy());
  expect(await get(cut)).toMatchObject({ reason: 'network' });
});

test("headers go to the start's https and www forms, and never down to http", async () => {
  const options = parseOptions(fetchOptions, { header: 'X-Token: 1', allowPrivate: true });
  const origins = async (start: string) => Object.keys((await accessFor([new URL(start)], options)).headers).sort();
  expect(await origins('https://www.example.com/docs')).toEqual(['https://example.com', 'https://www.example.com']);
  expect(await origins('http://example.com/')).toHaveLength(4);
});

test('TLS is verified, and a trusted certificate works through a proxy', async () => {
  const folder = scratchFolder();
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  const subject = ['-subj', '/CN=test', '-addext', 'subjectAltName=DNS:localhost'];
  execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert, ...subject], {
    stdio: 'ignore',
  });
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_request, response) =>
    response.end('<h1>Secure</h1>'),
  );
  await once(server.listen(0, 'localhost'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const out = scratchFolder();
  const args = ['crawl', `https://localhost:${(server.address() as AddressInfo).port}/`, '--rate', '0', '--out', out];
  expect(await sitemill(args)).toMatchObject({ code: 1, stderr: expect.stringContaining('TLS failed: self-signed') });

  const proxy = await serveProxy();
  expect(
    (await sitemill(args, { env: { NODE_EXTRA_CA_CERTS: cert, HTTPS_PROXY: proxy.url, NO_PROXY: '' } })).code,
  ).toBe(0);
  expect(readExport(out).rows[0].title).toBe('Secure');
  expect(proxy.seen[0].target).toMatch(/^localhost:\d+$/);
});
