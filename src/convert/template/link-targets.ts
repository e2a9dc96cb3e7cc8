import type { Element } from 'domhandler';

/** More links than this are a menu. */
export const MAX_ROW_LINKS = 8;

const PAGE_ENDING = /(?:\/index)?(?:\.(?:x?html?|php|aspx?))?\/?$/;
const FIGURES = /\d+(?:[._-]\d+)*/g;
/** What a site offers to do with any page. Addresses are in English on most sites. */
const TOOL =
  /(?<![a-z])(?:edit|print|shar(?:e|er)|feed|rss|history|log-?in|report|feedback|comments?|reply|cart|wishlist|compare|intent|submit)(?![a-z])|\.(?:mdx?|rst|adoc|txt)$|:/i;
/** What a site asks of any reader. */
const APPEAL =
  /^(?:mailto|tel):|(?<![a-z])(?:subscri(?:be|ption)|newsletters?|sign-?(?:up|in)|log-?in|register|join|donat(?:e|ions?)|sponsors?|pricing|trial|demo|contact|feedback|edit|issues)(?![a-z])/i;
const BUTTON_NAME = /btn|button|cta/i;
/** A DOI, a long number, or letters and digits that are mixed as in no word. */
const ID = /\b10\.\d{4,}\/|\d{4}\.\d{4}|\d{5}|\d[a-z]{1,4}\d|[a-z]\d+[a-z]+\d|=\d+(?:&|$)/i;
const ID_PARAMETER = /^(?:\w*id|v|doi|file|doc|key|hash)$/i;
const EDITION = /^(?:[a-z]{2}(?:[_-][a-z]{2,4})?|v?\d[\d.x]*|latest|stable|dev|next)$/i;
const FILE = /\.[a-z]\w*$|(?:^|\/)download(?:\/|$)/i;
const MIN_NAME_LENGTH = 3;

/** Where a link leads, as seen from the page. */
interface Way {
  readonly target: URL;
  /** The steps of its path from where it parts from the page's. */
  readonly rest: readonly string[];
  /** It is a file below the page. */
  readonly isBelow: boolean;
  /** It is another page of the same series. */
  readonly isFellow: boolean;
}

const stepsOf = ({ pathname }: URL): string[] => pathname.replace(PAGE_ENDING, '').split('/').slice(1);
const figuresIn = (text: string): string[] => (text.match(FIGURES) ?? []).map((run) => run.replace(/\D/g, '.'));
const spaced = (text: string): string => ` ${text.toLowerCase().replace(/[^a-z\d%]+/g, ' ')} `;

/** A quick test, which spares most links `thingOf`. */
export const mayNameThing = ({ attribs: { href = '' } }: Element): boolean =>
  href.includes('//') || ID.test(href.split('#')[0]!);

export const isAppeal = ({ attribs }: Element): boolean =>
  APPEAL.test(attribs.href ?? '') || BUTTON_NAME.test(`${attribs.class} ${attribs.role}`);

/** Tells by a link's address how its target stands to the page. */
export class LinkTargets {
  private readonly page: URL;
  private readonly steps: readonly string[];
  private readonly name: string;
  private readonly figures: readonly string[];

  constructor(url: string | undefined, heading: string) {
    this.page = URL.parse(url ?? '') ?? new URL('file:///');
    this.steps = stepsOf(this.page);
    this.name = this.steps.at(-1) ?? '';
    this.figures = figuresIn(`${this.name} ${[...this.page.searchParams.values()].join(' ')} ${heading}`);
  }

  /** As a pager's links are: marked so, or to an address that differs from the page's only in its figures. */
  isTurn({ attribs }: Element): boolean {
    const formOf = (url: URL | null): string | undefined =>
      url ? `${stepsOf(url).join('/')}${url.search}`.replace(/(?:\W(?:paged?|p)\W)?\d+|\W/g, '') : undefined;
    return (
      /prev|next/.test(`${attribs.rel} ${attribs.class}`) ||
      formOf(URL.parse(attribs.href ?? '', this.page.href)) === formOf(this.page)
    );
  }

  /** Whether the address has the page's name or number. */
  isParticular(link: Element): boolean {
    const way = this.wayTo(link);
    if (!way) return false;
    const { target, rest, isBelow } = way;
    const numbers = [...target.searchParams.values()].filter((value) => /^v?[\d.]+$/.test(value));
    return (
      isBelow ||
      figuresIn([...rest, ...numbers].join(' ')).some((figure) => this.figures.includes(figure)) ||
      (this.name.length >= MIN_NAME_LENGTH && spaced(rest.join(' ')).includes(spaced(this.name)))
    );
  }

  /** What names the thing that a link leads to, if that lies on another site or goes by an id. */
  thingOf(link: Element): string | undefined {
    const way = !APPEAL.test(link.attribs.href!) && this.wayTo(link);
    if (!way || way.isFellow) return undefined;
    const { host, pathname, searchParams } = way.target;
    const ids = [...searchParams]
      .flatMap(([name, value]) => (ID_PARAMETER.test(name) ? `${name}=${value}` : []))
      .join('&');
    if (host === this.page.host) return ID.test(`${way.rest.join('/')}?${ids}`) ? `${pathname}?${ids}` : undefined;
    // A service that is given the page's address shares, translates or archives it.
    return way.target.href.includes(this.page.hostname) ? undefined : `${host}${pathname}?${ids}`;
  }

  /** Undefined for a link to a neighbour, or to the page in another form, language or version. */
  private wayTo(link: Element): Way | undefined {
    const { href = '', hreflang, lang } = link.attribs;
    const target = URL.parse(href, this.page.href);
    if (!target || !target.pathname.startsWith('/') || hreflang || lang || this.isTurn(link)) return undefined;
    const steps = stepsOf(target);
    const isInSite = target.host === this.page.host;
    const parting = isInSite ? steps.findIndex((step, at) => step !== this.steps[at]) : 0;
    if (parting < 0) return undefined;
    const rest = steps.slice(parting);
    if (rest.some((step) => TOOL.test(step))) return undefined;
    if (isInSite && EDITION.test(rest[0] ?? '') && rest.length > 1 && rest.at(-1) === this.name) return undefined;
    const isFile = FILE.test(rest.join('/'));
    const isLevel = isInSite && steps.length === this.steps.length && !isFile;
    if (isLevel && rest.length === 1 && !target.search) return undefined;
    // On a section's first page the site's menu leads below it too, but to pages.
    const isBelow = isInSite && parting === this.steps.length && parting > 0 && isFile;
    return { target, rest, isBelow, isFellow: isLevel && /\d/.test(this.steps[parting]!) && /\d/.test(rest[0]!) };
  }
}
