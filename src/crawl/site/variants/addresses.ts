import { partsOf, valueOf } from '../url-shape.js';

/** Whether a URL adds just one plain number to its base. */
export function isPaged(url: string, base: string): boolean {
  const added = addedTo(base, url);
  return added.length === 1 && /^\d+$/.test(valueOf(added[0]!));
}

export function isSamePlace(first: string, second: string): boolean {
  return first.split('?', 1)[0] === second.split('?', 1)[0];
}

/** The path segments and parameters that `url` has and `base` lacks. */
export function addedTo(base: string, url: string): string[] {
  const known = tokensOf(base);
  return tokensOf(url).filter((token) => !known.includes(token));
}

export function tokensOf(url: string): string[] {
  if (!/^https?:/.test(url)) return [];
  const { path, parameters } = partsOf(url);
  return [...path.split('/').filter(Boolean), ...parameters];
}

export function tokensWithout(url: string, unwanted: readonly string[]): string {
  return tokensOf(url)
    .filter((token) => !unwanted.includes(token))
    .join('/');
}
