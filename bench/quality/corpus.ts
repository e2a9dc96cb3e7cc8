import type { AnyNode, Document } from 'domhandler';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { decode } from '../../src/convert/decode.js';
import { elementsMatching } from '../../src/convert/extract/selectors.js';
import { walk } from '../../src/convert/html/walk.js';
import type { Resource } from '../../src/model.js';

const SHARED = fileURLToPath(new URL('../../../shared', import.meta.url));
export const CACHE = fileURLToPath(new URL('../.cache', import.meta.url));
const SITES = process.env.SITES_DIR ?? join(CACHE, 'sites');

/** The selectors of a site's true content, and of the parts inside it that may be kept or dropped. */
export interface Container {
  readonly content: string;
  readonly navigation: readonly string[];
}

export const SETS = ['wcxb', 'articles', 'news', 'segments', 'forums', 'products'] as const;
export type SetName = (typeof SETS)[number];

/** What is known of a page. Each set has some of these. */
export interface Truth {
  readonly text?: string;
  readonly title?: string;
  readonly authors?: readonly string[];
  /** Passages that must appear, and that must not. */
  readonly with?: readonly string[];
  readonly without?: readonly string[];
  readonly posts?: readonly { readonly text: string }[];
  /** Any of these is right. */
  readonly price?: readonly string[];
  readonly container?: Container;
}

export interface Page {
  /** One of `SETS`, or a site's name. */
  readonly set: string;
  readonly id: string;
  readonly url: string;
  readonly type: string;
  /** Pages of one group are never on both sides of a cross-validation: a host, or a documentation generator. */
  readonly group: string;
  readonly truth: Truth;
  resource(): Resource;
}

export const htmlOf = (page: Page): string => decode(page.resource(), 'html').text;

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
const unzip = (path: string): Buffer => gunzipSync(readFileSync(path));
const UTF8_HTML = 'text/html; charset=utf-8';

export function labelledPages(set: SetName): Page[] {
  const lines = unzip(sharedPath('pages', set, 'truth.jsonl.gz'))
    .toString()
    .trim();
  // Only this set has its pages as they were sent. The others were saved as UTF-8, whatever they declare.
  const contentType = set === 'segments' ? 'text/html' : UTF8_HTML;
  return lines.split('\n').map((line) => {
    const { id, url, type = set, ...truth } = JSON.parse(line) as Truth & { id: string; url: string; type?: string };
    const host = URL.parse(url)?.hostname.replace(/^www\./, '');
    const resource = (): Resource => ({
      bytes: unzip(sharedPath('pages', set, 'html', `${id}.html.gz`)),
      url: host ? url : undefined,
      contentType,
    });
    const text = truth.text ?? truth.posts?.map((post) => post.text).join('\n');
    return { set, id, url, type, group: host ?? id, truth: { ...truth, text }, resource };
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
      truth: { container: site },
      resource: () => ({
        bytes: readFileSync(join(folder, id)),
        url: `http://${site.name}.test/${id}`,
        contentType: UTF8_HTML,
      }),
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
