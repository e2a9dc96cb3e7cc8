import { Redis } from 'ioredis';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { connectRedis } from '../../../src/crawl/cluster/connection.js';
import { namesIn } from '../../../src/crawl/cluster/protocol.js';
import { runWorker } from '../../../src/crawl/cluster/worker.js';
import { sitemill, start } from '../../support/cli.js';
import { contentOf, crawlSite } from '../../support/exports.js';
import { scratchFolder } from '../../support/folders.js';
import { freePort, lacksRedis, startRedis } from '../../support/redis.js';
import { article, redirect, serveSite } from '../../support/site.js';
import { startRelay } from './relay.js';

const WAIT = { timeout: 60_000, interval: 20 };
const paths = Array.from({ length: 60 }, (_, index) => `/p${index}`);

async function serve(hooks: { onPage?: (count: number) => void } = {}) {
  let count = 0;
  return serveSite({
    '/robots.txt': 'User-agent: *\nDisallow: /private',
    '/': article('Home', [...paths, '/moved', '/private', '/missing']),
    '/moved': redirect('/p1', 301),
    '*': ({ url }) =>
      paths.includes(url!) ? (hooks.onPage?.(++count), article(`Page ${url!.slice(-1)}`)) : { status: 404 },
  });
}

/** A worker that can be killed. */
async function spawnWorker(url: string) {
  const worker = start(['worker', '--redis', url, '--concurrency', '4']);
  await vi.waitUntil(() => worker.output.stderr.includes('is ready'), WAIT);
  return worker;
}

function startWorker(redis: string, concurrency = 4) {
  const stop = new AbortController();
  return new Promise<void>((resolve, reject) => {
    const ended = runWorker({ redis, concurrency }, stop.signal, (notice) => notice.includes('is ready') && resolve());
    onTestFinished(() => (stop.abort(), ended));
    ended.catch(reject);
  });
}

function connect(url: string) {
  const client = new Redis(url);
  onTestFinished(() => client.disconnect());
  return client;
}

