import type * as z from 'zod';
import { isEntry, readConfigFile } from '../../options/config-file.js';
import { parseOptions } from '../../options/parse.js';
import { crawlOptions } from '../../options/schema.js';
import { overruled } from '../../options/sites.js';

type Config = Record<string, unknown>;

/** Other commands have options of these names that mean something else. Only `map` chooses URLs as a crawl does. */
const SCOPE_KEYS = ['include', 'exclude', 'maxPages'];
/** A file of their own may well have only keys that a crawl has too. */
const WRITERS = new Set(['convert', 'export']);

/** What a command takes from a config file, which is either its own or the crawl's. */
export async function configFor(
  command: string,
  path: string,
  schema: z.ZodObject,
  flags: Config,
): Promise<{ saved: Config; exportFolder?: string }> {
  const config = await readConfigFile(path);
  if (Array.isArray(config.sites))
    config.sites = config.sites.map((site: unknown) => (isEntry(site) ? overruled(site, Object.keys(flags)) : site));
  if (command === 'crawl') return { saved: config };

  const isShared = (key: string): boolean => key in schema.shape || !(key in crawlOptions.shape);
  if (!(await isOfCrawl(config, command, isShared))) {
    return { saved: Object.fromEntries(Object.entries(config).filter(([key]) => isShared(key))) };
  }
  const unused = Object.fromEntries(Object.entries(config).filter(([key]) => !isShared(key)));
  parseOptions(crawlOptions, unused, (key) => `key "${key}" in ${path}`);
  const withheld = [
    'out',
    ...(command === 'map' ? [] : SCOPE_KEYS),
    // Their callers would be signed in as the user.
    ...(command === 'serve' || command === 'mcp' ? ['cookies'] : []),
    // One page on stdout has no folder for images.
    ...(command === 'convert' && !flags.out ? ['assets'] : []),
  ];
  const isMeant = (key: string): boolean => !withheld.includes(key);
  return {
    saved: Object.fromEntries(Object.entries(config).filter(([key]) => isShared(key) && isMeant(key))),
    exportFolder: typeof config.out === 'string' ? config.out : undefined,
  };
}

async function isOfCrawl(config: Config, command: string, isShared: (key: string) => boolean): Promise<boolean> {
  const keys = Object.keys(config);
  if (!keys.every((key) => key in crawlOptions.shape)) return false;
  if ('sites' in config || !keys.every(isShared)) return true;
  if (typeof config.out !== 'string') return false;
  if (!WRITERS.has(command)) return true;
  return (await (await import('../../crawl/description.js')).memoryOf(config.out))?.description !== undefined;
}
