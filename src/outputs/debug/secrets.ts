import type { Access } from '../../visit/fetch/access.js';
import { escapeHtml } from '../../convert/documents/markup.js';

export const REMOVED = 'REMOVED';
/** Shorter values, such as `true` or `en`, are settings, and stand in harmless text everywhere. */
const SHORTEST_SECRET = 6;
const SECRET_PARAMETER =
  /([?&#;](?:[\w.-]*(?:token|key|secret|password|signature|session|auth|credential)[\w.-]*|sig|sid|code|jwt)=)[^&#\s"']+/gi;
/** A user name or a setting, such as `english`. */
const PLAIN_WORD = /^(\p{L}{1,11}|.{1,7})$/u;
const USER_INFO = /(:\/\/)[^/\s@]+@/g;

export type Redact = (text: string) => string;

/** The user's credentials and `more` of them, the longest first. */
export function secretsOf({ headers, cookies, origins }: Access, more: readonly string[]): string[] {
  const headerValues = Object.values(headers).flatMap((given) =>
    Object.entries(given).flatMap(([name, value]) =>
      name.startsWith('accept') ? [] : [value, ...value.split(/[\s;=]+/).slice(1)],
    ),
  );
  const stored = origins
    .flatMap(({ localStorage }) => localStorage)
    .flatMap(({ value }) => [value, ...tokensIn(value)]);
  const secrets = [...headerValues, ...cookies.map(({ value }) => value), ...stored, ...more]
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => [secret, new URLSearchParams({ secret }).toString().slice('secret='.length)]);
  return [...new Set(secrets)].sort((a, b) => b.length - a.length);
}

/** Removes the secrets, and URL parameters that are named like one. */
export function redactorFor(secrets: readonly string[]): Redact {
  return (text) => without(secrets, text).replace(SECRET_PARAMETER, `$1${REMOVED}`).replace(USER_INFO, '$1');
}

/** For the page's own copies, which must stay true to it: removes only the secrets that could be no word of its text. */
export function pageRedactorFor(secrets: readonly string[]): Redact {
  const tokens = secrets.filter((secret) => !PLAIN_WORD.test(secret));
  const spellings = tokens.flatMap((token) => [
    token,
    escapeHtml(token),
    // Templates write a quotation mark by its number too.
    token.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`),
    token.replaceAll('_', '\\_'),
  ]);
  return (text) => without(spellings, text);
}

function without(secrets: readonly string[], text: string): string {
  return secrets.reduce((clean, secret) => clean.replaceAll(secret, REMOVED), text);
}

/** Apps keep their tokens inside JSON. */
function tokensIn(stored: string): string[] {
  return stored.match(/[\w.~+/-]{20,}/g) ?? [];
}
