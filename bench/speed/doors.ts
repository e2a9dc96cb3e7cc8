import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import PQueue from 'p-queue';
import { readManifest } from '../../src/store/manifest.js';
import { printTable } from '../quality/table.js';
import { siteUrl } from '../sites/catalogue.js';
import { inScratch, measure, measureSitemill, SITEMILL } from './measure.js';

const LIBRARY = pathToFileURL(join(SITEMILL, '../../index.js')).href;
const READ_PAGES = 100;
const CALLERS = 8;
const QUESTION = 'how do I change the configuration?';

type Timings = Map<string, number>;

/** Times each command, `serve`, MCP and the library, on a small manual and a large one. */
export async function doors(): Promise<void> {
  const sites = ['mkdocs', 'postgres'];
  const columns: Timings[] = [];
  for (const site of sites) columns.push(await inScratch((folder) => timeDoors(siteUrl(site), folder)));
  printTable(
    ['Seconds', ...sites],
    [...columns[0]!.keys()].map((door) => [door, ...columns.map((timings) => timings.get(door)!.toFixed(2))]),
  );
}

async function timeDoors(url: string, folder: string): Promise<Timings> {
  const timings: Timings = new Map();
  const time = async (door: string, work: () => Promise<unknown>): Promise<void> => {
    const startedAt = performance.now();
    await work();
    timings.set(door, (performance.now() - startedAt) / 1000);
  };
  const out = join(folder, 'export');
  const commands: Record<string, string[]> = {
    map: ['map', url, '--rate', '0'],
    crawl: ['crawl', url, '--rate', '0', '--out', out],
    recrawl: ['crawl', url, '--rate', '0', '--out', out],
    reconvert: ['reconvert', out, '--remove', 'footer'],
    report: ['report', out],
    'convert URL': ['convert', url],
    debug: ['debug', url, '--out', join(folder, 'debug')],
    'first search': ['search', out, QUESTION],
    'later search': ['search', out, QUESTION],
  };
  for (const format of ['chunks', 'llms-full', 'tree'])
    commands[`export ${format}`] = ['export', out, '--format', format, '--out', join(folder, format)];
  for (const [door, args] of Object.entries(commands)) await time(door, () => measureSitemill(...args));
  await time('library crawl', () => crawlByLibrary(url, join(folder, 'library')));

  const urls: string[] = [];
  for await (const row of readManifest(out)) if (row.file && urls.length < READ_PAGES) urls.push(row.url!);
  await time(`serve, up to ${READ_PAGES} pages`, () => readByServer(urls));
  await time(`MCP, up to ${READ_PAGES} pages and a search`, () => readByMcp(urls, out));
  return timings;
}

async function crawlByLibrary(url: string, out: string): Promise<void> {
  const program = `const [, library, url, out] = process.argv;
    for await (const page of (await import(library)).crawl(url, { out, rate: 0 }));`;
  const { code } = await measure(['--input-type=module', '--eval', program, LIBRARY, url, out]);
  if (code !== 0) throw new Error(`The library's crawl exited with ${code}`);
}

function readAll(urls: readonly string[], read: (url: string) => Promise<void>): Promise<unknown> {
  return new PQueue({ concurrency: CALLERS }).addAll(urls.map((url) => () => read(url)));
}

async function readByServer(urls: readonly string[]): Promise<void> {
  const args = [SITEMILL, 'serve', '--port', '0', '--rate', '0', '--allow-private'];
  const server = spawn(process.execPath, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  try {
    const [line] = (await once(createInterface(server.stderr), 'line')) as [string];
    await readAll(urls, async (url) => {
      const response = await fetch(`${/http\S+/.exec(line)![0]}${url}`);
      const text = await response.text();
      if (!response.ok) throw new Error(`serve could not read ${url}: ${text}`);
    });
  } finally {
    server.kill();
    await once(server, 'close');
  }
}

async function readByMcp(urls: readonly string[], out: string): Promise<void> {
  const client = new Client({ name: 'bench', version: '1' });
  const args = [SITEMILL, 'mcp', '--storage', dirname(out), '--rate', '0', '--allow-private'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  const call = async (name: string, given: Record<string, string>): Promise<void> => {
    const { isError, content } = await client.callTool({ name, arguments: given });
    if (isError) throw new Error(`${name} failed: ${JSON.stringify(content)}`);
  };
  try {
    await readAll(urls, (url) => call('read_url', { url }));
    await call('search_export', { query: QUESTION, export: basename(out) });
  } finally {
    await client.close();
  }
}
