import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { Catalogue } from './catalogue.js';
import type { PageChoice } from './choice.js';
import { FrontPage } from './front-page.js';
import { markdownText } from './markdown-text.js';
import { portablePage, type TextOptions } from './page-text.js';
import { nameOf, type PageRow } from './pages.js';
import { inSiteOrder } from './site-order.js';

/** The last line. It tells a file that we wrote, and that nobody has edited since, from any other. */
const sealOf = (digest: string): string => `\n<!-- sitemill llms-full sha256:${digest} -->\n`;
const SEAL_LENGTH = sealOf('0'.repeat(64)).length;

export async function* llmsFull(
  root: string,
  choice: PageChoice,
  options: TextOptions,
  counts: { pages: number },
): AsyncGenerator<string> {
  const catalogue = await Catalogue.of(root);
  const digest = createHash('sha256');
  const noted = (text: string): string => (digest.update(text), text);
  try {
    const front = new FrontPage();
    for (const page of catalogue.pages()) {
      const chosen = page.duplicate_of ? undefined : choice.pageFor(page);
      if (chosen) front.consider(chosen);
    }
    yield noted(front.opening);
    // A table of contents that is left out still gives the order.
    for await (const original of inSiteOrder(root, catalogue)) {
      const page = choice.pageFor(original);
      if (!page) continue;
      counts.pages++;
      yield noted(entryFor(page, portablePage(root, page, options).markdown.trimEnd()));
    }
    yield sealOf(digest.digest('hex'));
  } finally {
    catalogue.close();
  }
}

export async function isOurLlmsFull(path: string, size: number): Promise<boolean> {
  const start = size - SEAL_LENGTH;
  if (start <= 0) return false;
  const digest = createHash('sha256');
  for await (const bytes of createReadStream(path, { end: start - 1 })) digest.update(bytes as Buffer);
  const seal = await createReadStream(path, { start, encoding: 'latin1' }).toArray();
  return seal.join('') === sealOf(digest.digest('hex'));
}

/** Each page opens with one H1, its own if it has one, and then its source. */
function entryFor(page: PageRow, markdown: string): string {
  const [own] = /^# .*/.exec(markdown) ?? [];
  const heading = own ?? `# ${markdownText(page.title || nameOf(page))}`;
  const source = page.url ? (URL.parse(page.url)?.href ?? '') : markdownText(nameOf(page));
  const rest = markdown.slice(own?.length).replace(/^\n+/, '');
  return `\n---\n\n${heading}\n\nSource: ${source}\n${rest && `\n${rest}\n`}`;
}
