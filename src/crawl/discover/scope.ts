import { actOfAddress } from '../../convert/inspect/acts/address.js';
import type { Problem } from '../../model.js';
import { decoded, urlGlob } from '../../options/path-glob.js';

/** The folder that a start URL stands for: `/docs/intro` and `/docs` give `/docs/`, and `/index.html` gives `/`. */
export function scopeFolderOf(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + (/^\/[^/.]+$/.test(pathname) ? `${pathname}/` : pathname.replace(/[^/]*$/, ''));
}

interface Glob {
  readonly text: string;
  readonly matches: (url: URL) => boolean;
}

/** Which URLs belong to a crawl. */
export class Scope {
  private readonly folders: URL[] = [];
  private readonly origins: string[] = [];
  private readonly include: Glob[];
  private readonly exclude: Glob[];

  constructor(starts: readonly string[], globs: { include: readonly string[]; exclude: readonly string[] }) {
    const compile = (text: string): Glob => ({ text, matches: urlGlob(text) });
    this.include = globs.include.map(compile);
    this.exclude = globs.exclude.map(compile);
    for (const start of starts) this.add(start);
  }

  /** Takes in the folder of `url`, and says whether that widened the scope. */
  add(url: string): boolean {
    const folder = new URL(scopeFolderOf(url));
    if (this.folders.some(({ href }) => folder.href.startsWith(href))) return false;
    this.folders.push(folder);
    this.origins.push(`${folder.origin}/`);
    return true;
  }

  get roots(): string[] {
    return this.folders.map(String);
  }

  hasOrigin(url: string): boolean {
    return this.origins.some((origin) => url.startsWith(origin));
  }

  /** Whether `--include` asks for this URL. */
  isIncluded(url: URL): boolean {
    return this.include.some(({ matches }) => matches(url));
  }

  /**
   * Whether `--include` asks for this very link, by its last part or by what makes it act. A glob such as `/admin/**`
   * only says where to crawl, and is no leave to press all that is there.
   */
  isNamed(url: URL): boolean {
    const ending = decoded(/[^/]*\/?$/.exec(url.pathname)![0] + url.search);
    return this.include.some(({ text, matches }) => {
      const example = URL.parse(text.replace(/\*+/g, '1'), url.origin);
      return matches(url) && ((ending !== '/' && decoded(text).endsWith(ending)) || (example && actOfAddress(example)));
    });
  }

  /** Whether an `--include` glob asks for this URL by one of these parameters. */
  namesParameterOf(url: string, keys: readonly string[]): boolean {
    return this.include.some(
      ({ text, matches }) => keys.some((key) => text.includes(`${key}=`)) && matches(new URL(url)),
    );
  }

  /** The user's globs that match none of these URLs. */
  globsUnmatchedBy(urls: Iterable<{ key: string }>): string[] {
    const named = (option: string) => (glob: Glob) => ({ ...glob, text: `${option} ${glob.text}` });
    let globs = [...this.include.map(named('--include')), ...this.exclude.map(named('--exclude'))];
    if (globs.length === 0) return [];
    for (const { key } of urls) {
      const url = new URL(key);
      globs = globs.filter(({ matches }) => !matches(url));
      if (globs.length === 0) break;
    }
    return globs.map(({ text }) => text);
  }

  refusalOf(url: URL): Problem | undefined {
    if (!this.hasOrigin(url.href) || !(this.include.length > 0 ? this.isIncluded(url) : this.isInFolder(url))) {
      return { kind: 'skipped', reason: 'out-of-scope', detail: `outside the scope, ${this.describe()}` };
    }
    const glob = this.exclude.find(({ matches }) => matches(url));
    return glob && { kind: 'skipped', reason: 'excluded', detail: `matches --exclude ${glob.text}` };
  }

  describe(): string {
    if (this.include.length === 0) return this.roots.join(' and ');
    const origins = new Set(this.folders.map(({ origin }) => origin));
    return `${this.include.map(({ text }) => text).join(' and ')} on ${[...origins].join(' and ')}`;
  }

  private isInFolder(url: URL): boolean {
    const path = `${decoded(url.pathname)}/`;
    return this.folders.some(({ origin, pathname }) => origin === url.origin && path.startsWith(decoded(pathname)));
  }
}
