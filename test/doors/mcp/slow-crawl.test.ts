import { Client } from '@modelcontextprotocol/client';
import { InMemoryTransport, McpServer } from '@modelcontextprotocol/server';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Crawls } from '../../../src/doors/mcp/crawls.js';
import { Storage } from '../../../src/doors/mcp/storage.js';
import { addCrawlSite } from '../../../src/doors/mcp/tools/crawl-site.js';
import { GuestReader } from '../../../src/doors/server/guests.js';
import { mcpOptions } from '../../../src/options/doors.js';
import { parseOptions } from '../../../src/options/parse.js';
import { scratchFolder } from '../../support/folders.js';
import { article, serveSite } from '../../support/site.js';

async function connect(answerMs?: number) {
  const reader = await GuestReader.open(parseOptions(mcpOptions, { allowPrivate: true, rate: 0, timeout: 600 }), 1);
  const crawls = new Crawls(answerMs);
  const server = new McpServer({ name: 'sitemill', version: '1' });
  addCrawlSite(server, { reader, crawls, storage: new Storage(scratchFolder()), maxPages: 100 });
  const client = new Client({ name: 'test', version: '1' });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(far), client.connect(near)]);
  onTestFinished(async () => void (await Promise.all([client.close(), crawls.close(), reader.close()])));
  const crawl = async (url: string, signal?: AbortSignal) =>
    JSON.stringify(await client.callTool({ name: 'crawl_site', arguments: { url } }, { signal }));
  return { client, crawl };
}

test('a slow crawl answers in time with "call again", and goes on meanwhile', async () => {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  const site = await serveSite({ '/': article('Home', ['/slow']), '/slow': () => held.then(() => article('Slow')) });
  const { client, crawl } = await connect(200);
  expect((await client.listTools()).tools[0].annotations).toMatchObject({ destructiveHint: true });
  const answerWith = (words: RegExp) => vi.waitFor(async () => expect(await crawl(site.url())).toMatch(words), 60_000);
  await answerWith(/1 pages so far.*call again/);
  release();
  await answerWith(/pages: 2/);
  expect([site.hits('/'), site.hits('/slow')]).toEqual([1, 1]);
});

test('cancelling a call stops its crawl, and the next call resumes', async () => {
  const cancel = new AbortController();
  const site = await serveSite({ '/': article('Home', ['/slow']), '/slow': () => cancel.abort() });
  const { crawl } = await connect();
  await expect(crawl(site.url(), cancel.signal)).rejects.toThrow();
  site.routes['/slow'] = article('Slow');
  expect(await crawl(site.url())).toContain('pages: 2');
  expect(site.hits('/')).toBe(1);
});
