import { absoluteUrl } from '../../url.js';

/** Schemes that run code, hold their own payload, or mean something on one machine only. */
const REFUSED_SCHEME = /^(?:javascript|vbscript|livescript|data|blob|about|file|view-source):/i;
const INLINE_IMAGE = /^data:image\//i;

/** Trims as a browser does, which also ignores tabs and line ends inside a URL. */
function tidy(url: string): string {
  // eslint-disable-next-line no-control-regex
  return url.replace(/[\u0000-\u001f\u007f-\u009f]/g, '').trim();
}

/** Resolves one page's links and images. */
export class PageUrls {
  readonly #base: string | undefined;
  readonly #anchorPrefixes: readonly string[];

  constructor(baseUrl: string | undefined, pageUrl: string | undefined) {
    const base = baseUrl ?? pageUrl;
    this.#base = base && !REFUSED_SCHEME.test(base) ? base : undefined;
    const [page, route = '/'] = pageUrl?.split('#') ?? [];
    // An app that routes by the hash names a place in its view with "?id=".
    this.#anchorPrefixes = page ? [`${page}#${route}?id=`, `${page}#`] : [];
  }

  /** Where a link leads; undefined when it is unsafe or leads nowhere. */
  link(href: string): string | undefined {
    const written = tidy(href);
    if (written === '#') return undefined;
    // "#/guide" is another page of an app, not a place in this one.
    if (/^#(?![/!])/.test(written)) return written;
    const url = this.#absolute(written);
    const prefix = this.#anchorPrefixes.find((start) => url?.startsWith(start));
    const name = prefix ? (url?.slice(prefix.length) ?? '') : '';
    return /^[^/!]/.test(name) ? `#${name}` : url;
  }

  image(source: string): string | undefined {
    return INLINE_IMAGE.test(source) ? source : this.#absolute(tidy(source));
  }

  #absolute(written: string): string | undefined {
    const url = this.#base ? absoluteUrl(written, this.#base) : written;
    return url === undefined || REFUSED_SCHEME.test(url) ? undefined : url;
  }
}
