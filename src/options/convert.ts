import * as z from 'zod';
import { option, webUrl } from './fields.js';
import { pageOptions, type PageOptions } from './schema.js';

/** A time with an offset is written in UTC. One without cannot be, and stays as it was given. */
export const isoTime = z
  .string()
  .transform((time) => time.trim().replace(' ', 'T'))
  .pipe(
    z.union(
      [
        z.iso.datetime({ offset: true }).transform((time) => new Date(time).toISOString()),
        z.iso.datetime({ local: true }),
        z.iso.date(),
      ],
      'must be an ISO 8601 time, such as 2027-01-31T09:30:00Z',
    ),
  );

export const convertOptions = z.strictObject({
  out: option(
    z.string().min(1).optional(),
    'DIR',
    'Write an export folder (default for a folder or several inputs: storage/<name>)',
  ),
  format: option(
    z.enum(['markdown', 'text', 'json', 'html']).default('markdown'),
    'FORMAT',
    'markdown, text, json or html',
  ),
  sourceUrl: option(
    webUrl.optional(),
    'URL',
    'Where the file, or the folder, was saved from; links resolve against it',
  ),
  retrievedAt: option(isoTime.optional(), 'TIME', 'When it was saved, in ISO 8601'),
  ...pageOptions.shape,
});

export type ConvertOptions = z.output<typeof convertOptions> & {
  /** The user gave no `timeout`, so a large file gets longer than its default. */
  readonly hasDefaultTimeout?: boolean;
};
/** A session may also be told where and when its saved pages were fetched. */
export type SessionOptions = PageOptions & Pick<ConvertOptions, 'sourceUrl' | 'retrievedAt' | 'hasDefaultTimeout'>;
export type OutputFormat = ConvertOptions['format'];
