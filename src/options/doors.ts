import * as z from 'zod';
import { option } from './fields.js';
import { pageOptions } from './schema.js';

const MIN_TOKEN_LENGTH = 16;

// Callers choose the URLs, so no origin can be trusted with --header; and there is no folder for --assets.
const readingOptions = pageOptions.omit({ header: true, assets: true });

export const serveOptions = z.strictObject({
  port: option(z.int().min(0).max(65_535).default(8787), 'N', 'The port; 0 takes a free one'),
  host: option(
    z.string().min(1).default('127.0.0.1'),
    'ADDRESS',
    'The address to bind; any but loopback needs a token',
  ),
  token: option(
    z
      .string()
      .regex(
        new RegExp(`^[!-~]{${MIN_TOKEN_LENGTH},}$`),
        `must be ${MIN_TOKEN_LENGTH} or more ASCII characters without spaces`,
      )
      .optional(),
    'TEXT',
    'Require "Authorization: Bearer TEXT"; else SITEMILL_TOKEN, which other users cannot see',
  ),
  queue: option(z.int().min(0).default(64), 'N', 'Requests that may wait for their turn; more get a 503'),
  ...readingOptions.shape,
});

export const mcpOptions = z.strictObject({
  storage: option(z.string().min(1).default('storage'), 'DIR', 'The folder of the exports that agents make and read'),
  maxPages: option(z.int().min(1).default(1000), 'N', 'The most pages that an agent may ask of one crawl'),
  ...readingOptions.shape,
});

export type ReadingOptions = z.output<typeof readingOptions>;
export type ServeOptions = z.output<typeof serveOptions>;
export type McpOptions = z.output<typeof mcpOptions>;
