// A linked style sheet, as it passes between a visit, a thread and the store.

/** A sheet that was read. Its digest travels as one string, which costs a thread nothing to receive. */
export interface Sheet {
  readonly id: string;
  readonly json: string;
}

/** A sheet is `absent` when visitors do not get it either, and `unread` when only we may not. `failed` may pass. */
export type SheetAnswer = Sheet | 'absent' | 'unread' | 'failed';

/** By `sheetKeyOf` their URLs. */
export type Sheets = Readonly<Record<string, SheetAnswer>>;

/** The linked sheets that a conversion is given. */
export interface GivenStyles {
  /** May hold more than the page links to. */
  readonly sheets: Sheets;
  /** The caller can get more, so the job may end with `needsSheets`. */
  readonly canFetch?: boolean;
  /** They only lay the page out. */
  readonly keepsHidden?: boolean;
  /** What the links to sheets start from, when that is not the page's URL. */
  readonly base?: string;
}

/** A page's further sheets are not read. */
export const MAX_LINKED_SHEETS = 100;

const VERSION = /^(?:(?:_|v|ver|version|t|ts|time|cb|rev|hash|digest|dpl|nocache)=)?[\w.-]*\d[\w.-]*$/i;

/** Some sites stamp the time on each link to a sheet, which is still one sheet. */
export function sheetKeyOf(url: string): string {
  const [path = '', query] = url.split(/\?(.*)/s);
  const kept = query?.split('&').filter((pair) => !VERSION.test(pair));
  return kept?.length ? `${path}?${kept.join('&')}` : path;
}
