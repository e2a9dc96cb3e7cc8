import { basename } from 'node:path';
import { SitemillError } from '../errors.js';
import type { CrawlOptions } from '../options/schema.js';
import { picked } from '../options/sites.js';
import { memoryOf, withoutRules } from './description.js';

/** What chose an export's pages and how they were made. The pace, robots.txt and the page cap stay the server's. */
const OWNERS = [
  ...(['include', 'exclude', 'maxDepth', 'sitemap', 'noSitemap', 'allUrls'] as const),
  ...(['render', 'waitFor', 'acceptMarkdown', 'assets', 'countTokens'] as const),
];

/** The options for an agent's crawl into `root`. An export that the user made is refreshed as they made it, or not at all. */
export async function guestOptionsFor(root: string, given: CrawlOptions): Promise<CrawlOptions> {
  const options = { ...given, out: root, isForGuest: true };
  const memory = await memoryOf(root);
  if (!memory?.description || memory.description.isForGuest) return options;
  const { description, hooks, signedIn } = memory;
  const need =
    (signedIn.length > 0 && !given.cookies && 'credentials') ||
    (hooks.length > 0 && "a program's hooks") ||
    (description.options.urls && 'a list of URLs');
  if (need)
    throw new SitemillError(
      'usage',
      `The export ${basename(root)} was made with ${need}, so only its owner can refresh it. It can be searched and read.`,
    );
  const owned = { ...withoutRules(options), ...picked(description.options, OWNERS) };
  return {
    ...owned,
    include: given.include.length > 0 ? given.include : owned.include,
    exclude: [...new Set([...owned.exclude, ...given.exclude])],
    maxDepth: given.maxDepth ?? owned.maxDepth,
  };
}
