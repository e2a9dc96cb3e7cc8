import { readApiReference } from '../api/reader.js';
import { listingReader } from './listing.js';
import { readProduct } from './product/index.js';
import type { KindReader } from './reading.js';
import { threadReader } from './thread/index.js';

/** Tried in this order, until one names the page's kind. */
export const READERS: readonly KindReader[] = [
  { name: 'api-reference', read: readApiReference },
  { name: 'product', read: readProduct },
  threadReader,
  listingReader,
];
