import type { Warning } from '../../model.js';
import { replaceApis } from './embedded.js';

/** The page with each OpenAPI document that the browser left in it written out as HTML. */
export async function withApiReferences(page: string): Promise<{ html: string; warnings: Warning[] }> {
  const warnings: Warning[] = [];
  const html = await replaceApis(page, async (json) => (await import('./reference.js')).referenceHtml(json, warnings));
  return { html, warnings };
}
