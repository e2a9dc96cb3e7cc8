import { setTimeout as sleep } from 'node:timers/promises';
import { load } from 'cheerio';
import { onTestFinished } from 'vitest';
import {
  Renderer,
  type RenderRequest,
  type RenderResult,
  type RenderSettings,
} from '../../../src/visit/render/index.js';
import { serveSite, type Route } from '../../support/site.js';

export function startRenderer(settings: Partial<RenderSettings> = {}) {
  const renderer = new Renderer({ userAgent: 'sitemill/test', concurrency: 2, headersFor: () => ({}), ...settings });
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

/** Serves `routes`, renders `path`, and fails unless that gave a page. */
export async function render(
  routes: string | Record<string, Route>,
  {
    path = '/',
    settings = {},
    ...overrides
  }: { path?: string; settings?: Partial<RenderSettings> } & Partial<RenderRequest> = {},
) {
  const site = await serveSite(typeof routes === 'string' ? { '/': routes } : routes);
  const result = await startRenderer(settings).render(await requestFor(site.url(path), overrides));
  return { site, ...pageOf(result) };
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
