export function sumOf<Item>(items: readonly Item[], amountOf: (item: Item) => number): number {
  let sum = 0;
  for (let at = 0; at < items.length; at++) sum += amountOf(items[at]!);
  return sum;
}

export function countOf<Item>(items: readonly Item[], passes: (item: Item) => unknown): number {
  let count = 0;
  for (let at = 0; at < items.length; at++) if (passes(items[at]!)) count++;
  return count;
}

export const isMost = (count: number, items: readonly unknown[]): boolean => count > items.length / 2;

export const mostOf = <Item>(items: readonly Item[], passes: (item: Item) => unknown): boolean =>
  isMost(countOf(items, passes), items);

export function groupsOf<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** The first item with the highest score. */
export function bestOf<Item>(items: readonly Item[], scoreOf: (item: Item) => number): Item | undefined {
  if (items.length < 2) return items.at(0);
  const scores = items.map(scoreOf);
  return items[scores.reduce((best, score, at) => (score > scores[best]! ? at : best), 0)];
}

/** The items by their scores, from the highest down. */
export const ranked = <Item>(items: readonly Item[], scoreOf: (item: Item) => number): Item[] =>
  items
    .map((item) => ({ item, score: scoreOf(item) }))
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
