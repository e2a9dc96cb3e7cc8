import type { Access } from '../fetch/access.js';

export const REMOVED = 'REMOVED';
/** Shorter values, such as `true` or `en`, are settings, and stand in harmless text everywhere. */
const SHORTEST_SECRET = 6;
const SECRET_PARAMETER =
  /([?&#;](?:[\w.-]*(?:token|key|secret|password|signature|session|auth|credential)[\w.-]*|sig|sid|code|jwt)=)[^&#\s"']+/gi;
const USER_INFO = /(:\/\/)[^/\s@]+@/g;

export type Redact = (text: string) => string;

/** Removes the user's credentials, `more` of them, and URL parameters that are named like one. */
export function redactorFor({ headers, cookies, origins }: Access, more: readonly string[]): Redact {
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
  const longestFirst = [...new Set(secrets)].sort((a, b) => b.length - a.length);
  return (text) =>
    longestFirst
      .reduce((clean, secret) => clean.replaceAll(secret, REMOVED), text)
      .replace(SECRET_PARAMETER, `$1${REMOVED}`)
      .replace(USER_INFO, '$1');
}

/** Apps keep their tokens inside JSON. */
function tokensIn(stored: string): string[] {
  return stored.match(/[\w.~+/-]{20,}/g) ?? [];
}
