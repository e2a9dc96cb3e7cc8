import { createRequire } from 'node:module';
import type * as CssSelect from 'css-select';
import type * as CssTree from 'css-tree';
import type * as CssWhat from 'css-what';

// A page without styles needs none of these, and conversion cannot wait for an import.
function lazy<Library>(name: string): () => Library {
  let library: Library | undefined;
  return () => (library ??= createRequire(import.meta.url)(name) as Library);
}

export const cssParser = lazy<typeof CssTree.parse>('css-tree/parser');
export const cssWhat = lazy<typeof CssWhat>('css-what');
export const cssSelect = lazy<typeof CssSelect>('css-select');
