import { request, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { serveOptions } from '../../../src/options/doors.js';
import { parseOptions } from '../../../src/options/parse.js';
import { startServer } from '../../../src/doors/server/index.js';
import { sitemill, start } from '../../support/cli.js';
import { article, serveSite } from '../../support/site.js';

const TOKEN = 'sixteen-or-more-characters';

async function serve(options: object = {}) {
  const given = { port: 0, rate: 0, retries: 0, allowPrivate: true, ...options };
  const server = await startServer(parseOptions(serveOptions, given), expect.fail);
  onTestFinished(() => server.close());
  return async (target: string, headers: Record<string, string> = {}, method = 'GET') => {
    const response = await new Promise<IncomingMessage>((resolve, reject) =>
      request(server.url, { path: `/${target}`, headers, method, agent: false }, resolve)
        .on('error', reject)
        .end(),
    );
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  };
}

test('the command answers with Markdown or JSON, and stops on SIGTERM', async () => {
  const site = await serveSite({ '/a?x=1': article('Hello') });
  const { child, output, done } = start(['serve', '--port', '0', '--allow-private'], {
    env: { SITEMILL_TOKEN: TOKEN },
  });
  const base = await vi.waitUntil(() => /http:\/\/127\.0\.0\.1:\d+\//.exec(output.stderr)?.[0], 30_000);
  const get = (headers: Record<string, string>) => fetch(base + site.url('/a?x=1'), { headers });
  expect((await get({ authorization: 'Bearer wrong' })).status).toBe(401);
  const authorization = `Bearer ${TOKEN}`;
  const markdown = await get({ authorization });
  expect(markdown.headers.get('content-type')).toBe('text/markdown; charset=utf-8');
  expect(await markdown.text()).toMatch(/^---\ntitle: "Hello"\nsource_url: ".*\/a\?x=1"\n[^]*---\n\n# Hello\n/);
  expect(await (await get({ authorization, accept: 'application/json' })).json()).toMatchObject({
    url: site.url('/a?x=1'),
    title: 'Hello',
    markdown: expect.stringMatching(/^# Hello/),
    quality: { recall: 1 },
  });
  expect(JSON.stringify(site.requests)).not.toContain(TOKEN);
  child.kill('SIGTERM');
  expect((await done).code).toBe(143);
});

test('binding beyond loopback needs a token', async () => {
  const result = await sitemill(['serve', '--host', '0.0.0.0', '--port', '0'], { env: { SITEMILL_TOKEN: '' } });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('SITEMILL_TOKEN') });
});

test('a private address is refused unless allowed, by number or by name', async () => {
  const [site, get] = [await serveSite({ '/': article('Inside') }), await serve({ allowPrivate: false })];
  for (const url of [site.url(), site.url().replace('127.0.0.1', 'localhost')])
    expect(await get(url)).toMatchObject({ status: 403, body: expect.stringContaining('--allow-private') });
  expect(site.requests).toEqual([]);
});

test('wrong callers and wrong URLs cost the site nothing', async () => {
  const [site, get] = [await serveSite({ '/': article('Page') }), await serve()];
  expect((await get(site.url(), { host: 'rebound.test' })).status).toBe(403);
  expect((await get(site.url(), { 'sec-fetch-site': 'cross-site' })).status).toBe(403);
  expect((await get(site.url(), {}, 'POST')).status).toBe(405);
  for (const target of ['', 'favicon.ico', `file://${import.meta.filename}`])
    expect((await get(target)).status).toBe(400);
  expect(site.requests).toEqual([]);
  for (const target of [encodeURIComponent(site.url()), site.url().replace('//', '/')])
    expect((await get(target, { host: 'localhost:1' })).status).toBe(200);
});

test("the site's refusals have their own statuses, and its pace holds across callers", async () => {
  const site = await serveSite({ '/robots.txt': 'User-agent: *\nDisallow: /secret', '/bad': { status: 500 } });
  const get = await serve({ rate: 5 });
  const startedAt = performance.now();
  const replies = await Promise.all(
    ['/secret', '/dead', '/bad'].map((path) => get(site.url(path), { accept: 'application/json' })),
  );
  expect(replies.map(({ status, body }) => [status, JSON.parse(body).reason])).toEqual([
    [403, 'robots'],
    [404, 'not-found'],
    [502, 'http-error'],
  ]);
  expect(site.requests).toHaveLength(3);
  expect(site.requests[2].at - startedAt).toBeGreaterThanOrEqual(400);
});

test('past the queue, callers are told to come back', async () => {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  const site = await serveSite({ '/slow': () => held.then(() => article('Slow')) });
  const get = await serve({ concurrency: 1, queue: 1 });
  const replies = [1, 2, 3].map(() => get(site.url('/slow')));
  expect(await Promise.race(replies)).toMatchObject({ status: 503, headers: { 'retry-after': '1' } });
  release();
  expect((await Promise.all(replies)).map(({ status }) => status).sort()).toEqual([200, 200, 503]);
});

describe("one caller's cookies never reach another", () => {
  test('by HTTP', async () => {
    const site = await serveSite({
      '/in': { status: 302, headers: { location: '/me', 'set-cookie': 'session=given' } },
      '/me': ({ headers }) => article(`Cookies ${headers.cookie ?? 'none'}`),
    });
    const get = await serve();
    const first = await get(site.url('/in'), { 'x-site-cookie': 'user=ann', cookie: 'local=1' });
    expect(first.body).toContain('# Cookies user=ann; session=given\n');
    expect((await get(site.url('/me'))).body).toContain('# Cookies none\n');
  });

  test("in the browser, or through the browser's cache", async () => {
    const script = `fetch('/api').then((reply) => reply.text()).then((said) => {
      document.querySelector('p').textContent = [said, document.cookie, localStorage.seen].join(' / ');
      document.cookie = 'script=1';
      localStorage.seen = 'yes';
    })`;
    const site = await serveSite({
      '/': `${article('App')}<script>${script}</script>`,
      '/api': ({ headers }) => ({
        headers: { 'cache-control': 'private, max-age=600' },
        body: `Hello ${headers.cookie ?? 'stranger'}`,
      }),
    });
    const get = await serve({ render: 'always', concurrency: 1 });
    expect((await get(site.url(), { 'x-site-cookie': 'user=ann' })).body).toContain('Hello user=ann / user=ann /\n');
    expect((await get(site.url())).body).toContain('Hello stranger / /\n');
  });
});
