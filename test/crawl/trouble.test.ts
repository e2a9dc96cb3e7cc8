import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { sitemill, start } from '../support/cli.js';
import { crawlSite } from '../support/exports.js';
import { everyByteOf, scratchFolder } from '../support/folders.js';
import { prosePage } from '../support/prose.js';
import { serveSite, type Route } from '../support/site.js';

const SECRET = '/hooks/t0ps3cret';
const QUICK = ['--rate', '0', '--retries', '0'];

const serveShop = () =>
  serveSite({
    '/': prosePage('Home', ['/a', '/b', '/closed']),
    '/a': prosePage('A'),
    '/b': prosePage('B'),
    '/closed': { status: 403 },
  });

async function serveWebhook(...replies: Route[]) {
  const bodies: Record<string, unknown>[] = [];
  const server = await serveSite({
    [SECRET]: async (request) => {
      bodies.push((await json(request)) as Record<string, unknown>);
      return replies.shift() ?? { status: 204 };
    },
  });
  return { ...server, bodies, address: server.url(SECRET) };
}

test('a problem is new once, and again when it changes its kind or comes back', async () => {
  const site = await serveShop();
  const out = scratchFolder();
  const night = async (options = {}) => {
    const { summary } = await crawlSite(site.url(), { out, failOn: 'new', ...options });
    return [summary.result, ...summary.newProblems.map(({ page }) => new URL(page).pathname)];
  };

  expect(await night()).toEqual(['partial', '/closed']);
  expect(await night()).toEqual(['done']);
  expect(await night({ failOn: 'any' })).toEqual(['partial']);
  Object.assign(site.routes, { '/a': { status: 502 }, '/closed': { status: 500 } });
  expect(await night()).toEqual(['partial', '/a', '/closed']);
  site.routes['/a'] = { status: 504 };
  expect(await night({ retryFailed: true })).toEqual(['done']);
  site.routes['/a'] = prosePage('A');
  expect(await night()).toEqual(['done']);
  site.routes['/a'] = { status: 502 };
  expect(await night()).toEqual(['partial', '/a']);
});

test('a selector that stops matching is a new problem for one run', async () => {
  const site = await serveSite({ '/': prosePage('Home') });
  const options = { out: scratchFolder(), selector: 'main', failOn: 'new' };
  await crawlSite(site.url(), options);
  site.routes['/'] = prosePage('Home').replaceAll('main>', 'article>');

  expect((await crawlSite(site.url(), options)).summary.newProblems).toMatchObject([{ reason: 'alert' }]);
  expect((await crawlSite(site.url(), options)).summary).toMatchObject({
    result: 'done',
    alerts: [expect.any(String)],
  });
});

test('a problem that an interrupted run met is still new when the run ends', async () => {
  const site = await serveShop();
  const out = scratchFolder();
  await crawlSite(site.url(), { out });
  Object.assign(site.routes, { '/a': { status: 500 }, '/b': () => {} });
  const webhook = await serveWebhook();
  const args = ['crawl', site.url(), '--out', out, ...QUICK, '--concurrency', '1', '--fail-on', 'new'];
  const running = start([...args, '--webhook', webhook.address]);
  await expect.poll(() => site.hits('/b'), { timeout: 30_000 }).toBe(2);
  running.child.kill('SIGINT');
  await running.done;
  site.routes['/b'] = prosePage('B');

  const { code, stdout } = await sitemill(args);

  expect(webhook.bodies).toEqual([]);
  expect(code).toBe(3);
  expect(stdout).toContain(`New problems: 1\n  ${site.url('/a')}: HTTP 500`);
});

test("the webhook gets the summary after a second try, and none of the site's credentials", async () => {
  const [site, webhook] = [await serveShop(), await serveWebhook({ status: 503 })];
  const options = { webhook: webhook.address.replace('//', '//me:pw@'), header: 'X-Key: k', retries: 1 };

  const { summary } = await crawlSite(site.url(), options);

  expect(webhook.bodies[1]).toEqual({ ...summary, text: expect.stringContaining('1 new problem') });
  expect(webhook.requests[1].headers).toMatchObject({
    authorization: 'Basic bWU6cHc=',
    'content-type': 'application/json',
  });
  expect(webhook.requests[1].headers['x-key']).toBeUndefined();
});

test.each([
  ['refuses', { status: 400 }, 'HTTP 400'],
  ['redirects', { status: 307, headers: { location: '/elsewhere' } }, 'HTTP 307'],
  ['hangs', () => {}, 'no answer'],
  ['is down', undefined, 'ECONNREFUSED'],
])('a webhook that %s costs only a warning, which does not name it', async (_, reply, cause) => {
  const [site, webhook] = [await serveSite({ '/': prosePage('Home') }), await serveWebhook(reply ?? {})];
  if (!reply) webhook.close();
  const out = scratchFolder();

  const { code, stdout, stderr } = await sitemill(
    ['crawl', site.url(), '--out', out, ...QUICK, '--json', '--timeout', cause === 'no answer' ? '5' : '30'],
    {
      env: { SITEMILL_WEBHOOK: webhook.address },
    },
  );

  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ pages: 1, warnings: [expect.stringContaining(cause)] });
  for (const secret of [SECRET, webhook.origin])
    expect([stdout, stderr, everyByteOf(out)].join()).not.toContain(secret);
});

test('on a schedule, the webhook hears of a run that fails and of the one that recovers', async () => {
  const [site, webhook] = [await serveShop(), await serveWebhook()];
  const home = site.routes['/'];
  site.routes['/'] = () => (webhook.bodies.length === 0 ? { status: 500 } : home);
  start([
    'crawl',
    site.url(),
    '--out',
    scratchFolder(),
    ...QUICK,
    '--webhook',
    webhook.address,
    '--schedule',
    '* * * * * *',
  ]);

  await expect.poll(() => webhook.bodies.length, { timeout: 60_000 }).toBeGreaterThan(2);

  expect(webhook.bodies.slice(0, 3)).toMatchObject([
    {
      result: 'fatal',
      error: expect.stringContaining('HTTP 500'),
      newProblems: [{ page: site.url(), reason: 'run-failed' }],
    },
    { pages: 3, newProblems: [{ page: site.url('/closed') }] },
    { pages: 3, newProblems: [] },
  ]);
});
