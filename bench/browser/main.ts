// Renders pages of the postgres site again and again, and prints the browser's memory and CPU as it goes. Linux only.
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { Renderer } from '../../src/render/index.js';

const SITE = join(process.env.SITES_DIR ?? 'bench/.cache/sites', 'postgres');
const PAGES = Number(process.argv[2] ?? 2000);
const BATCH = 200;
const CONCURRENCY = 8;
const MS_PER_TICK = 10;

function readProcess(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    // It has ended since it was listed.
    return '';
  }
}

/** Of every process below this one. PSS counts shared memory once; the CPU includes children that have ended. */
function browserUsage(): { megabytes: number; cpuMs: number } {
  const stats = readdirSync('/proc')
    .map(Number)
    .filter(Number.isInteger)
    .map((pid) => ({
      pid,
      fields: readProcess(pid, 'stat')
        .replace(/^.*\) /s, '')
        .split(' ')
        .map(Number),
    }));
  const family = new Set([process.pid]);
  const usage = { megabytes: 0, cpuMs: 0 };
  for (const parent of family) {
    for (const { pid, fields } of stats.filter(({ fields }) => fields[1] === parent)) {
      family.add(pid);
      usage.megabytes += Number(/^Pss:\s+(\d+)/m.exec(readProcess(pid, 'smaps_rollup'))?.[1] ?? 0) / 1024;
      usage.cpuMs += fields.slice(11, 15).reduce((sum, ticks) => sum + ticks, 0) * MS_PER_TICK;
    }
  }
  return usage;
}

const files = new Map(readdirSync(SITE).map((name) => [name, readFileSync(join(SITE, name))]));
const names = [...files.keys()].filter((name) => name.endsWith('.html'));
const server = createServer(({ url = '' }, response) => {
  response
    .writeHead(200, { 'content-type': 'text/css', 'cache-control': 'max-age=3600' })
    .end(files.get(basename(url)));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
const renderer = new Renderer({ userAgent: 'sitemill/bench', concurrency: CONCURRENCY, headersFor: () => ({}) });

async function render(index: number): Promise<void> {
  const name = names[index % names.length]!;
  const page = { url: `${origin}/${name}`, bytes: files.get(name)!, headers: {}, cookies: [] };
  const result = await renderer.render({ ...page, timeoutMs: 120_000, admitFrame: () => Promise.resolve(true) });
  if (result.kind !== 'rendered') throw new Error(`${name} was not rendered: ${JSON.stringify(result)}`);
}

console.log('pages\tbrowser MB\tNode MB\tbrowser CPU ms a page\tpages a second');
for (let done = 0; done < PAGES; done += BATCH) {
  const [startedAt, before] = [performance.now(), browserUsage()];
  await Promise.all(Array.from({ length: BATCH }, (_, offset) => render(done + offset)));
  const seconds = (performance.now() - startedAt) / 1000;
  const { megabytes, cpuMs } = browserUsage();
  const figures = [done + BATCH, megabytes, process.memoryUsage.rss() / 2 ** 20, (cpuMs - before.cpuMs) / BATCH];
  console.log([...figures.map(Math.round), (BATCH / seconds).toFixed(1)].join('\t'));
}
await renderer.close();
server.close();
