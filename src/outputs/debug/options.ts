import * as z from 'zod';
import { flag, option, webUrl } from '../../options/fields.js';
import { pageOptions } from '../../options/schema.js';

export const debugOptions = z.strictObject({
  out: option(
    z.string().min(1).default('storage/debug'),
    'DIR',
    'The folder to write; an earlier run there is replaced',
  ),
  export: option(
    z.string().min(1).optional(),
    'DIR',
    "Judge the page by this export's rules, and what it has learned of the site's template",
  ),
  headed: flag('Show the browser'),
  trace: flag('Write the Playwright trace even with credentials, which it will then hold'),
  sourceUrl: option(webUrl.optional(), 'URL', 'Where a saved file came from; its scripts and links resolve against it'),
  ...pageOptions.omit({ assets: true, countTokens: true, concurrency: true }).shape,
});

export type DebugOptions = z.output<typeof debugOptions>;
