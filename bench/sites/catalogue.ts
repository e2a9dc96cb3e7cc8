import { readFileSync } from 'node:fs';

export interface RealSite {
  readonly name: string;
  readonly port: number;
  readonly start: string;
  /** With `/` and `/index.html` as one. */
  readonly pages: number;
  readonly rendering: 'static' | 'hydrated' | 'client';
}

export const SITES = JSON.parse(
  readFileSync(new URL('../../../shared/sites/sites.json', import.meta.url), 'utf8'),
) as RealSite[];

export function siteNamed(name: string): RealSite {
  const site = SITES.find((candidate) => candidate.name === name);
  if (!site) throw new Error(`No site is called ${name}. Choose from: ${SITES.map((known) => known.name).join(', ')}`);
  return site;
}

export function siteUrl(name: string): string {
  const { port, start } = siteNamed(name);
  return `http://127.0.0.1:${port}${start}`;
}
