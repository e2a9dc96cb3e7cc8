import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { load } from 'cheerio';
import { afterAll, onTestFinished } from 'vitest';
import {
  Renderer,
  type RenderRequest,
  type RenderResult,
  type RenderSettings,
} from '../../../src/visit/render/index.js';
import { crawlSite } from '../../support/exports.js';
import { serveSite, type Route } from '../../support/site.js';

const SETTINGS = { userAgent: 'sitemill/test', concurrency: 2, headersFor: () => ({}) };

export function startRenderer(settings: Partial<RenderSettings> = {}) {
  const renderer = new Renderer({ ...SETTINGS, ...settings });
  onTestFinished(() => renderer.close());
  return renderer;
}

/** Fetches `url`, as the crawl does before it renders. */
export async function requestFor(url: string, overrides: Partial<RenderRequest> = {}): Promise<RenderRequest> {
  const response = await fetch(url);
  return {
    url,
    bytes: new Uint8Array(await response.arrayBuffer()),
    headers: Object.fromEntries(response.headers),
    cookies: [],
    timeoutMs: 40_000,
    admitFrame: async () => true,
    ...overrides,
  };
}

/** One browser for a file's tests. What these helpers open lasts until the file ends, so the tests can run side by side. */
export function fileBrowser() {
  const cleanUps: (() => unknown)[] = [];
  const renderer = new Renderer({ ...SETTINGS, concurrency: 5 });
  afterAll(async () => {
    await renderer.close();
    for (const cleanUp of cleanUps) cleanUp();
  });
  const serve = (routes: Record<string, Route>, host?: string) =>
    serveSite(routes, host, (cleanUp) => cleanUps.push(cleanUp));
  const folder = () => {
    const path = mkdtempSync(join(tmpdir(), 'sitemill-test-'));
    cleanUps.push(() => rmSync(path, { recursive: true, force: true }));
    return path;
  };
  return {
    serve,
    folder,
    /** Serves `routes`, renders `path`, and fails unless that gave a page. */
    async render(
      routes: string | Record<string, Route>,
      { path = '/', ...overrides }: { path?: string } & Partial<RenderRequest> = {},
    ) {
      const site = await serve(typeof routes === 'string' ? { '/': routes } : routes);
      return { site, ...pageOf(await renderer.render(await requestFor(site.url(path), overrides))) };
    },
    /** Serves `routes` and crawls them, with a browser of the crawl's own. */
    async crawl(routes: Record<string, Route>, options: Record<string, unknown> = {}) {
      const site = await serve(routes);
      return { site, ...(await crawlSite(site.url(), { out: folder(), ...options })) };
    },
  };
}

export function pageOf(result: RenderResult) {
  if (result.kind !== 'rendered') throw new Error(`Not rendered: ${JSON.stringify(result)}`);
  const $ = load(result.html);
  const text = load(result.html.replace(/></g, '> <'))('body').text().replace(/\s+/g, ' ').trim();
  const texts = (selector: string) =>
    $(selector)
      .toArray()
      .map((element) => $(element).text());
  return {
    ...result,
    $,
    text,
    texts,
    losses: result.warnings.filter(({ partial }) => partial).map(({ message }) => message),
  };
}

/** A page whose script has `main`, `wait(ms)` and `add(html, parent)` at hand. */
export function scripted(body: string, script: string) {
  return `<!doctype html><title>Test</title>${body}<script type="module">
    const main = document.querySelector('main');
    const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    const add = (html, parent = main) => parent.insertAdjacentHTML('beforeend', html);
    ${script}</script>`;
}

export function after(ms: number, route: Route): Route {
  return () => sleep(ms, route);
}

export function numbered(name: string, count: number) {
  return Array.from({ length: count }, (_, index) => `${name} ${index + 1}`);
}
