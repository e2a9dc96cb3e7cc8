import type { Element } from 'domhandler';

const PAGE_ENDING = /(?:\/index)?(?:\.(?:x?html?|php|aspx?))?\/?$/;
const FIGURES = /\d+(?:[._-]\d+)*/g;
/** What a site offers to do with any page. Addresses are in English on most sites. */
const TOOL =
  /(?<![a-z])(?:edit|print|shar(?:e|er)|feed|rss|history|log-?in|report|feedback|comments?|reply|cart|wishlist|compare)(?![a-z])|\.(?:mdx?|rst|adoc|txt)$|:/i;
const EDITION = /^(?:[a-z]{2}(?:[_-][a-z]{2,4})?|v?\d[\d.x]*|latest|stable|dev|next)$/i;
const FILE = /\.[a-z]\w*$|(?:^|\/)download(?:\/|$)/i;
const MIN_NAME_LENGTH = 3;

const stepsOf = ({ pathname }: URL): string[] => pathname.replace(PAGE_ENDING, '').split('/').slice(1);
const figuresIn = (text: string): string[] => (text.match(FIGURES) ?? []).map((run) => run.replace(/\D/g, '.'));
const spaced = (text: string): string => ` ${text.toLowerCase().replace(/[^a-z\d%]+/g, ' ')} `;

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

  /** Whether the address has the page's name or number, and is not the page in another form, language or version. */
  isParticular(link: Element): boolean {
    const { href = '', hreflang, lang } = link.attribs;
    const target = URL.parse(href, this.page.href);
    if (!target || !target.pathname.startsWith('/') || hreflang || lang || this.isTurn(link)) return false;
    const steps = stepsOf(target);
    const isInSite = target.host === this.page.host;
    const parting = isInSite ? steps.findIndex((step, at) => step !== this.steps[at]) : 0;
    if (parting < 0) return false;
    const rest = steps.slice(parting);
    if (rest.some((step) => TOOL.test(step))) return false;
    if (isInSite && EDITION.test(rest[0] ?? '') && rest.length > 1 && rest.at(-1) === this.name) return false;
    const isNeighbour = isInSite && steps.length === this.steps.length && rest.length === 1;
    const isFile = FILE.test(rest.join('/'));
    if (isNeighbour && !isFile && !target.search) return false;
    // On a section's first page the site's menu leads below it too, but to pages.
    const isBelow = isInSite && parting === this.steps.length && parting > 0 && isFile;
    const numbers = [...target.searchParams.values()].filter((value) => /^v?[\d.]+$/.test(value));
    return (
      isBelow ||
      figuresIn([...rest, ...numbers].join(' ')).some((figure) => this.figures.includes(figure)) ||
      (this.name.length >= MIN_NAME_LENGTH && spaced(rest.join(' ')).includes(spaced(this.name)))
    );
  }
}
