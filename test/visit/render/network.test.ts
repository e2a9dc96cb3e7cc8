import { createSocket } from 'node:dgram';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { TabPool } from '../../../src/visit/render/pool.js';
import { redirect, serveSite } from '../../support/site.js';
import { fileBrowser, pageOf, requestFor, scripted, startRenderer } from './support.js';

const { render } = fileBrowser();

test("sends the user's headers to their origin only, redirects included", async () => {
  const open = { 'access-control-allow-origin': '*' };
  const other = await serveSite({ '*': { headers: open, body: '' } });
  const site = await serveSite({
    '/': scripted(
      `<main>Text</main><script src="/script-out"></script><iframe src="/frame-out"></iframe>`,
      `await fetch('/in'); await fetch('/out'); await fetch('${other.url('/direct')}');`,
    ),
    '/in': redirect('/data'),
    '/data': 'ok',
    '/out': redirect(other.url('/redirected')),
    '/script-out': redirect(other.url('/script')),
    '/frame-out': redirect(other.url('/frame')),
  });
  const secret = { 'X-Key': 'secret', Authorization: 'Bearer secret', Cookie: 'key=secret' };
  const renderer = startRenderer({ headersFor: (url) => (url.startsWith(site.url()) ? secret : {}) });
  await renderer.render(await requestFor(site.url()));
  expect(site.requests.find(({ path }) => path === '/data')?.headers).toMatchObject({
    'x-key': 'secret',
    authorization: 'Bearer secret',
    cookie: 'key=secret',
    'user-agent': 'sitemill/test',
  });
  expect(other.requests.map(({ path }) => path).sort()).toEqual(['/direct', '/frame', '/redirected', '/script']);
  expect(JSON.stringify(other.requests)).not.toContain('secret');
});

test('gives the page its cookies and saved storage', async () => {
  const site = await serveSite({
    '/': scripted('<main></main>', `main.textContent = localStorage.token + ' ' + await (await fetch('/me')).text()`),
    '/me': (request) => request.headers.cookie ?? 'nobody',
  });
  const renderer = startRenderer({ storage: [{ origin: site.origin, localStorage: [{ name: 'token', value: 't' }] }] });
  const cookies = [
    { name: 'sid', value: 'x', domain: '127.0.0.1', path: '/', sameSite: 'Lax' as const },
    { name: '__Host-refused', value: 'x', domain: '.example.com', path: '/a' },
  ];
  expect(pageOf(await renderer.render(await requestFor(site.url(), { cookies }))).text).toBe('t sid=x');
});

test('skips images, fonts, media and prefetches, and caches scripts', async () => {
  const site = await serveSite({
    '/app.js': { headers: { 'content-type': 'text/javascript', 'cache-control': 'max-age=600' }, body: '' },
    '*': `<style>@font-face{font-family:f;src:url(/f.woff2)}p{font-family:f;background:url(/b.png)}</style><link rel="prefetch" href="/next">
      <p>Text<img src="/a.png" onerror="this.src='/fallback.png'"><video autoplay src="/v.mp4"></video><script src="/app.js"></script>`,
  });
  const renderer = startRenderer({ concurrency: 1 });
  await renderer.render(await requestFor(site.url('/one')));
  const page = pageOf(await renderer.render(await requestFor(site.url('/two'))));
  expect(site.requests.map(({ path }) => path).filter((path) => path !== '/favicon.ico')).toEqual([
    '/one',
    '/app.js',
    '/two',
  ]);
  expect(page.$('img').attr('src')).toBe('/a.png');
});

test('gives each of many pages its own content, and drops the cache with a tab that is worn out', async () => {
  const site = await serveSite({
    '/app.js': { headers: { 'content-type': 'text/javascript', 'cache-control': 'max-age=600' }, body: '' },
    // Every fifth page runs nothing, and is not cleared away before the next.
    '*': ({ url }) => `<p>${url}</p>${/[05]$/.test(url!) ? '' : '<script src="/app.js"></script>'}`,
  });
  const renderer = startRenderer({ concurrency: 1 });
  const paths = Array.from({ length: 62 }, (_, index) => `/${index}`);
  const texts = [];
  for (const path of paths) texts.push(pageOf(await renderer.render(await requestFor(site.url(path)))).text);
  expect(texts).toEqual(paths);
  expect(site.hits('/app.js')).toBe(2);
});

test('forgets a cookie that a style sheet set on a page that runs nothing', async () => {
  const site = await serveSite({
    '/': '<link rel="stylesheet" href="/s.css"><p>Text',
    '/s.css': { headers: { 'content-type': 'text/css', 'set-cookie': 'seen=1' } },
    '/next': scripted('<main></main>', `add('Cookies: ' + document.cookie)`),
  });
  const renderer = startRenderer({ concurrency: 1 });
  await renderer.render(await requestFor(site.url()));
  expect(pageOf(await renderer.render(await requestFor(site.url('/next')))).text).toBe('Cookies:');
});

