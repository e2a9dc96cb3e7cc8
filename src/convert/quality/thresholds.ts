// Every number behind a grade. Where there are two, passing the first gives B and passing the second gives C.

export interface Limits {
  readonly B: number;
  readonly C: number;
}

/** Share of the chosen words that did not reach the Markdown. */
export const LOSS: Limits = { B: 0.02, C: 0.1 };

/** Share of the Markdown's words that the page does not show. */
export const NOISE: Limits = { B: 0.05, C: 0.5 };

/** On a very short page, a word or two split differently would pass any share. */
export const FORGIVEN_WORDS = 2;

/** A block counts as a lost passage when it is this long, and this much of it is gone. */
export const LOST_PASSAGE = { minWords: 4, minShare: 0.8 };

/**
 * Text that was dropped as a control is prose from this many words on, or from more where it labels a link or a button.
 * It is only a twin when this share of its pairs of words stands in the Markdown.
 */
export const PROSE = { minWords: 4, minLabelWords: 9, wordsPerCharacter: 0.4, twinShare: 0.7 };

/** Share of each structure that may go missing before the grade is B. Markdown merges some rows and items by design. */
export const STRUCTURE_LOSS = { tables: 0, codeBlocks: 0, rows: 0.5, headings: 0.5, listItems: 0.5 };

/** Share of the page's content that extraction is expected to have dropped, by its own scores. */
export const DOUBT: Limits = { B: 0.05, C: 0.3 };

/** On a page of a few words, a slogan that is almost surely no content would pass that share. */
export const MIN_DOUBTED_WORDS = 1;

/** A sentence dropped from inside the content gives B, however long the page, when it is this long and this likely. */
export const GAP = { minWords: 10, minScore: 0.15 };

export const MAX_SAMPLES = 5;

/** A dropped block is shown as a sample when it is this long, and this likely to have been content. */
export const DOUBTFUL_BLOCK = { minWords: 8, minScore: 0.15 };
