import { hash } from 'node:crypto';
import { buildDigest, CONVERTER_FOLDERS } from '../build-digest.js';
import { contentRulesFor } from '../options/content-rules.js';
import type { CrawlOptions } from '../options/schema.js';
import { version } from '../version.js';

/** Gives each URL a digest of everything on our side that shapes its Markdown. */
export function settingsDigestFor(options: CrawlOptions): (url: string) => string {
  const { render, waitFor, assets, countTokens, acceptMarkdown, encoding, ignoreParam } = options;
  const shared = [version, buildDigest(CONVERTER_FOLDERS), render, waitFor, assets, countTokens, acceptMarkdown];
  const rulesFor = contentRulesFor(options);
  return (url) => {
    const { selector, remove = [], wholePage = false, comments = false } = rulesFor(url);
    return hash(
      'sha1',
      JSON.stringify([shared, encoding, ignoreParam, selector, remove, wholePage, comments]),
      'base64',
    );
  };
}
