import type { Element } from 'domhandler';
import { withEncodedQuery } from '../html/queries.js';
import { textOf } from '../html/walk.js';
import { linkTo, type Link } from '../../link.js';
import { MAX_STUB_WORDS, type Resource } from '../../model.js';
import { absoluteUrl, pageUrl } from '../../url.js';
import { Anchors } from './acts/anchors.js';
import { cueReaderFor } from './cues.js';
import type { Outline } from './outline.js';

const PAGE_RELATION = /\b(next|prev|up|index|contents|search|help|copyright)\b/i;
const REFRESH = /^\s*([\d.]*)\s*[;,]\s*(?:url\s*=\s*)?(["']?)(.+?)\2\s*$/i;
/** A later refresh is a session's timeout or a slide show, and the page is meant to be read first. */
const MAX_STUB_SECONDS = 15;
const LEAVES = /\blocation(\.href)?\s*=[^=]|\blocation\.(replace|assign)\(/;

interface Refresh {
  readonly seconds: number;
  readonly reference: string;
}

/** Each URL that the page leads to, with the anchors that tell what following it does. */
export function anchorsByUrlOf(
  outline: Outline,
  baseUrl: string | undefined,
  refresh?: Refresh,
): Map<string, Element[]> {
  // A search description or an alternate format carries a type; a related page does not.
  const related = outline.all('link').filter(({ attribs }) => PAGE_RELATION.test(attribs.rel ?? '') && !attribs.type);
  const urls = new Map<string, string>();
  const anchorsByUrl = new Map<string, Element[]>();
  const add = (written: string | undefined, anchor?: Element): void => {
    if (written === undefined) return;
    // Dropping fragments first spares an index page from parsing one URL thousands of times.
    const reference = written.includes('#') ? written.replace(/#(?!!?\/).*/s, '') : written;
    let url = urls.get(reference);
    if (url === undefined) urls.set(reference, (url = pageUrl(reference, baseUrl) ?? ''));
    if (!url) return;
    let anchors = anchorsByUrl.get(url);
    if (!anchors) anchorsByUrl.set(url, (anchors = []));
    // A button at "#" acts by script, and a link to "/faq#delete" names a section.
    if (anchor && reference && (reference === written || reference.includes('?'))) anchors.push(anchor);
  };
  for (const anchor of outline.all('a', 'area')) add(anchor.attribs.href ?? anchor.attribs['xlink:href'], anchor);
  for (const { attribs } of related) add(attribs.href);
  for (const { attribs } of outline.all('frame', 'iframe')) add(attribs.src);
  add(refresh?.reference);
  return anchorsByUrl;
}

/** Gives each URL its cue and its act. */
export function judgeLinks(outline: Outline, anchorsByUrl: ReadonlyMap<string, readonly Element[]>): Link[] {
  const anchors = new Anchors(outline);
  const cueOf = cueReaderFor(outline.all('a'));
  return [...anchorsByUrl].map(([url, elements]) =>
    linkTo(url, hasId(url) ? cueOf(elements) : '', anchors.actOf(url, elements)),
  );
}

/** Only a URL with a number or a query needs a cue to tell what it is. */
function hasId(url: string): boolean {
  return /[\d?]/.test(url.slice(url.indexOf('/', 'https://'.length)));
}

export function framesOf(outline: Outline, baseUrl: string | undefined): string[] {
  const sources = outline
    .all('frame', 'iframe')
    .flatMap(({ attribs }) =>
      attribs.src && attribs.srcdoc === undefined ? (URL.parse(attribs.src, baseUrl)?.href ?? []) : [],
    );
  return [...new Set(sources.filter((source) => /^https?:/.test(source)))];
}

export function refreshTargetOf(outline: Outline, baseUrl: string | undefined, refresh?: Refresh): string | undefined {
  const isStub = refresh && outline.words <= MAX_STUB_WORDS && refresh.seconds <= MAX_STUB_SECONDS;
  return isStub ? pageUrl(refresh.reference, baseUrl) : undefined;
}

export function mayLeaveByScript(outline: Outline): boolean {
  if (outline.words > MAX_STUB_WORDS) return false;
  const code = [
    ...outline.all('script').map((script) => textOf(script)),
    ...outline.all('body').map(({ attribs }) => attribs.onload),
  ];
  return code.some((source) => LEAVES.test(source ?? ''));
}

export function refreshOf(
  outline: Outline,
  { refresh, url, queryEncoding }: Partial<Resource> = {},
): Refresh | undefined {
  const sent = parseRefresh(refresh);
  // A header comes before any <base>.
  if (sent) return { ...sent, reference: absoluteUrl(sent.reference, url) ?? sent.reference };
  const meta = outline.all('meta').find(({ attribs }) => attribs['http-equiv']?.toLowerCase() === 'refresh');
  const stated = parseRefresh(meta?.attribs.content);
  return stated && { ...stated, reference: withEncodedQuery(stated.reference, queryEncoding) };
}

function parseRefresh(value = ''): Refresh | undefined {
  const [, seconds, , reference] = REFRESH.exec(value.slice(0, 4096)) ?? [];
  return reference === undefined ? undefined : { seconds: parseInt(seconds!) || 0, reference };
}
