// A user's program. .ci/check-package compiles it outside the checkout, against the packed types, and runs it.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { convert, crawl, type CrawledPage, type CrawlSummary } from 'sitemill';

const server = createServer(({ url }, response) => {
  response.setHeader('content-type', 'text/html');
  response.end(`<h1>Page ${url}</h1><p>It links to <a href="a">one</a> and <a href="b">another</a>.</p>`);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

async function exportFolder(name: string): Promise<[CrawledPage[], CrawlSummary]> {
  const run = crawl(`${origin}/${name}/`, { out: name, rate: 0, exclude: ['*.pdf'], render: 'never' });
  const pages: CrawledPage[] = [];
  for await (const page of run) pages.push(page);
  return [pages, await run.summary];
}

for (const [pages, summary] of await Promise.all([exportFolder('docs'), exportFolder('blog')])) {
  assert.equal(summary.pages, 3);
  assert.deepEqual(pages.map(({ url }) => url.slice(origin.length + summary.out.length + 1)).sort(), ['/', '/a', '/b']);
}
server.close();

const page = await convert(Buffer.from('<h1>Bytes</h1>'));
assert.equal(page.status === 'ok' && page.markdown.trim(), '# Bytes');

// @ts-expect-error The types know the options.
assert.throws(() => crawl(origin, { rate: 'fast' }), /rate/);
