import { createRequire } from 'node:module';

export const { version } = createRequire(import.meta.url)('sitemill/package.json') as { version: string };
