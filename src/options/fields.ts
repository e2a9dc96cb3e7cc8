import * as z from 'zod';
import { matchesOf } from '../convert/html/cheerio.js';
import { parseTypedUrl } from './parse.js';

/** What the flags, the help and the option reference need to know beyond an option's type. */
export interface OptionNotes {
  readonly description: string;
  /** The value's name in the help; a switch has none. `N` and `SECONDS` are numbers. */
  readonly placeholder?: string;
  readonly repeatable?: boolean;
  /** Too structured for a flag. */
  readonly fileOnly?: boolean;
}

export const optionNotes = z.registry<OptionNotes>();

export function option<T extends z.ZodType>(
  schema: T,
  placeholder: string | undefined,
  description: string,
  traits: Pick<OptionNotes, 'repeatable' | 'fileOnly'> = {},
): T {
  optionNotes.add(schema as z.ZodType, { description, placeholder, ...traits });
  return schema;
}

export function flag(description: string): z.ZodDefault<z.ZodBoolean> {
  return option(z.boolean().default(false), undefined, description);
}

type OneOrMany = string | readonly string[];

export function oneOrMany(item: z.ZodType<string, string>): z.ZodType<string[], OneOrMany> {
  const asList = (value: OneOrMany): readonly string[] => (typeof value === 'string' ? [value] : value);
  return z.preprocess(asList, z.array(item, 'must be text or a list of texts'));
}

export const webUrl = z.url({ protocol: /^https?$/, error: 'must be an http or https URL' });

/** As on the command line, the scheme may be left out. */
export const typedUrl = z.string('needs a URL').transform((typed, context) => {
  try {
    return parseTypedUrl(typed).href;
  } catch {
    context.addIssue('must be an http or https URL');
    return z.NEVER;
  }
});

export const redisUrl = z.url({ protocol: /^rediss?$/, error: 'must be a URL such as redis://127.0.0.1:6379' });

export const proxyUrl = z
  .string()
  .transform((proxy) => (proxy.includes('://') ? proxy : `http://${proxy}`))
  .pipe(webUrl);

export const cssSelector = z
  .string('needs a CSS selector; in YAML, put one that starts with # in quotes')
  .refine(compiles, { error: ({ input }) => `"${String(input)}" is not a CSS selector` });

function compiles(selector: string): boolean {
  try {
    matchesOf('<p></p>', selector);
    return selector.trim() !== '';
  } catch {
    return false;
  }
}

// The message never quotes the line, which may hold a secret.
const headerLine = z.string().regex(/^\s*[\w!#$%&'*+.^`|~-]+\s*:[\t -~\xa0-\xff]*$/, 'must look like "Name: value"');

type Headers = OneOrMany | Readonly<Record<string, string>>;

export const headerLines = z
  .preprocess(
    (value: Headers) =>
      value && typeof value === 'object' && !Array.isArray(value)
        ? Object.entries(value).map(([name, text]) => `${name}: ${text}`)
        : value,
    oneOrMany(headerLine),
  )
  .default([]);