describe.skipIf(lacksRedis)('--redis', () => {
  test('a killed worker, a restarted Redis and a killed coordinator lose nothing', { timeout: 180_000 }, async () => {
    const redis = await startRedis();
    const hooks: Parameters<typeof serve>[0] = {};
    const site = await serve(hooks);
    const [doomed, survivor] = await Promise.all([spawnWorker(redis.url), spawnWorker(redis.url)]);
    const out = scratchFolder();
    const args = ['crawl', site.url(), '--redis', redis.url, '--rate', '50', '--out', out];
    const first = start(args);
    hooks.onPage = (count) => {
      if (count === 10) doomed.child.kill('SIGKILL');
      if (count === 25) void redis.restart();
      if (count === 45) first.child.kill('SIGKILL');
    };
    expect((await first.done).code).toBeNull();
    expect((await sitemill(args)).code).toBe(0);
    expect(contentOf(out)).toEqual(contentOf((await crawlSite(site.url())).out));
    survivor.child.kill('SIGTERM');
    expect((await survivor.done).code).toBe(143);
  });

  test("a killed worker's pages go to another", async () => {
    const redis = await startRedis();
    const doomed = await spawnWorker(redis.url);
    const site = await serve({ onPage: (count) => count === 10 && doomed.child.kill('SIGKILL') });
    const crawling = crawlSite(site.url(), { redis: redis.url });
    await doomed.done;
    await startWorker(redis.url);
    expect((await crawling).summary).toMatchObject({ pages: 61, failed: 0 });
  });

  test("a frozen worker's pages go to another, once it has been silent for long", async () => {
    const redis = await startRedis();
    const frozen = await spawnWorker(redis.url);
    const site = await serveSite({
      '/': article('Home', ['/a']),
      '/a': () => (site.hits('/a') === 1 && frozen.child.kill('SIGSTOP'), article('A')),
    });
    const crawling = crawlSite(site.url(), { redis: redis.url });
    await vi.waitUntil(() => site.hits('/a') === 1, WAIT);
    await startWorker(redis.url);
    const { now } = Date;
    const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + 10_000);
    onTestFinished(() => clock.mockRestore());
    expect((await crawling).summary).toMatchObject({ pages: 2, failed: 0 });
    expect(site.hits('/a')).toBe(2);
  });

  test('the pace and Retry-After hold across workers', async () => {
    const redis = await startRedis();
    await Promise.all([startWorker(redis.url), startWorker(redis.url)]);
    let refusedAt = 0;
    let requests = 0;
    const site = await serveSite({
      '/robots.txt': '',
      '/': article('Home', paths.slice(0, 8)),
      '*': ({ url }) => {
        if (++requests !== 7) return article(url!);
        refusedAt = performance.now();
        return { status: 429, headers: { 'retry-after': '2' } };
      },
    });
    expect(
      (await crawlSite(site.url(), { redis: redis.url, rate: 2, retries: 1, noSitemap: true })).exported,
    ).toHaveLength(9);
    expect(refusedAt - site.requests.find(({ path }) => path.startsWith('/p'))!.at).toBeGreaterThan(4 * 500);
    expect(site.requests.filter(({ at }) => at > refusedAt && at < refusedAt + 1990)).toEqual([]);
  });

  test('a session cookie that changes with every answer passes from worker to worker', async () => {
    const redis = await startRedis();
    await Promise.all([startWorker(redis.url), startWorker(redis.url)]);
    let session = 0;
    const site = await serveSite({
      '/robots.txt': '',
      '*': ({ url, headers }) =>
        session > 0 && headers.cookie !== `session=${session}`
          ? { status: 401 }
          : { headers: { 'set-cookie': `session=${++session}` }, body: article(url!, paths.slice(0, 12)) },
    });
    const { summary } = await crawlSite(site.url(), { redis: redis.url, concurrency: 1, noSitemap: true });
    expect(summary).toMatchObject({ pages: 13, failed: 0 });
  });

  test('a cookie that a worker was given opens the sitemap for the coordinator', async () => {
    const redis = await startRedis();
    await startWorker(redis.url);
    const site = await serveSite({
      '/': { headers: { 'set-cookie': 'visitor=1' }, body: article('Home') },
      '/sitemap.xml': ({ headers }) =>
        headers.cookie === 'visitor=1'
          ? `<urlset><url><loc>${site.url('/orphan')}</loc></url></urlset>`
          : { status: 403 },
      '/orphan': article('Orphan'),
    });
    expect((await crawlSite(site.url(), { redis: redis.url })).exported).toEqual(['/', '/orphan']);
  });

  test("a question that is lost with the coordinator's connection does not tie up the worker", async () => {
    const redis = await startRedis();
    const relay = await startRelay(redis.url);
    await startWorker(redis.url, 1);
    const site = await serveSite({
      '/': article('Home', ['/moved']),
      '/moved': () => (site.hits('/moved') === 1 && relay.cutAtMention('/new'), redirect('/new')),
      '/new': article('New'),
    });
    expect((await crawlSite(site.url(), { redis: relay.url })).summary).toMatchObject({ pages: 2, failed: 0 });
    expect(site.hits('/moved')).toBe(2);
  });

  test('two crawls share a worker without sharing credentials, which Redis never stores, and leave no job behind', async () => {
    const redis = await startRedis();
    const client = connect(redis.url);
    const writes: string[] = [];
    const monitor = await client.monitor();
    onTestFinished(() => monitor.disconnect());
    monitor.on(
      'monitor',
      (_time, args: string[]) => args[0].toLowerCase() !== 'publish' && writes.push(args.join(' ')),
    );
    await startWorker(redis.url);
    const [secret, open] = [await serve(), await serve()];
    secret.routes['/'] = { headers: { 'set-cookie': 'session=hunter2' }, body: secret.routes['/'] as string };
    const results = await Promise.all([
      crawlSite(secret.url(), { redis: redis.url, header: 'X-Token: hunter2' }),
      crawlSite(open.url(), { redis: redis.url }),
    ]);
    expect(results.map(({ summary }) => summary.pages)).toEqual([61, 61]);
    expect(secret.requests.every(({ headers }) => headers['x-token'] === 'hunter2')).toBe(true);
    expect(open.requests.some(({ headers }) => headers['x-token'] ?? headers.cookie)).toBe(false);
    expect(writes.join()).toContain(secret.url('/p1'));
    expect(writes.join()).not.toContain('hunter2');
    await vi.waitFor(
      async () => expect((await client.keys('*')).filter((key) => /inbox|-\d+$/.test(key))).toEqual([]),
      WAIT,
    );
  });

  test('a Redis that stops answering is named, and the crawl goes on when it answers again', async () => {
    const redis = await startRedis();
    await startWorker(redis.url);
    const pid = Number(/process_id:(\d+)/.exec(await connect(redis.url).info('server'))![1]);
    let latecomer: ReturnType<typeof sitemill> | undefined;
    const freeze = () => (process.kill(pid, 'SIGSTOP'), (latecomer = sitemill(['worker', '--redis', redis.url])));
    const site = await serve({ onPage: (count) => count === 10 && freeze() });
    const crawling = start(['crawl', site.url(), '--redis', redis.url, '--rate', '0', '--out', scratchFolder()]);
    await vi.waitUntil(() => /connection to Redis at \S+ is lost/.test(crawling.output.stderr), WAIT);
    expect(await latecomer).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('it does not answer'),
    });
    process.kill(pid, 'SIGCONT');
    expect((await crawling.done).code).toBe(0);
  });

  test('a wrong password and a database that does not exist are named', async () => {
    const { url } = await startRedis();
    await expect(connectRedis(`${url}/99`)).rejects.toThrow('DB index is out of range');
    await connect(url).config('SET', 'requirepass', 'hunter2');
    for (const wrong of [url, url.replace('//', '//:hunter3@')])
      await expect(connectRedis(wrong)).rejects.toThrow('needs the right password');
    (await connectRedis(`${url.replace('//', '//:hunter2@')}/3`)).disconnect();
  });

  test('no Redis, no worker and a worker of another version each say so', async () => {
    const site = await serve();
    const crawl = (url: string) => start(['crawl', site.url(), '--redis', url, '--out', scratchFolder()]);
    const redis = await startRedis();
    const waiting = crawl(redis.url);
    const unreachable = await crawl(`redis://:hunter2@127.0.0.1:${await freePort()}`).done;
    expect(unreachable).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Cannot reach Redis at 127.0.0.1:\d+: .*ECONNREFUSED/),
    });
    expect(unreachable.stderr).not.toContain('hunter2');

    await vi.waitUntil(() => waiting.output.stderr.includes('No worker is connected'), WAIT);
    await connect(redis.url).subscribe(namesIn(0).workerChannel('0.0.1+abc', 'old'));
    await vi.waitUntil(() => waiting.output.stderr.includes('run version 0.0.1+abc'), WAIT);
    waiting.child.kill('SIGINT');
    expect((await waiting.done).code).toBe(130);
  });
});

test.skipIf(lacksRedis)("workers follow each site's actions, fields and credentials", { timeout: 90_000 }, async () => {
  const button = `<p>A kettle.</p><button id="trade" onclick="this.outerHTML = '<p id=price>Twelve pounds each</p>'">Trade</button>`;
  const shop = await serveSite({ '/': article('Shop', ['/plain'], button), '/plain': article('Plain') });
  const other = await serveSite({ '/': article('Other', [], button) });
  const redis = await startRedis();
  await startWorker(redis.url);
  const own = { url: shop.url(), header: 'X-Key: secret', actions: [{ click: '#trade' }], fields: { price: '#price' } };
  const { summary, text, row } = await crawlSite([shop.url(), other.url()], { redis: redis.url, sites: [own] });
  expect(text('/')).toContain('price: "Twelve pounds each"');
  expect(row(other.url())).toMatchObject({ status: 'ok', rendered: false });
  expect(summary.warnings).toContain(`The action "click: #trade" found nothing on ${shop.url('/plain')}`);
  expect(shop.requests.every(({ headers }) => headers['x-key'] === 'secret')).toBe(true);
  expect(JSON.stringify(other.requests)).not.toContain('secret');
});
