import type * as z from 'zod';
import { SitemillError } from '../errors.js';
import { absoluteUrl } from '../url.js';

export function flagOf(key: string): string {
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** Checks options and fills in their defaults. `nameOf` spells a key as the user wrote it. */
export function parseOptions<T extends z.ZodObject>(
  schema: T,
  input: unknown,
  nameOf = (key: string): string => `option "${key}"`,
): z.output<T> {
  const parsed = schema.safeParse(input ?? {});
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map((issue) => {
    const [key, ...within] = issue.path.map(String);
    if (key === undefined && issue.code === 'unrecognized_keys') {
      return issue.keys.map((unknown) => `Unknown ${nameOf(unknown)}.${hint(unknown, schema)}`).join('\n');
    }
    const steps = within.map((step) => (/^\d+$/.test(step) ? `entry ${Number(step) + 1}` : step));
    const location = within.length > 0 ? ` at ${steps.join(', ')}` : '';
    const isGeneral = issue.code === 'unrecognized_keys' && issue.keys.find((unknown) => unknown in schema.shape);
    const message = isGeneral ? `"${isGeneral}" cannot stand here. Move it up` : issue.message;
    const isList =
      /^\d*$/.test(within.join('')) && issue.code !== 'unrecognized_keys' && issue.code !== 'invalid_union';
    return `${key === undefined ? 'Wrong options' : `Wrong ${nameOf(key)}`}${isList ? '' : location}: ${message}.`;
  });
  throw new SitemillError('usage', problems.join('\n'));
}

function hint(unknown: string, schema: z.ZodObject): string {
  const bare = (key: string): string => key.replace(/[^a-z]|s$/gi, '').toLowerCase();
  const meant = Object.keys(schema.shape).find((key) => bare(key) === bare(unknown));
  return meant ? ` Did you mean "${meant}"?` : ' The option reference (docs/options.md) lists the keys.';
}

/** A URL as a person types it. With no scheme it is https, or http for this machine and bare IP addresses. */
export function parseTypedUrl(typed: string): URL {
  const text = typed.trim();
  const isLocal = /^(localhost|\d+\.\d+\.\d+\.\d+|\[[\da-f:]+\])([:/]|$)/i.test(text);
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i.test(text);
  const href = !/^[./\\]/.test(text) && absoluteUrl(hasScheme ? text : `${isLocal ? 'http' : 'https'}://${text}`);
  // The parser's own `href` would spell `|` and `^` differently on each version of Node.
  if (href && /^https?:/.test(href)) return Object.defineProperty(new URL(href), 'href', { value: href });
  const shown = text.replace(/[^/@]*@/, '');
  throw new SitemillError('usage', `"${shown}" is not an http or https URL. For files, use \`sitemill convert\`.`);
}
