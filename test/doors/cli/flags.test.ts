import { Command } from 'commander';
import { expect, test } from 'vitest';
import { addFlags, statedOptionsOf } from '../../../src/doors/cli/flags.js';
import { crawlOptions } from '../../../src/options/schema.js';

const parse = (...args: string[]) => addFlags(new Command('crawl'), crawlOptions).parse(args, { from: 'user' });

test('a flag that begins with "no" sets its own option, and nothing when it is absent', async () => {
  expect(parse().opts()).toEqual({});
  const { options } = await statedOptionsOf(parse('--no-template', '--no-sitemap'), crawlOptions);
  expect(options).toMatchObject({ noTemplate: true, sitemap: false });
});