test('leaves an isolated page nothing of the one before: no cache, cookie, storage, address or password', async () => {
  let user = 0;
  const cached = (type: string, body: () => string) => () => ({
    headers: {
      'content-type': type,
      'cache-control': 'private, max-age=600',
      ...(type === 'text/plain' && { 'set-cookie': `user=${user}` }),
    },
    body: body(),
  });
  const site = await serveSite({
    '/': scripted(
      '<script>kept = [document.cookie, localStorage.user, sessionStorage.user, navigation.entries().length]</script><script src="/user.js"></script><link rel="stylesheet" href="/user.css"><main></main>',
      `localStorage.user = sessionStorage.user = user;
      const fromWorker = await new Promise((take) => (new Worker('/worker.js').onmessage = ({ data }) => take(data)));
      add([kept.join(''), user, getComputedStyle(main).order, await (await fetch('/me')).text(), fromWorker].join(' '))`,
    ),
    '/plain': '<p>Text',
    '/user.js': cached('text/javascript', () => `user = ${user}`),
    '/user.css': cached('text/css', () => `main { order: ${user} }`),
    '/worker.js': cached('text/javascript', () => `fetch('/me?worker').then((me) => me.text()).then(postMessage)`),
    '/me': cached('text/plain', () => String(user)),
    '/basic': scripted(
      '<main></main>',
      `const x = new XMLHttpRequest(); x.open('GET', '/guarded', true, ...location.search.slice(1).split(':').filter(Boolean));
      x.onloadend = () => add(x.responseText); x.send()`,
    ),
    '/guarded': ({ headers }) =>
      headers.authorization ? 'In' : { status: 401, headers: { 'www-authenticate': 'Basic' } },
  });
  const renderer = startRenderer({ concurrency: 1, isolated: true });
  const textOf = async (path: string) => pageOf(await renderer.render(await requestFor(site.url(path)))).text;
  for (user = 1; user < 4; user++) {
    expect(await textOf('/')).toBe(`1 ${user} ${user} ${user} ${user}`);
    if (user === 2) await textOf('/plain');
  }
  expect(await textOf('/basic?ann:secret')).toBe('In');
  expect(await textOf('/basic')).not.toBe('In');
});

test('gives an isolated page no way back to the one before, nor its name or storage buckets', async () => {
  const site = await serveSite({
    '/first': scripted('<main></main>', `name = 'secret'; await navigator.storageBuckets?.open('secret'); add('Text')`),
    '/back': scripted('<main></main>', `history.go(-2); await wait(100); add('Stayed')`),
    '/sandboxed': {
      headers: { 'content-type': 'text/html', 'content-security-policy': 'sandbox allow-scripts' },
      body: scripted('<main></main>', `add('Name:' + name)`),
    },
    '/buckets': scripted('<main></main>', `add('Buckets:' + ((await navigator.storageBuckets?.keys()) ?? ''))`),
  });
  const renderer = startRenderer({ concurrency: 1, isolated: true });
  const textOf = async (path: string) => pageOf(await renderer.render(await requestFor(site.url(path)))).text;
  for (const [path, text] of Object.entries({ '/back': 'Stayed', '/sandboxed': 'Name:', '/buckets': 'Buckets:' })) {
    await textOf('/first?token=secret');
    expect(await textOf(path)).toBe(text);
  }
});

test('starts no browser ahead of a page once it is closed', async () => {
  const renderer = startRenderer();
  const warmUp = vi.spyOn(TabPool.prototype, 'warmUp');
  onTestFinished(() => warmUp.mockRestore());
  await renderer.close();
  await renderer.warmUp();
  expect(warmUp).not.toHaveBeenCalled();
});

test.each([
  ['while it is parsed', `<script>location.replace('/next#/a')</script><p>Text`],
  ['after a moment', scripted('<main>Moving</main>', `await wait(500); location.href = '/next#/a'`)],
])('reports a page that leaves %s, and does not follow', async (_, html) => {
  const site = await serveSite({ '/': html });
  expect(await startRenderer().render(await requestFor(site.url()))).toEqual({
    kind: 'navigated',
    to: site.url('/next#/a'),
  });
  expect(site.hits('/next')).toBe(0);
});

test('makes pop-ups, dialogs, downloads, forms and service workers harmless', async () => {
  const page = await render(
    scripted(
      '<main>Text</main><a id="file" download href="/file"></a><a id="tab" target="_blank" href="/tab"></a><form id="form" method="post" action="/form"></form>',
      `onbeforeunload = () => 'Stay'; alert('Hello'); main.append(' ' + confirm('Sure?')); open('/popup');
      file.click(); tab.click(); form.submit(); navigator.serviceWorker.register('/worker.js'); await wait(500);`,
    ),
  );
  expect(page.text).toBe('Text false');
  expect(page.site.requests.map(({ path }) => path).filter((path) => path !== '/favicon.ico')).toEqual(['/']);
});

test('sends nothing around the proxy', async () => {
  const asked: string[] = [];
  const proxy = createServer((request, response) => {
    asked.push(request.url!);
    response.writeHead(403).end();
  }).on('connect', (request, socket) => {
    asked.push(`CONNECT ${request.url}`);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await new Promise<void>((resolve) => proxy.listen(0, '127.0.0.1', resolve));
  const datagrams: Buffer[] = [];
  const stun = createSocket('udp4').on('message', (message) => datagrams.push(message));
  await new Promise<void>((resolve) => stun.bind(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    proxy.closeAllConnections();
    proxy.close();
    stun.close();
  });

  const site = await serveSite({
    '/': scripted(
      '<main>Text</main>',
      `fetch('/data'); new WebSocket('ws://' + location.host + '/socket');
      const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${stun.address().port}' }] });
      peer.createDataChannel(''); await peer.setLocalDescription(); await wait(1000);`,
    ),
  });
  const renderer = startRenderer({ proxyServer: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}` });
  pageOf(await renderer.render(await requestFor(site.url())));
  expect(asked).toEqual(expect.arrayContaining([site.url('/data'), `CONNECT ${new URL(site.origin).host}`]));
  expect(site.requests.map(({ path }) => path)).toEqual(['/']);
  expect(datagrams).toEqual([]);
});
