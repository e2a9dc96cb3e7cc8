import { readProduct } from './product/index.js';
import type { KindReader } from './reading.js';

/** Tried in this order, until one names the page's kind. */
export const READERS: readonly KindReader[] = [{ name: 'product', read: readProduct }];
