import { Redis } from 'ioredis';
import { expect, test } from 'vitest';
import { sitemill, start } from '../../support/cli.js';
import { scratchFolder } from '../../support/folders.js';
import { lacksRedis, startRedis } from '../../support/redis.js';
import { article, serveSite } from '../../support/site.js';

test.skipIf(lacksRedis)('a user without channels is told which rights to grant, and those are enough', async () => {
  const { url } = await startRedis();
  const grant = async (...rules: string[]) => {
    const admin = new Redis(url);
    await admin.call('ACL', 'SETUSER', 'ann', ...rules).finally(() => admin.disconnect());
  };
  await grant('on', '>secret', '~*', '+@all', 'resetchannels');
  const site = await serveSite({ '/': article('Home') });
  const redis = ['--redis', url.replace('//', '//ann:secret@')];
  const [crawl, worker] = [
    ['crawl', site.url(), '--out', scratchFolder(), ...redis],
    ['worker', ...redis],
  ];
  const ends = await Promise.all([sitemill(crawl), sitemill(worker)]);
  for (const end of ends) expect(end).toMatchObject({ code: 1, stderr: expect.stringContaining('&sitemill:*') });

  await grant('reset', 'on', '>secret', .../SETUSER NAME (.*)/.exec(ends[0].stderr)![1].split(' '));
  start(worker);
  expect((await sitemill(crawl)).code).toBe(0);
});
