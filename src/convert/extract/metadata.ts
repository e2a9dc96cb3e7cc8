import { isTag, type Element } from 'domhandler';
import type { Metadata } from '../../model.js';
import type { ParsedPage } from '../html/parse.js';
import { breadcrumbsOf } from './breadcrumbs.js';
import { headlineOf } from './headline.js';
import { ARTICLE_TYPE, hasType, linkedItemsOf, readLinkedData, type LinkedData } from './linked-data.js';
import { markedElementsOf } from './marked-elements.js';
import { readRawMetadata, type RawMetadata } from './raw-metadata.js';
import { nameIn } from './short-text.js';
import { topicOf } from './topic.js';

const DATE_KEYS = `article:published_time citation_publication_date citation_date dcterms.issued dc.date.issued
  parsely-pub-date pubdate publishdate publish-date <published> date dc.date dcterms.created <time> <date>`.split(
  /\s+/,
);
const MODIFIED_KEYS = 'article:modified_time og:updated_time dcterms.modified dc.date.modified <modified>'.split(' ');
const AUTHOR_KEYS =
  'author article:author citation_author dc.creator parsely-author <author> <byline> <author-page>'.split(' ');
const AUTHOR_LABEL = /written by|auth?or|auteur|verfasst|geschrieben|[eé]s?crit/i;
const MONTHS = 12;
const MAX_AUTHOR_LENGTH = 100;
const MAX_SUBHEADINGS = 5;
const SEPARATOR = /^\s*(?:[|·•»—–_｜]|::|-(?=\s))/;

type Texts = readonly (string | undefined)[];

/** The `<title>`, without the site's name where another source shows which part that is. */
function titleOf(full: string | undefined, others: Texts, site = ''): string | undefined {
  const names = others.filter((name): name is string => Boolean(name));
  if (!full) return names[0];
  const own = names.find((name) => {
    const at = full.indexOf(name);
    // A kicker may stand before a name that is long enough to do without it.
    const isFirst = at === 0 || (at > 0 && name.length > at && full.slice(0, at).endsWith(': '));
    return name !== site && isFirst && SEPARATOR.test(full.slice(at + name.length));
  });
  if (own || !site || !full.endsWith(site)) return own ?? full;
  return /^(.+?)\s?(?:[|·•»—–｜]|::|\s-)\s?$/.exec(full.slice(0, -site.length))?.[1] ?? full;
}

/** 03.04.2025 has its day first wherever it is written. With slashes, only a day past the twelfth tells which is which. */
function yearFirst(text: string): string {
  return text.replace(
    /^(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4})(?!\d).*/,
    (whole, a: string, mark, b: string, year: string) => {
      if (Number(b) > MONTHS) return `${year}-${a}-${b}`;
      return mark === '.' || Number(a) > MONTHS || Number(a) === Number(b) ? `${year}-${b}-${a}` : whole;
    },
  );
}

/** ISO 8601 stays as written, any other date becomes a day, and one such as 03/04/2025 is ambiguous and left out. */
function dateOf(text: string | undefined): string | undefined {
  if (!text) return undefined;
  const [, year, month, day, time = ''] =
    /^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?:[T ](\d\d:\d\d[\d:.+Z-]*))?/.exec(yearFirst(text)) ?? [];
  if (year && month && day) {
    const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
    return Date.parse(date) > Date.UTC(1000) ? `${date}${time && 'T'}${time}` : undefined;
  }
  const words = /\b(?:[a-z]{3,9}\.? \d\d?,?|\d\d? [a-z]{3,9},?) \d{4}/i.exec(text.replace(/(\d)(?:st|nd|rd|th)/, '$1'));
  const isMonth = words && /jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec/i.test(words[0]);
  return isMonth ? (new Date(`${words[0]} UTC`).toJSON() as string | null)?.slice(0, 10) : undefined;
}

function authorOf(text: string | undefined): string | undefined {
  const name = text?.replace(/^(?:(?:written|posted) by|by|author)\b:?\s*/i, '').replace(/\s[|·•].*/, '');
  // Profile addresses and whole bylines with their dates stand in the same places as names.
  return name && name.length <= MAX_AUTHOR_LENGTH && !/^\P{L}|[:@]|\s\d\d|\s\d,/u.test(name) ? name : undefined;
}

function tailOf({ children }: Element): string | [] {
  const parts = children.filter(isTag);
  return (parts.length > 1 && nameIn(parts.at(-1)!)) || [];
}

