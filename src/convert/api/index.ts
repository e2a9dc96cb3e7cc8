import type { Warning } from '../../model.js';
import { embedApi, REDOC_STATE, redocDocumentIn, replaceApis } from './embedded.js';

/** The page with each OpenAPI document that the browser left in it written out as HTML. */
export async function withApiReferences(page: string): Promise<{ html: string; warnings: Warning[] }> {
  const warnings: Warning[] = [];
  const html = await replaceApis(withRedocEmbedded(page), async (json) =>
    (await import('./reference.js')).referenceHtml(json, warnings),
  );
  return { html, warnings };
}

/** A built Redoc page has its whole document after the viewer, so a saved file needs no browser. */
function withRedocEmbedded(page: string): string {
  const text = redocDocumentIn(page);
  if (!text) return page;
  const start = page.indexOf('<div id="redoc">');
  const end = page.lastIndexOf('<script', page.indexOf(REDOC_STATE));
  return start < 0 || end < start ? page : page.slice(0, start) + embedApi([{ url: '', text }]) + page.slice(end);
}
