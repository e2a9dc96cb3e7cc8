import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';

export interface CmsSite {
  readonly name: string;
  /** The folder that it is built in, when that is not its name. */
  readonly folder?: string;
  readonly port: number;
  readonly start: string;
  readonly maxPages: number;
  readonly maxRequests?: number;
}

export const TOOLS = join(import.meta.dirname, '../../../shared/cms');
export const CMS_DIR = resolve(process.env.CMS_DIR ?? join(import.meta.dirname, '../.cache/cms'));
export const SITES = createRequire(import.meta.url)(join(TOOLS, 'catalogue.cjs')) as CmsSite[];

export function siteNamed(name: string): CmsSite {
  const site = SITES.find((candidate) => candidate.name === name);
  if (!site) throw new Error(`No site is called ${name}. Choose from: ${SITES.map((known) => known.name).join(', ')}`);
  return site;
}
