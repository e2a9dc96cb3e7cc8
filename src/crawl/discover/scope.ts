import { actOfAddress } from '../../convert/inspect/acts/address.js';
import type { Problem } from '../../model.js';
import { decoded, urlGlob } from '../../options/path-glob.js';
import type { CrawlOptions, SiteOptions } from '../../options/schema.js';
import { claimOn, isInFolder, optionsAt, optionsOfSite, scopeFolderOf, siteAt } from '../../options/sites.js';
import { isSameSite, originOf, pageUrl } from '../../url.js';
import { hostOf } from '../frontier/hosts.js';

type ScopeOptions = Pick<CrawlOptions, 'include' | 'exclude' | 'sites' | 'urls'>;

/** What one start URL takes in: its folder, or in place of that the paths of its origin that the globs match. */
interface Part {
  readonly folder: URL;
  readonly site?: SiteOptions;
  readonly include: readonly string[];
}

/** Which URLs belong to a crawl. */
export class Scope {
  readonly hosts = new Set<string>();
  private readonly parts: Part[] = [];
  private readonly partsByOrigin = new Map<string, Part[]>();

  constructor(
    private readonly starts: readonly string[],
    private readonly options: ScopeOptions,
  ) {
    for (const start of starts) this.add(start);
  }

  /** Takes in the folder of `url`, and says whether that widened the scope. */
  add(url: string): boolean {
    const folder = new URL(scopeFolderOf(url));
    const near = siteAt(url, this.options.sites);
    const site = near && claimOn(url, near) > 0 ? near : undefined;
    const others = this.partsOn(folder.href);
    if (others.some((part) => part.site === site && folder.href.startsWith(part.folder.href))) return false;
    const include = optionsOfSite(site, this.options).include.filter((glob) => this.isMeantFor(url, glob));
    const part = { folder, site, include };
    this.parts.push(part);
    this.hosts.add(hostOf(url));
    this.partsByOrigin.set(folder.origin, [...others, part]);
    return true;
  }

  get roots(): string[] {
    return [...new Set(this.parts.map(({ folder }) => folder.href))];
  }

  hasOrigin(url: string): boolean {
    return this.partsByOrigin.has(originOf(url));
  }

  /** Whether `--include` asks for this URL. */
  isIncluded(url: URL): boolean {
    return this.includesOf(url).length > 0;
  }

  /**
   * Whether `--include` asks for this very link, by its last part or by what makes it act. A glob such as `/admin/**`
   * only says where to crawl, and is no leave to press all that is there.
   */
  isNamed(url: URL): boolean {
    const ending = decoded(/[^/]*\/?$/.exec(url.pathname)![0] + url.search);
    return this.includesOf(url).some((glob) => {
      const example = URL.parse(glob.replace(/\*+/g, '1'), url.origin);
      return (ending !== '/' && decoded(glob).endsWith(ending)) || (example && actOfAddress(example));
    });
  }

  /** Whether an `--include` glob asks for this URL by one of these parameters. */
  namesParameterOf(url: string, keys: readonly string[]): boolean {
    return this.includesOf(new URL(url)).some((glob) => keys.some((key) => glob.includes(`${key}=`)));
  }

  /** The user's globs that match none of these URLs. A site's own are tried on its host alone. */
  globsUnmatchedBy(urls: Iterable<{ key: string }>): string[] {
    const sites = new Set(this.parts.flatMap(({ site }) => site ?? []));
    let globs = [undefined, ...sites].flatMap((site) =>
      (['include', 'exclude'] as const).flatMap((key) =>
        ((site ?? this.options)[key] ?? []).map((glob) => ({
          glob,
          site,
          name: site ? `The ${key} ${glob} of ${pageUrl(site.url)}` : `--${key} ${glob}`,
        })),
      ),
    );
    if (globs.length === 0) return [];
    for (const { key } of urls) {
      const url = new URL(key);
      globs = globs.filter(({ glob, site }) => !urlGlob(glob)(url) || (site && !siteAt(key, [site])));
      if (globs.length === 0) break;
    }
    return globs.map(({ name }) => name);
  }

  refusalOf(url: URL): Problem | undefined {
    const parts = this.partsOn(url.href);
    if (
      !this.isIncluded(url) &&
      !parts.some(({ folder, include }) => include.length === 0 && isInFolder(url, folder))
    ) {
      const scope = described(parts.length > 0 ? parts : this.parts);
      return { kind: 'skipped', reason: 'out-of-scope', detail: `outside the scope, ${scope}` };
    }
    return this.exclusionOf(url);
  }

  exclusionOf(url: URL): Problem | undefined {
    const { exclude } = optionsAt(url.href, this.options);
    const glob = exclude.find((text) => urlGlob(text)(url) && this.isMeantFor(url.href, text));
    return glob === undefined
      ? undefined
      : { kind: 'skipped', reason: 'excluded', detail: `matches --exclude ${glob}` };
  }

  describe(): string {
    const { urls } = this.options;
    if (!Array.isArray(urls)) return described(this.parts);
    return urls.length === 1 ? `only ${urls[0]}` : `the ${urls.length} URLs of the list`;
  }

  private partsOn(url: string): Part[] {
    return this.partsByOrigin.get(originOf(url)) ?? [];
  }

  private includesOf(url: URL): string[] {
    return this.partsOn(url.href).flatMap(({ include }) => include.filter((glob) => urlGlob(glob)(url)));
  }

  /** A glob that begins with the address of one start URL says nothing of the others. */
  private isMeantFor(url: string, glob: string): boolean {
    const named = /^https?:\/\/[^/]+/.exec(glob)?.[0];
    if (!named || !URL.canParse(named) || isSameSite(named, url)) return true;
    return !this.starts.some((start) => isSameSite(named, start));
  }
}

const MAX_DESCRIBED = 10;

function described(parts: readonly Part[]): string {
  const phrases = new Set(
    parts.map(({ folder, include }) =>
      include.length > 0 ? `${include.join(' and ')} on ${folder.origin}` : folder.href,
    ),
  );
  const more = phrases.size > MAX_DESCRIBED ? [`${phrases.size - MAX_DESCRIBED} more`] : [];
  return [...[...phrases].slice(0, MAX_DESCRIBED), ...more].join(' and ');
}
