import { basename } from 'node:path';
import { SitemillError } from '../errors.js';
import type { CrawlOptions } from '../options/schema.js';
import { picked } from '../options/sites.js';
import { CAPTURING, memoryOf, SCOPING, withoutRules, type ResolvedCrawl } from './description.js';

/** What chose an export's pages and how they were made. The pace, robots.txt and the page cap stay the server's. */
const OWNERS = [...SCOPING, ...CAPTURING];

/** The crawl that an agent gets in `root`. An export that the user made is refreshed as they made it, or not at all. */
export async function resolveGuestCrawl(start: URL, given: CrawlOptions, root: string): Promise<ResolvedCrawl> {
  const options = { ...given, out: root, isForGuest: true };
  const memory = await memoryOf(root);
  if (!memory?.description || memory.description.isForGuest) return { starts: [start], options };
  const { description, hooks, signedIn } = memory;
  const need =
    (signedIn.length > 0 && 'credentials') ||
    (hooks.length > 0 && "a program's hooks") ||
    (description.options.urls && 'a list of URLs');
  if (need)
    throw new SitemillError(
      'usage',
      `The export ${basename(root)} was made with ${need}, so only its owner can refresh it. It can be searched and read.`,
    );
  // With no rules and no sites of its own, a run takes the remembered ones.
  const unscoped = { ...withoutRules(options), sites: undefined, include: [], exclude: [], maxDepth: undefined };
  return {
    starts: description.starts.map((url) => new URL(url)),
    options: { ...unscoped, ...picked(description.options, OWNERS) },
  };
}
