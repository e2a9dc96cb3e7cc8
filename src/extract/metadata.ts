import { isTag, type Document, type Element } from 'domhandler';
import { textOf, walk } from '../html/walk.js';
import type { Metadata } from '../model.js';
import { readLinkedData } from './linked-data.js';

const tidy = (text: string | undefined): string | undefined => text?.replace(/\s+/g, ' ').trim() || undefined;

/** What the page states about itself. Call it before extraction, which prunes the tree. */
export function readMetadata(document: Document, url: string | undefined): Metadata {
  const stated = new Map<string, string>();
  const scripts: string[] = [];
  const note = (key: string, value: string | undefined): void => {
    const text = stated.has(key) ? undefined : tidy(value);
    if (text) stated.set(key, text);
  };
  const read = (element: Element): void => {
    const { name, attribs } = element;
    if (name === 'meta') note((attribs.name ?? attribs.property ?? '').toLowerCase(), attribs.content);
    else if (name === 'html') note('<html>', attribs.lang);
    else if (name === 'title' || name === 'h1') note(`<${name}>`, textOf(element));
    else if (name === 'link' && attribs.rel === 'canonical') note('<canonical>', attribs.href);
    else if (name === 'script' && attribs.type === 'application/ld+json') scripts.push(textOf(element));
  };
  walk(document, (node) => {
    if (!isTag(node) || node.name === 'svg') return false;
    read(node);
    return true;
  });
  const linked = readLinkedData(scripts);
  const canonical = stated.get('<canonical>');
  const metadata: Metadata = {
    title: stated.get('<title>') ?? stated.get('og:title') ?? linked.headline ?? stated.get('<h1>'),
    description: stated.get('description') ?? stated.get('og:description') ?? linked.description,
    language: stated.get('<html>') ?? linked.language,
    author: linked.author ?? stated.get('author'),
    publishedAt: linked.published ?? stated.get('article:published_time'),
    canonicalUrl: canonical && URL.canParse(canonical, url) ? new URL(canonical, url).href : undefined,
    noindex: /\b(noindex|none)\b/i.test(stated.get('robots') ?? '') || undefined,
  };
  return Object.fromEntries(Object.entries(metadata).filter(([, value]) => value !== undefined));
}
