import { createRequire } from 'node:module';

// The package's types describe an ES module that it does not ship.
const robotsParser = createRequire(import.meta.url)('robots-parser') as typeof import('robots-parser').default;

const PRODUCT_TOKEN = 'sitemill';
const ORIGIN = 'http://robots.invalid';
const RULE = /^\s*(user-agent|allow|disallow)\s*:\s*([^#]*)/i;
/** Stands for `?` on both sides, as the parser loses an empty query. `canonical` escapes the real ones of both marks. */
const QUERY_MARK = "'";
const END_MARK = '$';

export interface RobotsRules {
  /** The line that forbids `url`, if one does. */
  forbiddenBy(url: string): string | undefined;
  readonly crawlDelayMs: number;
  readonly sitemaps: readonly string[];
}

/** Reads a robots.txt by RFC 9309. The parser compares bytes, so rules and URLs are first spelt alike. */
export function parseRobots(text: string): RobotsRules {
  const lines = text.split(/\r\n?|\n/);
  // Other lines are blanked here, because the parser would let them end a run of User-agent lines.
  const rules = robotsParser(`${ORIGIN}/robots.txt`, lines.map(canonicalRule).join('\n'));
  const extras = robotsParser(`${ORIGIN}/robots.txt`, text);
  const delaySeconds = extras.getCrawlDelay(PRODUCT_TOKEN) ?? 0;
  const hasRules = lines.some((line) => /^\s*disallow\s*:\s*[^#\s]/i.test(line));
  return {
    forbiddenBy(url) {
      if (!hasRules) return undefined;
      const { origin, href } = new URL(url);
      const path = href.slice(origin.length).replace(/#.*/, '');
      const asked = ORIGIN + canonical(path).replaceAll('*', '%2A') + END_MARK;
      if (path === '/robots.txt' || rules.isAllowed(asked, PRODUCT_TOKEN)) return undefined;
      const line = rules.getMatchingLineNumber(asked, PRODUCT_TOKEN);
      return `line ${line}, "${lines[line - 1]!.trim()}"`;
    },
    crawlDelayMs: Number.isFinite(delaySeconds) ? Math.max(0, delaySeconds * 1000) : 0,
    sitemaps: extras.getSitemaps(),
  };
}

function canonicalRule(line: string): string {
  const [, field, given] = RULE.exec(line) ?? [];
  if (!field) return '';
  const value = given!.trim();
  if (field.toLowerCase() === 'user-agent') return `user-agent: ${/^(\*|[a-z_-]+)/i.exec(value)?.[0] ?? 'unnamed'}`;
  const pattern = value.endsWith('$') ? canonical(value.slice(0, -1)) + END_MARK : canonical(value);
  // The parser lets the longest pattern win, and our spelling makes an octet up to three long. Stars even that out.
  return `${field}: ${pattern.padEnd(3 * octetsIn(value), '*')}`;
}

/** A rule's length as RFC 9309 compares it: unreserved characters plain, and all beyond ASCII percent-encoded. */
function octetsIn(rule: string): number {
  return rule.replace(/%[\da-f]{2}|\P{ASCII}/giu, canonical).length;
}

/** Unreserved characters plain, delimiters as they were, and all else percent-encoded. */
function canonical(path: string): string {
  const escape = (character: string): string =>
    Buffer.from(character).toString('hex').replace(/../g, '%$&').toUpperCase();
  return path.replace(/%[\da-f]{2}|[^\w.~/:@!&()*+,;=-]/giu, (found) => {
    if (found === '?') return QUERY_MARK;
    if (found.length !== 3) return escape(found);
    const character = String.fromCharCode(parseInt(found.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : found.toUpperCase();
  });
}
