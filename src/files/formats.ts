import { escapeHtml } from '../convert/documents/markup.js';
import { pageFileText } from '../store/page-file.js';
import type { OutputFormat } from '../options/convert.js';
import type { ConvertedPage } from './page.js';

export const EXTENSIONS: Record<OutputFormat, string> = { markdown: '.md', text: '.txt', json: '.json', html: '.html' };

/** The text of a page in one of the formats. All are made from the Markdown, so they hold the same content. */
export async function formatPage(page: ConvertedPage, format: OutputFormat): Promise<string> {
  const { url, metadata, markdown, retrieved_at: retrievedAt, content_digest: contentDigest } = page;
  switch (format) {
    case 'markdown':
      return pageFileText({ url, metadata, retrievedAt, contentDigest }, markdown);
    case 'json':
      return `${JSON.stringify({ source_url: url, ...page }, undefined, 2)}\n`;
    case 'text':
      return `${(await import('../convert/quality/plain-text.js')).plainTextOf(markdown)}\n`;
    case 'html':
      return htmlOf(page);
  }
}

async function htmlOf({ metadata: { title = '', language }, markdown }: ConvertedPage): Promise<string> {
  const [{ default: MarkdownIt }, { default: footnotes }] = await Promise.all([
    import('markdown-it'),
    import('markdown-it-footnote'),
  ]);
  return [
    '<!doctype html>',
    language ? `<html lang="${escapeHtml(language)}">` : '<html>',
    `<head><meta charset="utf-8"><title>${escapeHtml(title)}</title></head>`,
    // The only HTML in our Markdown is the writer's own.
    `<body>\n${new MarkdownIt({ html: true }).use(footnotes).render(markdown)}</body>`,
    '</html>\n',
  ].join('\n');
}
