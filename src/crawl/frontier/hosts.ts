// A host's http, https and www forms count as one. These say so in JavaScript and in SQL, and have to agree.

export function hostOf(url: string): string {
  return /:\/\/(?:www\.)?([^/]*)/.exec(url)?.[1] ?? '';
}

/** For a column whose text has a URL or a URL's pattern in it. */
export function hostIn(column: string): string {
  const rest = `substr(replace(${column}, '://www.', '://'), instr(${column}, '://') + 3)`;
  return `substr(${rest}, 1, instr(${rest}, '/') - 1)`;
}

export const EVERY_HOST = '';

/** A condition with one parameter, the host. */
export const isOnHost = (column: string): string => `? IN ('${EVERY_HOST}', ${hostIn(column)})`;
