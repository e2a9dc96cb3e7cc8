import picomatch from 'picomatch';

/** Tests a URL's path against a glob. One with no slash, such as `*.pdf`, matches in any folder. */
export function pathGlob(glob: string): (path: string) => boolean {
  const onPath = glob.replace(/^https?:\/\/[^/]+/, '') || '/';
  const rooted = /^(\/|\*\*)/.test(onPath) ? onPath : onPath.includes('/') ? `/${onPath}` : `**/${onPath}`;
  // Naming a folder means all that is in it.
  const whole = rooted.length > 1 && rooted.endsWith('/') ? `${rooted}**` : rooted;
  const matches = picomatch(whole, { dot: true, windows: false });
  return (path) => matches(path) || matches(decoded(path)) || (path === '/' && whole === '/**');
}

export function decoded(path: string): string {
  try {
    return decodeURI(path);
  } catch {
    return path;
  }
}
