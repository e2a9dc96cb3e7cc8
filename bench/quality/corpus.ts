import type { AnyNode, Document } from 'domhandler';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { elementsMatching } from '../../src/convert/extract/selectors.js';
import { walk } from '../../src/convert/html/walk.js';

const SHARED = fileURLToPath(new URL('../../../shared', import.meta.url));
export const CACHE = fileURLToPath(new URL('../.cache', import.meta.url));
const SITES = process.env.SITES_DIR ?? join(CACHE, 'sites');

/** The selectors of a site's true content, and of the parts inside it that may be kept or dropped. */
export interface Container {
  readonly content: string;
  readonly navigation: readonly string[];
}

export interface Page {
  /** `wcxb`, `articles` or a site's name. */
  readonly set: string;
  readonly id: string;
  readonly url: string;
  readonly type: string;
  /** Pages of one group are never on both sides of a cross-validation: a host, or a documentation generator. */
  readonly group: string;
  readonly truth: string | Container;
  html(): string;
}

export interface Site extends Container {
  readonly name: string;
  readonly generator: string;
}

function needed(path: string, advice: string): string {
  if (!existsSync(path)) throw new Error(`${path} is missing. ${advice}`);
  return path;
}

const sharedPath = (...parts: string[]): string =>
  needed(join(SHARED, ...parts), 'See docs/quality-benchmark.md for the data.');
const unzip = (path: string): string => gunzipSync(readFileSync(path)).toString();

export function labelledPages(set: 'wcxb' | 'articles'): Page[] {
  const lines = unzip(sharedPath('pages', set, 'truth.jsonl.gz')).trim();
  return lines.split('\n').map((line) => {
    const { id, url, type, text } = JSON.parse(line) as Record<'id' | 'url' | 'type' | 'text', string>;
    const group = URL.parse(url)?.hostname.replace(/^www\./, '') ?? id;
    const html = (): string => unzip(sharedPath('pages', set, 'html', `${id}.html.gz`));
    return { set, id, url, type, group, truth: text, html };
  });
}

export function pagesIn(folder: string, site: Site): Page[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name.endsWith('.html'))
    .map((entry) => join(entry.parentPath, entry.name).slice(folder.length + 1))
    .sort()
    .map((id) => ({
      set: site.name,
      id,
      url: `http://${site.name}.test/${id}`,
      type: 'documentation',
      group: site.generator.split(' ')[0]!,
      truth: site,
      html: () => readFileSync(join(folder, id), 'utf8'),
    }));
}

/** The sites that send real HTML. */
export function sites(): Site[] {
  const all = JSON.parse(readFileSync(sharedPath('sites', 'sites.json'), 'utf8')) as (Site & { rendering: string })[];
  return all.filter(({ rendering }) => rendering !== 'client');
}

export const sitePages = (site: Site): Page[] =>
  pagesIn(needed(join(SITES, site.name), 'Build it with ../shared/sites/build-sites, or set SITES_DIR.'), site);

/** At most `count` items, evenly spread. */
export function sample<T>(items: readonly T[], count: number): T[] {
  if (items.length <= count) return [...items];
  return Array.from({ length: count }, (_, at) => items[Math.floor((at * items.length) / count)]!);
}

/** What the selectors match, with all descendants. */
export function nodesUnder(document: Document, selectors: readonly string[]): Set<AnyNode> {
  const nodes = new Set<AnyNode>();
  for (const element of selectors.flatMap((selector) => elementsMatching(document, selector))) {
    if (nodes.has(element)) continue;
    nodes.add(element);
    walk(element, (node) => void nodes.add(node));
  }
  return nodes;
}
