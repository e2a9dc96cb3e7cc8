import { hash } from 'node:crypto';
import { parseJson } from '../json.js';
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

/** The user names the fields, and YAML reads some words as no text. */
const yamlKeyOf = (name: string): string =>
  /^(?!(y|n|yes|no|on|off|true|false|null)$)[a-z]\w*$/i.test(name) ? name : JSON.stringify(name);

/** JSON's strings are YAML's, and quoting every value keeps a title such as "No" or "1.0" a text. */
function yamlOf(key: string, value: string | boolean | object | undefined): string {
  if (typeof value !== 'object') return value === undefined ? '' : `${key}: ${JSON.stringify(value)}\n`;
  const lines = Object.entries(value).map(
    ([name, text]) => `  ${Array.isArray(value) ? '-' : `${yamlKeyOf(name)}:`} ${JSON.stringify(text)}\n`,
  );
  return `${key}:\n${lines.join('')}`;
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
    modified_at: metadata.modifiedAt,
    canonical_url: metadata.canonicalUrl,
    breadcrumbs: metadata.breadcrumbs,
    product: metadata.product,
    fields: metadata.fields,
    noindex: metadata.noindex,
    content_digest: contentDigest,
    duplicate_of: duplicateOf,
  };
  const lines = Object.entries(fields).map(([key, value]) => yamlOf(key, value));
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

/** What a page file says of itself. Lines that are not as we write them are passed over. */
export function parsePageFile(raw: string): Partial<FrontMatter> & { metadata: Metadata; body: string } {
  const text = raw.replaceAll('\r\n', '\n');
  const body = bodyOfPageFile(text);
  const head = text.slice(0, text.length - body.length);
  const parse = (quoted?: string): string | undefined => quoted && (parseJson(quoted) as string | undefined);
  const field = (name: string): string | undefined => parse(new RegExp(`^${name}: (".*")$`, 'm').exec(head)?.[1]);
  const entriesOf = (name: string): [string, string][] | undefined => {
    const lines = new RegExp(`^${name}:\n((?:  .*\n)+)`, 'm').exec(head)?.[1] ?? '';
    const entries = [...lines.matchAll(/^ {2}(?:-|"?([^":]+)"?:) (".*")$/gm)].flatMap(([, key = '', quoted]) => {
      const value = parse(quoted);
      return value === undefined ? [] : [[key, value] as [string, string]];
    });
    return entries.length > 0 ? entries : undefined;
  };
  const [product, fields] = [entriesOf('product'), entriesOf('fields')];
  const metadata = {
    title: field('title'),
    description: field('description'),
    language: field('language'),
    author: field('author'),
    publishedAt: field('published_at'),
    modifiedAt: field('modified_at'),
    canonicalUrl: field('canonical_url'),
    breadcrumbs: entriesOf('breadcrumbs')?.map(([, step]) => step),
    product: product && Object.fromEntries(product),
    fields: fields && Object.fromEntries(fields),
    noindex: /^noindex: true$/m.test(head) || undefined,
  };
  return {
    url: field('source_url'),
    metadata,
    retrievedAt: field('retrieved_at'),
    contentDigest: field('content_digest'),
    duplicateOf: field('duplicate_of'),
    body,
  };
}

/** Whether a page file has our form, and the body that its digest names. */
export function matchesItsDigest(text: string): boolean {
  const { body, ...front } = parsePageFile(text);
  return pageFileText({ ...front, contentDigest: digestOf(body) }, body) === text.replaceAll('\r\n', '\n');
}
