import { hash } from 'node:crypto';
import { buildDigest, CONVERTER_FOLDERS } from '../build-digest.js';
import type { ContentRules } from '../model.js';
import { contentRulesFor, UNSET_RULES } from '../options/content-rules.js';
import type { CrawlOptions } from '../options/schema.js';
import { optionsAt } from '../options/sites.js';
import { version } from '../version.js';

/** Gives each URL a digest of everything on our side that shapes its Markdown. */
export function settingsDigestFor(options: CrawlOptions): (url: string) => string {
  const { assets, countTokens, beforeCapture, transform, transformVersion } = options;
  const hooks = [Boolean(beforeCapture), transform && hash('sha1', String(transform)), transformVersion];
  const shared = [version, buildDigest(CONVERTER_FOLDERS), assets, countTokens, hooks];
  const rulesFor = contentRulesFor(options);
  return (url) => {
    const { render, waitFor, acceptMarkdown, encoding, ignoreParam } = optionsAt(url, options);
    const rules = rulesFor(url);
    const capture = [render, waitFor, acceptMarkdown, rules.actions];
    const content = Object.entries(UNSET_RULES).map(([key, unset]) => rules[key as keyof ContentRules] ?? unset);
    return hash('sha1', JSON.stringify([shared, capture, encoding, ignoreParam, ...content]), 'base64');
  };
}