function storyTitleOf(page: ParsedPage, raw: RawMetadata, linked: LinkedData, others: Texts): string | undefined {
  const { values, headings } = raw;
  const site = values.get('og:site_name');
  // Some sites keep the <h1> for their logo.
  const shown = headings.some(Boolean)
    ? headings
    : page
        .all('h2')
        .slice(0, MAX_SUBHEADINGS)
        .map(nameIn)
        .filter((text) => text && others.includes(text));
  const own = (text?: string): string | undefined => (text && text !== site ? titleOf(text, shown, site) : undefined);
  return headlineOf({
    headings: shown.filter((text): text is string => !!text && text !== site),
    tails: page.all('h1').slice(0, MAX_SUBHEADINGS).flatMap(tailOf),
    linked: own(linked.headline),
    social: own(values.get('og:title')),
    title: values.get('<title>'),
    isNews: linkedItemsOf(page).some((item) => hasType(item, /NewsArticle/)),
  });
}

function pageTitleOf(page: ParsedPage, raw: RawMetadata, linked: LinkedData, url?: string): string | undefined {
  const { values, headings, firstHeading } = raw;
  const others = [values.get('og:title'), linked.headline, headings.findLast(Boolean), values.get('twitter:title')];
  const isStory =
    /article/i.test(values.get('og:type') ?? '') ||
    values.has('article:published_time') ||
    linkedItemsOf(page).some((item) => hasType(item, ARTICLE_TYPE));
  const headline = isStory ? storyTitleOf(page, raw, linked, others) : undefined;
  const title = headline ?? titleOf(values.get('<title>'), others, values.get('og:site_name'));
  return (title && firstHeading && topicOf(page, firstHeading, title, url)) ?? title;
}

/** The first name that is not the site's own, which templates give where they know no better. */
function pageAuthorOf({ values }: RawMetadata, linked: LinkedData, url = ''): string | undefined {
  const isCard = AUTHOR_LABEL.test(values.get('twitter:label1') ?? '');
  const texts = [
    linked.author,
    ...AUTHOR_KEYS.map((key) => values.get(key)),
    isCard ? values.get('twitter:data1') : '',
  ];
  const names = texts.map(authorOf).filter((name) => name !== undefined);
  if (names.length < 2) return names[0];
  const siteNames = [values.get('og:site_name'), linked.publisher, URL.parse(url)?.hostname.split('.').at(-2)];
  const lettersOf = (text = ''): string => text.toLowerCase().replace(/\P{L}/gu, '');
  const isSite = (name: string): boolean =>
    /\w\.[a-z]{2,3}\b/.test(name) || siteNames.some((site) => lettersOf(site) === lettersOf(name));
  return names.find((name) => !isSite(name)) ?? names[0];
}

function firstDateOf(linked: string | undefined, keys: readonly string[], { values }: RawMetadata): string | undefined {
  let date = dateOf(linked);
  for (const key of keys) date ??= dateOf(values.get(key));
  return date;
}

/** What the page states about itself. */
export function readMetadata(page: ParsedPage): Metadata {
  const raw = readRawMetadata(page);
  const { values } = raw;
  const items = linkedItemsOf(page);
  const linked = readLinkedData(items);
  const canonical = values.get('<canonical>');
  // A file:// address is a path on the machine that built the site.
  const canonicalUrl = canonical && URL.parse(canonical, page.url)?.href.match(/^https?:.*/)?.[0];
  const language = values.get('<html>') ?? values.get('content-language') ?? values.get('dc.language');
  const description = values.get('description') ?? values.get('og:description') ?? values.get('twitter:description');
  const metadata: Metadata = {
    title: pageTitleOf(page, raw, linked, page.url ?? canonicalUrl),
    description: description ?? linked.description,
    language: (language ?? linked.language ?? values.get('og:locale'))?.replaceAll('_', '-'),
    author: pageAuthorOf(raw, linked, page.url),
    publishedAt: firstDateOf(linked.published, DATE_KEYS, raw),
    modifiedAt: firstDateOf(linked.modified, MODIFIED_KEYS, raw),
    canonicalUrl,
    breadcrumbs: breadcrumbsOf(items, markedElementsOf(page).trails),
    noindex: raw.robots.some((rules) => /(?:^|[\s,])(?:noindex|none)(?:[\s,]|$)/i.test(rules)) || undefined,
  };
  return Object.fromEntries(Object.entries(metadata).filter((entry) => entry[1] !== undefined));
}
