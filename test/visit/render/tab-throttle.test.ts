import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { TabThrottle } from '../../../src/visit/render/tab-throttle.js';

test('holds further pages while the processor is busy, until a tab is free or it has time to spare', async () => {
  let idleShare = 0;
  let entered = 0;
  const throttle = new TabThrottle(2, () => idleShare);
  const entries = [1, 2, 3, 4].map(() => throttle.enter().then(() => entered++));
  await sleep(300);
  expect(entered).toBe(2);
  throttle.leave();
  await entries[2];
  await sleep(300);
  expect(entered).toBe(3);
  idleShare = 0.5;
  await expect.poll(() => entered).toBe(4);
});
