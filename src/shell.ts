/** One word for a POSIX shell, so that a URL's `&` or a selector's `$(…)` stays text when the command is pasted. */
export function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
