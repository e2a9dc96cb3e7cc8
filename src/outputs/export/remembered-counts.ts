import { remembering } from '../../options/remembering.js';

type Count = (text: string) => number;

/** A line break after which a token always ends: one that a slash or an empty line follows may be inside a token. */
const LINE_END = /\n(?= *[^\s\x85/])/g;
const SPACE = /[\s\x85]/;

/**
 * The same counts, for texts that overlap, as those do that are tried for a chunk. The tokenizer cuts a text into words
 * before it merges anything, so a text has the tokens of its lines, and each line has to be counted only once.
 */
export function rememberingLines(count: Count): Count {
  const remembered = remembering(count);
  const ofLine: Count = (line) => {
    // Its last word stands apart, since that may merge with whichever line breaks follow it.
    const cut = line.lastIndexOf(' ');
    const isBetweenWords = cut > 0 && !SPACE.test(line[cut - 1]!);
    return isBetweenWords ? remembered(line.slice(0, cut)) + remembered(line.slice(cut)) : remembered(line);
  };
  return (text) => {
    let [tokens, start] = [0, 0];
    for (LINE_END.lastIndex = 0; LINE_END.test(text); start = LINE_END.lastIndex)
      tokens += ofLine(text.slice(start, LINE_END.lastIndex));
    return tokens + ofLine(text.slice(start));
  };
}
