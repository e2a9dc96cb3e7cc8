import type { PageKind } from '../../model.js';
import { hasType } from '../extract/linked-data.js';
import type { Evidence } from './reading.js';

const ARTICLE_TYPE = /(?<!Tech)Article|BlogPosting|Report|Recipe|Review$/;

/** The kind of a page that no reader has claimed. */
export function proseKindOf({ selection, metadata, items }: Evidence): PageKind {
  if (metadata.publishedAt && items.some((item) => hasType(item, ARTICLE_TYPE))) return 'article';
  if (selection.verdicts.kind === 'manual') return 'documentation';
  return metadata.publishedAt ? 'article' : 'other';
}
