// Names the pages that are likely to behave alike in the browser.
import { hash } from 'node:crypto';

/** A template's name is a digest of its URL shape, then one of its scripts, each this long. */
const HALF = 12;
/** So much of the first half stands for the section, and the rest for the depth. */
const SECTION = 8;

export interface TemplateParts {
  readonly section: string;
  /** The section, and the depth in it. */
  readonly urlShape: string;
  readonly scripts: string;
}

/**
 * A page's section, depth and query keys, and the scripts that it carries.
 * @param folders those below which the shape of a URL begins.
 */
export function templateOf(url: string, scripts: readonly string[], folders: readonly string[] = []): string {
  const { origin, pathname, searchParams } = new URL(url);
  const folder = folders.find((root) => url.startsWith(root)) ?? `${origin}/`;
  const segments = (origin + pathname).slice(folder.length).replace(/\/$/, '').split('/');
  const section = segments.length > 1 ? segments[0]!.replace(/\d+/g, '0') : '';
  const digest = (part: unknown, length: number): string => hash('sha1', JSON.stringify(part)).slice(0, length);
  const place = [folder, section, [...searchParams.keys()].sort()];
  return digest(place, SECTION) + digest(segments.length, HALF - SECTION) + digest(scripts, HALF);
}

export function partsOf(template: string): TemplateParts {
  return { section: template.slice(0, SECTION), urlShape: template.slice(0, HALF), scripts: template.slice(HALF) };
}
