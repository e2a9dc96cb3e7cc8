// The writer escapes an image's address to suit its place, so only the writer can tell where each one stands.
import { randomUUID } from 'node:crypto';

/** Where the Markdown holds the address of an image. */
export interface ImageSlot {
  readonly url: string;
  readonly start: number;
  readonly end: number;
}

/** No page can know it, and the writer escapes none of it. */
const MARK = randomUUID();

/** Targets for `write` that are the images' own addresses, marked for `findSlots`. */
export const markedTargets = (urls: readonly string[]): [string, string][] =>
  urls.map((url, at) => [url, [MARK, at, MARK, url, MARK].join('')]);

export function findSlots(marked: string, urls: readonly string[]): { markdown: string; imageSlots: ImageSlot[] } {
  const parts = urls.length > 0 ? marked.split(MARK) : [marked];
  const imageSlots: ImageSlot[] = [];
  let markdown = parts[0]!;
  for (let at = 1; at < parts.length; at += 3) {
    const [index, address, rest] = parts.slice(at, at + 3) as [string, string, string];
    imageSlots.push({ url: urls[Number(index)]!, start: markdown.length, end: markdown.length + address.length });
    markdown += address + rest;
  }
  return { markdown, imageSlots };
}

/** An image with no path keeps its address. */
export function fillSlots(
  markdown: string,
  slots: readonly ImageSlot[],
  pathOf: (url: string) => string | undefined,
): string {
  const filled = slots.map(
    ({ url, start, end }, at) =>
      markdown.slice(slots[at - 1]?.end, start) + (pathOf(url) ?? markdown.slice(start, end)),
  );
  return filled.join('') + markdown.slice(slots.at(-1)?.end);
}
