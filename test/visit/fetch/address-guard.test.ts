import { expect, onTestFinished, test } from 'vitest';
import { isPrivateAddress, privateHostsAmong } from '../../../src/visit/fetch/address-guard.js';
import { parseOptions } from '../../../src/options/parse.js';
import { pageOptions } from '../../../src/options/schema.js';
import { Session } from '../../../src/visit/session.js';
import { serveProxy } from '../../support/proxy.js';
import { article, redirect, serveSite } from '../../support/site.js';

test('the classifier knows the private ranges, however they are wrapped', () => {
  const inside = [
    '127.0.0.1',
    '0.0.0.0',
    '10.1.2.3',
    '172.31.0.1',
    '192.168.0.1',
    '169.254.0.9',
    '100.64.0.1',
    '224.0.0.1',
  ];
  const inside6 = ['::1', '::', 'fe80::1', 'fd00::1', '::ffff:10.0.0.1', '::a00:1', '64:ff9b::a00:1', '2002:7f00:1::'];
  const outside = ['8.8.8.8', '172.32.0.1', '2606:4700::1', '::ffff:8.8.8.8', '64:ff9b::808:808'];
  expect([...inside, ...inside6, ...outside].filter((address) => !isPrivateAddress(address))).toEqual(outside);
});

test('a private start lifts the guard, and beside a public one it exempts only its own host', async () => {
  expect(await privateHostsAmong(['http://localhost:3000/', 'http://[::1]/'])).toBe('all');
  expect(await privateHostsAmong(['http://127.0.0.1/', 'http://8.8.8.8/'])).toEqual(['127.0.0.1']);
  expect(await privateHostsAmong([])).toEqual([]);
});

/** Visits a page with the guard on. The site on 127.0.0.2 plays the public one. */
async function visitGuarded(url: string, proxy?: string) {
  const access = { cookies: [], origins: [], headers: {}, userAgent: 'sitemill', privateHosts: ['127.0.0.2'], proxy };
  const session = Session.open(parseOptions(pageOptions, { rate: 0, retries: 0 }), { access });
  onTestFinished(() => session.close());
  return session.visit({ url, purpose: 'start' });
}

test.each(['127.0.0.1', 'localhost', '2130706433'])('a redirect to %s is refused, with a proxy too', async (host) => {
  const inside = await serveSite({ '*': article('Inside') });
  const site = await serveSite({ '/': redirect(inside.url().replace('127.0.0.1', host)) }, '127.0.0.2');
  for (const proxy of [undefined, (await serveProxy()).url]) {
    expect(await visitGuarded(site.url(), proxy)).toMatchObject({ reason: 'private-address' });
  }
  expect(inside.requests).toEqual([]);
});

test("a page's own requests, sockets and workers cannot reach a private address", async () => {
  const inside = await serveSite({ '*': article('Inside') });
  const named = inside.origin.replace('127.0.0.1', 'localhost');
  const page = `<div id="app"></div><script src="${inside.url('/script')}"></script><iframe src="${inside.url('/frame')}"></iframe><script>
    const settled = (target) => new Promise((resolve) => (target.onerror = target.onopen = target.onmessage = resolve));
    Promise.allSettled([
      fetch('${named}/fetch'),
      fetch('/bounce'),
      settled(new WebSocket('${inside.url('/socket').replace('http', 'ws')}')),
      settled(new Worker(URL.createObjectURL(new Blob(["fetch('${inside.url('/worker')}').finally(() => postMessage(1))"])))),
    ]).then(() => fetch('/data')).then((response) => response.text()).then((text) => (app.innerHTML = text));</script>`;
  const site = await serveSite(
    { '/': page, '/bounce': redirect(inside.url('/bounced')), '/data': article('Public') },
    '127.0.0.2',
  );
  expect(await visitGuarded(site.url())).toMatchObject({ conversion: { markdown: expect.stringContaining('Public') } });
  expect(inside.requests).toEqual([]);
});
