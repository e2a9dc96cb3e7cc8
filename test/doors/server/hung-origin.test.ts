import { expect, onTestFinished, test, vi } from 'vitest';
import { startServer } from '../../../src/doors/server/index.js';
import { serveOptions } from '../../../src/options/doors.js';
import { parseOptions } from '../../../src/options/parse.js';
import { article, serveSite } from '../../support/site.js';

test('callers of a hung origin hold up no other, even when they fill the queue', async () => {
  const hung = await serveSite({ '/': () => {} });
  const well = await serveSite({ '/': article('Well') });
  const options = parseOptions(serveOptions, { port: 0, rate: 0, allowPrivate: true, queue: 4, timeout: 600 });
  const server = await startServer(options, () => {});
  onTestFinished(() => server.close());
  const get = (url: string) => fetch(server.url + url).then(({ status }) => status, String);
  expect(await Promise.race(Array.from({ length: 13 }, () => get(hung.url())))).toBe(503);
  await vi.waitUntil(() => hung.hits('/') === 8, 30_000);
  expect(await Promise.all([1, 2, 3].map(() => get(well.url())))).toEqual([200, 200, 200]);
  expect(hung.hits('/')).toBe(8);
});
