import { codeAt } from './code-at.js';

/** A lone space is no match, which spares prose a replacement at every word. */
const UNSETTLED_SPACE = /[^\S ]\s*| \s+/g;

/** Makes each run of white space one space. */
export const collapseSpaces = (text: string): string => text.replace(UNSETTLED_SPACE, ' ');

export const oneLine = (text: string): string => collapseSpaces(text).trim();

/** Whether the text has nothing but white space. Its first letter mostly tells, for less than the call of a pattern. */
export function isBlank(text: string): boolean {
  for (let at = 0; at < text.length; at++) {
    const code = codeAt(text, at);
    if (code > 0x20 && code < 0xa0) return false;
    if (code !== 0x20 && code !== 0x0a && code !== 0x09) return !/\S/.test(text);
  }
  return true;
}
