import { createHash } from 'node:crypto';
import { serveSite, type Route } from './site.js';

/** A site whose HTML pages carry an ETag and answer 304. Edit `pages` between crawls. */
export async function serveEditableSite(pages: Record<string, Route>) {
  const site = await serveSite({
    '*': ({ url, headers }) => {
      const page = pages[url!];
      if (typeof page !== 'string') return page ?? { status: 404 };
      const etag = `"${createHash('sha1').update(page).digest('hex')}"`;
      return headers['if-none-match'] === etag ? { status: 304 } : { headers: { etag }, body: page };
    },
  });
  return { ...site, pages };
}
