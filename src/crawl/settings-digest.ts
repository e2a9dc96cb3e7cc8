import { createHash, hash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { contentRulesFor } from '../options/content-rules.js';
import type { PageOptions } from '../options/schema.js';
import { version } from '../version.js';

const CONVERTER_FOLDERS = ['convert', 'documents', 'extract', 'html', 'inspect', 'markdown', 'quality'];

/** Identifies the converter by its code, so that no change to it can go out without making old results stale. */
export function converterDigest(): string {
  const built = dirname(dirname(createRequire(import.meta.url).resolve('#conversion-worker')));
  const digest = createHash('sha1').update(version);
  for (const folder of CONVERTER_FOLDERS) {
    const names = readdirSync(join(built, folder), { recursive: true, encoding: 'utf8' }).sort();
    for (const name of names) if (/\.js(on)?$/.test(name)) digest.update(readFileSync(join(built, folder, name)));
  }
  return digest.digest('base64');
}

/** Gives each URL a digest of everything on our side that shapes its Markdown. */
export function settingsDigestFor(options: PageOptions): (url: string) => string {
  const { render, waitFor, assets, countTokens, acceptMarkdown } = options;
  const shared = [converterDigest(), render, waitFor, assets, countTokens, acceptMarkdown];
  const rulesFor = contentRulesFor(options);
  return (url) => {
    const { selector, remove = [], wholePage = false } = rulesFor(url);
    return hash('sha1', JSON.stringify([shared, selector, remove, wholePage]), 'base64');
  };
}
