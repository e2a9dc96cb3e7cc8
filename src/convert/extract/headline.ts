import { wordsOf } from '../text/words.js';

const MIN_SHARED = 0.3;
const MIN_HEADLINE_WORDS = 4;

/** The places where a story may give its headline. */
export interface Headlines {
  readonly headings: readonly string[];
  /** The last part of each `<h1>` that is made of several, such as a kicker and a headline. */
  readonly tails: readonly string[];
  readonly linked?: string;
  readonly social?: string;
  /** The `<title>`. */
  readonly title?: string;
  /** A newsroom states its headline in JSON-LD, where a blog's plug-in may only repeat the `<title>`. */
  readonly isNews: boolean;
}

const lowerWordsOf = (text = ''): string[] => wordsOf(text.toLowerCase());

/** A story's `<title>` is written for search engines, and its heading may hold a kicker. Two sources that agree win. */
export function headlineOf({ headings, tails, linked, social, title, isNews }: Headlines): string | undefined {
  const stated = [linked, social].filter((text) => text !== undefined);
  const agreed = headings.find((heading) => stated.includes(heading));
  if (agreed) return agreed;
  const tail = tails.find((text) => lowerWordsOf(text).length >= MIN_HEADLINE_WORDS && social?.endsWith(text));
  if (tail && !linked) return tail;
  const known = new Set(lowerWordsOf([...stated, title].join(' ')));
  const shown = headings.find((heading) => {
    const words = lowerWordsOf(heading);
    return (
      words.length >= MIN_HEADLINE_WORDS && words.filter((word) => known.has(word)).length >= words.length * MIN_SHARED
    );
  });
  // The same words, with the punctuation that the heading leaves to its style sheet.
  const lettersOf = (text?: string): string => lowerWordsOf(text).join('');
  const same = stated.find((text) => lettersOf(text) === lettersOf(shown));
  const isForSearch = !isNews && linked !== social && title?.startsWith(linked ?? '') && !shown?.endsWith(linked ?? '');
  return same ?? (isForSearch ? undefined : linked) ?? shown ?? linked ?? social;
}
