import type { Act } from '../../link.js';
import type { Problem } from '../../model.js';

// A wiki's /File:Map.png is a page about the image, so a name with a colon is fetched and judged by its content.
const NEVER_A_PAGE =
  /\/[^/:]*\.(png|jpe?g|gif|webp|avif|bmp|ico|svg|tiff?|mp[34]|m4[av]|mov|avi|mkv|webm|og[gv]|wav|flac|woff2?|[ot]tf|eot|zip|t?gz|bz2|xz|zst|tar|7z|rar|exe|msi|dmg|deb|rpm|apk|iso|jar|whl|wasm)$/i;
const DATA_FILE = /\/[^/:]*\.(json|jsonl|ndjson|geojson|webmanifest|xml|rss|atom|(js|css)\.map)$/i;
const SOURCE_EXTENSION = /\.(md|mdx|markdown|rst|adoc|txt)$/i;

/** A crawl only reads. */
export function unsafeLinkRefusal(act: Act | undefined, hasCredentials: boolean): Problem | undefined {
  if (!act || (act.needsSignIn && !hasCredentials)) return undefined;
  const risk = act.needsSignIn
    ? 'with credentials, this link may sign out or change data'
    : 'this link may change data';
  const detail = `${risk}: ${act.why}; an --include that names it takes it in`;
  return { kind: 'skipped', reason: 'unsafe-link', detail };
}

export function mediaRefusal({ pathname }: URL): Problem | undefined {
  const extension = NEVER_A_PAGE.exec(pathname.replaceAll(/%3A/gi, ':'))?.[1];
  if (!extension) return undefined;
  const detail = `.${extension} files are not converted; HTML, PDF, DOCX, XLSX, PPTX, CSV, Markdown and text are`;
  return { kind: 'skipped', reason: 'unsupported-type', detail };
}

/** Files that repeat a page or feed its scripts. */
export function companionRefusal({ origin, pathname }: URL, foundOn: string | undefined): Problem | undefined {
  if (DATA_FILE.test(pathname)) {
    return { kind: 'skipped', reason: 'data-file', detail: 'a data file; --include takes it in' };
  }
  const isSourceOfPage =
    SOURCE_EXTENSION.test(pathname) && foundOn !== undefined && stemOf(origin + pathname) === stemOf(foundOn);
  if (!isSourceOfPage && !pathname.includes('/_sources/')) return undefined;
  return { kind: 'skipped', reason: 'source-copy', detail: "a page's own source; --include takes it in" };
}

function stemOf(url: string): string {
  return url.replace(/(\/index)?(\.(html?|md|mdx|markdown|rst|adoc|txt))*\/?$/i, '');
}
