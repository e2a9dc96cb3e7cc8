const MARKUP = /[\\`*[\]<~|$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|&(?=#?\w+;)|(?<=^|\s)#(?=#*(\s|$))|^[>+-]/gu;
const NUMBERING = /^(\d+)([.)])(?= |$)/;
const UNSAFE_IN_PATH = /[^\p{L}\p{M}\p{N}/._~=,@+-]/gu;

export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ').trim();
}

/** One line of Markdown that shows `text` and can be nothing else. */
export function markdownText(text: string): string {
  return oneLine(text).replace(MARKUP, '\\$&');
}

/** The same, for the start of a line or a list item. */
export function markdownLine(text: string): string {
  return markdownText(text).replace(NUMBERING, '$1\\$2');
}

/** A relative path as the destination of a link. */
export function linkTarget(path: string): string {
  return path.replace(UNSAFE_IN_PATH, (sign) => Buffer.from(sign).toString('hex').toUpperCase().replace(/../g, '%$&'));
}

export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).replace(/\p{Cs}$/u, '')}…` : text;
}
