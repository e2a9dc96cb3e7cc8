import picomatch from 'picomatch';
import { remembering } from './remembering.js';

/** Tests a URL's path against a glob. One with no slash, such as `*.pdf`, matches in any folder. */
export const pathGlob = remembering((glob: string): ((path: string) => boolean) => {
  const onPath = glob.replace(/^https?:\/\/[^/]+/, '') || '/';
  const rooted = /^(\/|\*\*)/.test(onPath) ? onPath : onPath.includes('/') ? `/${onPath}` : `**/${onPath}`;
  // Naming a folder means all that is in it.
  const whole = rooted.length > 1 && rooted.endsWith('/') ? `${rooted}**` : rooted;
  const matches = picomatch(whole, { dot: true, windows: false });
  return (path) => matches(path) || matches(decoded(path)) || (path === '/' && whole === '/**');
});

/** Tests a URL against a glob. One that holds `?` or `=` is on the path and query, and only `*` is special in it. */
export const urlGlob = remembering((glob: string): ((url: URL) => boolean) => {
  if (!/[?=]/.test(glob)) {
    const matches = pathGlob(glob);
    return ({ pathname }) => matches(pathname);
  }
  const parts = glob.replace(/^https?:\/\/[^/]+/, '').split(/\*+/);
  const literals = parts.map((part) => part.replace(/[^\w]/g, (mark) => (mark < '\x7f' ? `\\${mark}` : mark)));
  const pattern = new RegExp(`${parts[0]!.startsWith('/') ? '^' : ''}${literals.join('.*')}$`);
  return ({ pathname, search }) => pattern.test(pathname + search) || pattern.test(decoded(pathname + search));
});

export function decoded(path: string): string {
  try {
    return decodeURI(path);
  } catch {
    return path;
  }
}
