import { hash } from 'node:crypto';
import type { Freshness } from '../model.js';
import type { Fetched } from './fetch/follow.js';

const CHALLENGE_HEADERS = ['cf-mitigated', 'x-amzn-waf-action', 'x-vercel-mitigated'];
/** These directives take a value, so their colon does not follow a crawler's name. */
const VALUED_DIRECTIVE = /^(max-[\w-]+|unavailable_after)$/;
/** Caches and analytics append this much to a finished page. */
const TAIL_BYTES = 16 * 1024;

export function isChallenge({ headers }: Fetched): boolean {
  return CHALLENGE_HEADERS.some((name) => /^(challenge|captcha)$/i.test(headers[name] ?? ''));
}

/** A crawler's name in X-Robots-Tag governs the directives after it. */
export function isNoindex({ headers }: Pick<Fetched, 'headers'>): boolean {
  let isForUs = true;
  return (headers['x-robots-tag'] ?? '')
    .toLowerCase()
    .split(',')
    .some((part) => {
      const words = part.split(':').map((word) => word.trim());
      const valued = words.findIndex((word) => VALUED_DIRECTIVE.test(word));
      const name = (valued < 0 ? words.slice(0, -1) : words.slice(0, valued)).at(-1);
      if (name && /^[a-z*][\w.-]*$/.test(name)) isForUs = name === 'sitemill' || name === '*';
      return isForUs && valued < 0 && /^(noindex|none)$/.test(words.at(-1)!);
    });
}

/** No range is ever asked for, so a 206 is a part of the page unless it says that it is all of it. */
export function isPart({ status, headers }: Fetched): boolean {
  const [, last, size] = /^bytes 0-(\d+)\/(\d+)$/.exec(headers['content-range'] ?? '') ?? [];
  return status === 206 && Number(last) + 1 !== Number(size);
}

export function freshnessOf(response: Fetched): Freshness {
  const { headers, bytes } = response;
  const type = headers['content-type'] ?? '';
  return {
    etag: headers.etag,
    lastModified: headers['last-modified'],
    bytesDigest: hash('sha1', bytes, 'base64') + type + (isNoindex(response) ? ' noindex' : ''),
    lastTag: /html|^$/i.test(type) ? lastTagOf(bytes) : undefined,
  };
}

function lastTagOf(html: Buffer): string {
  const tail = html.toString('latin1', Math.max(0, html.length - TAIL_BYTES));
  if (/<\/html\s*>/i.test(tail)) return 'html';
  let rest = tail.trimEnd();
  while (rest.endsWith('-->')) rest = rest.slice(0, Math.max(0, rest.lastIndexOf('<!--'))).trimEnd();
  return /^<\/([a-z][\w-]*)\s*>$/i.exec(rest.slice(rest.lastIndexOf('<')))?.[1]!.toLowerCase() ?? '';
}
