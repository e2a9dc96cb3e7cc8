/** Why following a link may change something on the site. */
export interface Act {
  readonly why: string;
  /** It is harmless to a visitor who is not signed in. */
  readonly needsSignIn: boolean;
}

/** What a link's place and wording tell of the page that it leads to. */
export interface Cue {
  /** The same for the links that one place in a template makes. */
  readonly slot: string;
  /** Its text names something, unlike "next", a number or a digest. */
  readonly isTitled: boolean;
  /** It is marked so, on a page that does not mark all. */
  readonly isNofollow: boolean;
  /** It stands on a page that is only another view of one. */
  readonly isOnVariant: boolean;
}

/**
 * One line: a page URL, then a space and its cue if it has one, then a tab and the act if the page shows that it acts.
 * In this form it crosses threads and machines and is stored, so a replayed link is judged as a fresh one is.
 */
export type Link = string;

export function linkTo(url: string, cue: string, act: Act | undefined): Link {
  return url + (cue && ` ${cue}`) + (act ? `\t${JSON.stringify(act)}` : '');
}

export function urlOf(link: Link): string {
  const end = link.search(/[ \t]/);
  return end < 0 ? link : link.slice(0, end);
}

export function cueOf(link: Link): string {
  return /^[^ \t]* ([^\t]*)/.exec(link)?.[1] ?? '';
}

export function writeCue({ slot, isTitled, isNofollow, isOnVariant }: Cue): string {
  return slot + (isTitled ? 'T' : '') + (isNofollow ? 'N' : '') + (isOnVariant ? 'V' : '');
}

export function readCue(cue: string): Cue {
  return {
    slot: cue.replace(/[A-Z]/g, ''),
    isTitled: cue.includes('T'),
    isNofollow: cue.includes('N'),
    isOnVariant: cue.includes('V'),
  };
}

export function onVariant(link: Link): Link {
  return linkTo(urlOf(link), writeCue({ ...readCue(cueOf(link)), slot: '', isOnVariant: true }), actOf(link));
}

export function actOf(link: Link): Act | undefined {
  const tab = link.indexOf('\t');
  return tab < 0 ? undefined : (JSON.parse(link.slice(tab)) as Act);
}

/** Of two acts, the one that holds for more crawls. */
export function wider(first: Act | undefined, second: Act | undefined): Act | undefined {
  return !first || (first.needsSignIn && second?.needsSignIn === false) ? second : first;
}

/** The links of two copies of a page, each once. One that acts in either copy acts. */
export function mergeLinks(first: readonly Link[], second: readonly Link[]): Link[] {
  const merged = new Map<string, Link>();
  for (const link of [...first, ...second]) {
    const url = urlOf(link);
    const known = merged.get(url);
    merged.set(url, known ? linkTo(url, cueOf(known), wider(actOf(known), actOf(link))) : link);
  }
  return [...merged.values()];
}
