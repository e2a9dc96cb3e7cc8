/** A lone space is no match, which spares prose a replacement at every word. */
const UNSETTLED_SPACE = /[^\S ]\s*| \s+/g;

/** Makes each run of white space one space. */
export const collapseSpaces = (text: string): string => text.replace(UNSETTLED_SPACE, ' ');

export const oneLine = (text: string): string => collapseSpaces(text).trim();
