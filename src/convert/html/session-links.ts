import { withoutSessionIds } from '../../session-ids.js';
import type { ParsedPage } from './parse.js';

/** Takes session ids out of a page's links and images in place. The names that a site was found to use hold for that site only. */
export function dropSessionIds(page: ParsedPage, ignored: readonly string[] = []): void {
  const origin = ignored.length > 0 ? URL.parse(page.url ?? '')?.origin : undefined;
  for (const { attribs } of page.all('a', 'area', 'link', 'img', 'iframe', 'frame')) {
    const name = attribs.href === undefined ? 'src' : 'href';
    const reference = attribs[name];
    if (!reference || reference.startsWith('#') || reference.startsWith('data:')) continue;
    const url = ignored.length > 0 ? URL.parse(reference, page.baseUrl) : null;
    const written = url && url.origin === origin ? url.href : reference;
    const cleaned = withoutSessionIds(written, url?.origin === origin ? ignored : []);
    if (cleaned !== written) attribs[name] = cleaned;
  }
}
