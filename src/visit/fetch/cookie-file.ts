import { domainToASCII } from 'node:url';
import type { BrowserContext } from 'playwright';
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { SitemillError } from '../../errors.js';
import { parseJson } from '../../json.js';
import { readTextFile } from '../../options/read-text-file.js';

export type SavedSession = Awaited<ReturnType<BrowserContext['storageState']>>;
/** A cookie as Playwright writes it. A leading dot on `domain` takes in subdomains; -1 expires with the session. */
export type SavedCookie = SavedSession['cookies'][number];

const SAME_SITE: Record<string, SavedCookie['sameSite']> = { strict: 'Strict', none: 'None', no_restriction: 'None' };
/** The end of the year 9999, and the latest expiry that Playwright takes. */
export const LATEST_EXPIRY = 253_402_300_799;
const SECONDS_FROM_1601_TO_1970 = 11_644_473_600;

/** Files give seconds, milliseconds or microseconds since 1970, or Chromium's microseconds since 1601. */
function inSeconds(time: number): number {
  if (time >= SECONDS_FROM_1601_TO_1970 * 1e6) return time / 1e6 - SECONDS_FROM_1601_TO_1970;
  return time / (time >= 1e15 ? 1e6 : time >= 1e12 ? 1e3 : 1);
}

const expiry = z
  .union([z.coerce.number().transform(inSeconds), z.coerce.date().transform((date) => Number(date) / 1000)])
  .transform((seconds) => Math.min(seconds, LATEST_EXPIRY))
  .nullish();

// No header can carry a control character.
const headerText = z
  .string()
  .trim()
  .regex(/^\P{Cc}*$/u);

const cookie = z
  .object({
    name: headerText,
    value: z.union([headerText, z.number().transform(String)]),
    domain: z.string().trim().min(1),
    path: z.string().nullish(),
    expires: expiry,
    expirationDate: expiry,
    hostOnly: z.boolean().nullish(),
    httpOnly: z.boolean().nullish(),
    secure: z.boolean().nullish(),
    sameSite: z.string().nullish(),
  })
  .transform((saved): SavedCookie => {
    const written = saved.domain.replace(/^\./, '');
    const host = domainToASCII(written) || written.toLowerCase();
    const hostOnly = saved.hostOnly ?? !saved.domain.startsWith('.');
    const expires = saved.expires ?? saved.expirationDate ?? 0;
    return {
      name: saved.name,
      value: saved.value,
      domain: hostOnly ? host : `.${host}`,
      path: saved.path || '/',
      expires: expires > 0 ? expires : -1,
      httpOnly: saved.httpOnly ?? false,
      secure: saved.secure ?? false,
      sameSite: SAME_SITE[saved.sameSite?.toLowerCase() ?? ''] ?? 'Lax',
    };
  });

const storedItem = z.object({ name: z.string(), value: z.string() });
const session = z.object({
  cookies: z.array(cookie),
  origins: z.array(z.object({ origin: z.string(), localStorage: z.array(storedItem).default([]) })).default([]),
});

// A terminal or an editor may have turned the tabs into spaces, and trimmed the one before an empty value.
const NETSCAPE_LINE =
  /^(#HttpOnly_)?(\S+)\s+(TRUE|FALSE)\s+(\S+)\s+(TRUE|FALSE)(?:\t(?=\t)|\s+(-?\d+(?:\.\d+)?))\s+([^\t]+(?=\t)|\S+)\s*(.*)$/i;

/** Reads Playwright's storage state, a browser extension's JSON or a cookies.txt. Errors never quote the file. */
export async function readCookieFile(path: string): Promise<SavedSession> {
  const refuse = (cause: string): never => {
    const forms = "the state saved by `sitemill login`, a browser extension's JSON or a Netscape cookies.txt";
    throw new SitemillError('usage', `Cannot use the cookie file ${path}: ${cause}. It must be ${forms}.`);
  };
  const text = (await readTextFile(path, 'cookie file')).trimEnd();
  const content = /^\s*[[{]/.test(text)
    ? (parseJson(text) ?? refuse('its JSON is malformed'))
    : parseLines(text, refuse);
  const parsed = session.safeParse(Array.isArray(content) ? { cookies: content } : content);
  if (!parsed.success) return refuse(`${toDotPath(parsed.error.issues[0]!.path)} is missing or wrong`);
  if (parsed.data.cookies.length + parsed.data.origins.length === 0) refuse('it holds no cookies');
  return parsed.data;
}

function parseLines(text: string, refuse: (cause: string) => never): unknown[] {
  return text.split('\n').flatMap((raw, index) => {
    const line = raw.trim();
    if (/^($|#(?!HttpOnly_))/.test(line)) return [];
    const [, httpOnly, domain, subdomains, path, secure, expires, name, value] =
      NETSCAPE_LINE.exec(line) ?? refuse(`line ${index + 1} does not have the seven fields of a cookie`);
    const isTrue = (field?: string): boolean => field?.toUpperCase() === 'TRUE';
    const flags = { httpOnly: Boolean(httpOnly), hostOnly: !isTrue(subdomains), secure: isTrue(secure) };
    return { name, value, domain, path, expires, ...flags };
  });
}
