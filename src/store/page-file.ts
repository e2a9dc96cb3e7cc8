import { hash } from 'node:crypto';
import type { Metadata } from '../model.js';

export function pageFileOf(url: string): string {
  return `pages/${hash('sha256', url)}.md`;
}

/** The text that follows the front matter, and that the content digest covers. */
export function bodyOf(markdown: string): string {
  return `${markdown}\n`;
}

export function digestOf(body: string): string {
  return `sha256:${hash('sha256', body)}`;
}

export interface FrontMatter {
  readonly url?: string;
  readonly metadata: Metadata;
  readonly retrievedAt?: string;
  readonly contentDigest: string;
  readonly duplicateOf?: string;
}

export function pageFileText(
  { url, metadata, retrievedAt, contentDigest, duplicateOf }: FrontMatter,
  body: string,
): string {
  const fields = {
    title: metadata.title,
    source_url: url,
    retrieved_at: retrievedAt,
    description: metadata.description,
    language: metadata.language,
    author: metadata.author,
    published_at: metadata.publishedAt,
    canonical_url: metadata.canonicalUrl,
    noindex: metadata.noindex,
    content_digest: contentDigest,
    duplicate_of: duplicateOf,
  };
  // JSON's strings are YAML's, and quoting every value keeps a title such as "No" or "1.0" a text.
  const lines = Object.entries(fields).map(([key, value]) =>
    value === undefined ? '' : `${key}: ${JSON.stringify(value)}\n`,
  );
  // YAML forbids these raw, or reads them as line breaks, while JSON leaves them alone.
  const yaml = lines
    .join('')
    .replace(
      /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
  return `---\n${yaml}---\n\n${body}`;
}

/** The Markdown of a page file, without its front matter. */
export function bodyOfPageFile(text: string): string {
  return text.replace(/^---\r?\n[^]*?\n---\r?\n(\r?\n)?/, '');
}
