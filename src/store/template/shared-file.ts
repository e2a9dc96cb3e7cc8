import type { Quote } from '../../template.js';
import type { Store } from '../index.js';

/** Holds once what the pages leave out because they all have it. */
export const SHARED_FILE = 'site.md';

const MAX_SHOWINGS = 4;

/** The few pages that together have all of these blocks, each with those that it is the first to have. */
export function showingsAmong(common: readonly (readonly number[])[]): { page: number; quoted: number[] }[] {
  const showings: { page: number; quoted: number[] }[] = [];
  const shown = new Set<number>();
  while (showings.length < MAX_SHOWINGS) {
    const news = common.map((prints) => [...new Set(prints)].filter((print) => !shown.has(print)));
    const page = news.reduce((best, { length }, at) => (length > news[best]!.length ? at : best), 0);
    if (!news[page]?.length) break;
    showings.push({ page, quoted: news[page] });
    for (const print of news[page]) shown.add(print);
  }
  return showings;
}

export const quotesIn = ({ imprints, profiles }: Store): Quote[] =>
  imprints.sites().flatMap((site) => profiles.learnedOf(site)?.quotes ?? []);

export function writeSharedFile(store: Store): void {
  const parts = quotesIn(store).flatMap(({ markdown }) => markdown || []);
  const text = `${parts.join('\n\n---\n\n')}\n`;
  if (parts.length === 0) store.files.remove(SHARED_FILE);
  else if (store.files.read(SHARED_FILE)?.toString() !== text) store.files.write(SHARED_FILE, text);
}
