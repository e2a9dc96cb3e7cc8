import * as z from 'zod';
import { option } from '../../options/fields.js';
import { crawlOptions } from '../../options/schema.js';

/** At the default pace, these take most of the time allowed. */
export const DEFAULT_SAMPLE = { urls: 130, seconds: 30 };

export const mapOptions = z.strictObject({
  sample: option(
    z.int().min(1).optional(),
    'N',
    `Visit up to N URLs, however long it takes (default: ${DEFAULT_SAMPLE.urls} a host, within ${DEFAULT_SAMPLE.seconds} seconds)`,
  ),
  ...crawlOptions.omit({
    assets: true,
    countTokens: true,
    resetRules: true,
    retryFailed: true,
    trustLastmod: true,
    prune: true,
    confirmChanges: true,
    confirmRemovals: true,
    failOn: true,
    webhook: true,
    schedule: true,
    timezone: true,
    redis: true,
  }).shape,
  out: option(
    z.string().min(1).optional(),
    'DIR',
    'The export folder for the suggested crawl; nothing is written there',
  ),
});

export type MapOptions = z.output<typeof mapOptions>;
