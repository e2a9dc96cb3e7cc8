import { hash } from 'node:crypto';
import { buildDigest, CONVERTER_FOLDERS } from '../build-digest.js';
import { contentRulesFor } from '../options/content-rules.js';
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
    const {
      selector,
      remove = [],
      wholePage = false,
      comments = false,
      keepHidden = false,
      noTemplate = false,
      fields,
      actions,
    } = rulesFor(url);
    const capture = [render, waitFor, acceptMarkdown, actions];
    return hash(
      'sha1',
      JSON.stringify([
        shared,
        capture,
        encoding,
        ignoreParam,
        selector,
        remove,
        wholePage,
        comments,
        keepHidden,
        noTemplate,
        fields,
      ]),
      'base64',
    );
  };
}
