import { dirname, resolve } from 'node:path';
import { parseDocument } from 'yaml';
import { SitemillError } from '../errors.js';
import { readTextFile } from './read-text-file.js';

const PATH_KEYS = ['out', 'cookies', 'storage', 'since', 'urls'];

/** Reads options from YAML or JSON. Paths in it are relative to the file, so it works from any folder. */
export async function readConfigFile(path: string): Promise<Record<string, unknown>> {
  const document = parseDocument(await readTextFile(path, 'config file'));
  const [error] = document.errors;
  if (error) {
    // The rest of the message quotes the file, which may hold a secret.
    const cause = error.message.split('\n', 1)[0]!.replace(/:$/, '');
    throw new SitemillError('usage', `The config file ${path} is not valid YAML or JSON: ${cause}.`);
  }
  const content: unknown = document.toJS() ?? {};
  if (typeof content !== 'object' || Array.isArray(content)) {
    throw new SitemillError('usage', `The config file ${path} must hold keys and values, such as "maxDepth: 2".`);
  }
  const config = withPathsResolved(content!, path);
  if (Array.isArray(config.sites))
    config.sites = config.sites.map((site: unknown) => (isEntry(site) ? withPathsResolved(site, path) : site));
  return config;
}

export const isEntry = (value: unknown): value is object => typeof value === 'object' && value !== null;

function withPathsResolved(content: object, path: string): Record<string, unknown> {
  const config = { ...content } as Record<string, unknown>;
  for (const [key, value] of Object.entries(config)) {
    if (value === null) {
      throw new SitemillError('usage', `"${key}" has no value in ${path}. Put a value that starts with # in quotes.`);
    }
    if (PATH_KEYS.includes(key) && typeof value === 'string' && value !== '-')
      config[key] = resolve(dirname(path), value);
  }
  return config;
}
