import type { ChoiceOptions } from '../../options/export.js';
import { urlGlob } from '../../options/path-glob.js';
import { isPage, type PageRow } from './pages.js';
import { checkedRows } from './rows.js';

type Choosable = Pick<PageRow, 'url' | 'path' | 'file' | 'kind' | 'duplicate_of'>;
type Matcher = (url: URL) => boolean;

/** Which of an export's pages the user asked for. */
export class PageChoice<Row extends Choosable = PageRow> {
  readonly kindsLeftOut: readonly (string | undefined)[];
  private readonly include: Matcher[];
  private readonly exclude: Matcher[];
  private readonly idle = new Set<string>();
  /** By the file of their original. */
  private readonly duplicates = new Map<string, Row>();

  constructor({ include = [], exclude = [], excludeKind = [], withCompilations }: Partial<ChoiceOptions>) {
    this.include = include.map((glob) => this.matcherFor('--include', glob));
    this.exclude = exclude.map((glob) => this.matcherFor('--exclude', glob));
    this.kindsLeftOut = withCompilations ? excludeKind : [...excludeKind, 'compilation'];
  }

  static async of(root: string, options: Partial<ChoiceOptions>): Promise<PageChoice> {
    const choice = new PageChoice(options);
    if (choice.hasGlobs) for await (const row of checkedRows(root)) if (isPage(row)) choice.note(row);
    return choice;
  }

  get hasGlobs(): boolean {
    return this.include.length + this.exclude.length > 0;
  }

  /** The options whose globs matched none of the pages noted, as they were typed. */
  get unmatched(): string[] {
    return [...this.idle];
  }

  /** With globs, every page has to be noted before any is chosen. */
  note(row: Row): void {
    const original = `pages/${row.duplicate_of}`;
    if (this.admits(row) && row.duplicate_of && !this.duplicates.has(original)) this.duplicates.set(original, row);
  }

  admits(row: Row): boolean {
    if (!this.hasGlobs) return !this.kindsLeftOut.includes(row.kind);
    const url = addressOf(row);
    const [included, excluded] = [this.include, this.exclude].map((globs) => globs.filter((matches) => matches(url)));
    return (
      (this.include.length === 0 || included!.length > 0) &&
      excluded!.length === 0 &&
      !this.kindsLeftOut.includes(row.kind)
    );
  }

  /** The original itself or, when only a duplicate of it was asked for, that duplicate. */
  pageFor(original: Row): Row | undefined {
    return this.admits(original) ? original : this.duplicates.get(original.file);
  }

  /** A glob that starts with an origin holds for that site only, since an export may have several. */
  private matcherFor(option: string, glob: string): Matcher {
    const matches = urlGlob(glob);
    const origin = URL.parse(/^https?:\/\/[^/*]+(?=\/|$)/.exec(glob)?.[0] ?? '')?.origin;
    this.idle.add(`${option} ${glob}`);
    return (url) => {
      const isMatch = (origin ?? url.origin) === url.origin && matches(url);
      if (isMatch) this.idle.delete(`${option} ${glob}`);
      return isMatch;
    };
  }
}

/** A converted file goes by its path inside the input. */
function addressOf({ url, path }: Choosable): URL {
  const address = path === undefined ? URL.parse(url ?? '') : null;
  return address ?? new URL(`file:///${(path ?? '').split('/').map(encodeURIComponent).join('/')}`);
}
