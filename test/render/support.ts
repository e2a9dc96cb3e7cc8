import { onTestFinished } from 'vitest';
import { Renderer, type RenderRequest, type RenderSettings } from '../../src/render/index.js';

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
