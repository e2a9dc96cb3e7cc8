// The words by which pages mark their boilerplate. This file imports nothing, so that code in the browser can share it.

/** The parts of a page that stand around its content, with the tags and ARIA roles that mark each. */
export const REGIONS = {
  navigation: { tags: 'nav', roles: 'navigation menu menubar toolbar' },
  header: { tags: 'header', roles: 'banner' },
  footer: { tags: 'footer', roles: 'contentinfo' },
  aside: { tags: 'aside', roles: 'complementary' },
  dialog: { tags: 'dialog', roles: 'dialog alertdialog' },
  form: { tags: 'form search', roles: 'search form' },
} as const;

/** What a word says of an element, as bits. All but the last two are read from names, such as classes and ids. */
export const Term = {
  boilerplate: 1 << 0,
  /** What a template sets into the content: teasers, buttons, a byline. */
  widget: 1 << 1,
  comments: 1 << 2,
  title: 1 << 3,
  contents: 1 << 4,
  tabs: 1 << 5,
  note: 1 << 6,
  /** In a heading, it announces other pages. */
  teaser: 1 << 7,
  /** In a form, it asks for the reader's address. */
  signup: 1 << 8,
} as const;

const GROUPS: readonly (readonly [terms: number, words: string])[] = [
  // Authors' cards bear these names too, so they are no sign of a widget.
  [Term.boilerplate, 'nav navbar navigation navheader navpath subnav topnav sidenav topbar masthead menu menubar'],
  [Term.boilerplate, 'mainmenu submenu consent promo modal skip searchbox editsection noprint navbox catlinks'],
  [Term.boilerplate, 'printfooter comments commentlist disqus respond'],
  [Term.boilerplate | Term.widget, 'sidebar sphinxsidebar footer navfooter breadcrumb breadcrumbs pagination pager'],
  [Term.boilerplate | Term.widget, 'prev cookie cookies share sharing social subscribe advert ad ads feedback'],
  [Term.boilerplate | Term.widget | Term.teaser, 'related newsletter advertisement'],
  [Term.widget | Term.teaser, 'recommended popular trending sponsored author'],
  [Term.widget, 'search bio byline meta tags'],
  // A class named "latest" may be a manual's version.
  [Term.teaser, 'recent latest'],
  [Term.signup, 'newsletter newsletters subscribe unsubscribe inbox privacy'],
  // One comment is no boilerplate: API generators give that name to descriptions.
  [Term.comments, 'comment comments commentlist disqus respond'],
  [Term.title, 'title headline'],
  [Term.contents, 'toc'],
  [Term.tabs, 'tabs'],
  [Term.note, 'footnote footnotes endnotes references bibliography admonition callout note warning caution'],
];

/** The terms of each known word, in lower case. */
export const VOCABULARY = new Map<string, number>();
for (const [terms, words] of GROUPS)
  for (const word of words.split(' ')) VOCABULARY.set(word, (VOCABULARY.get(word) ?? 0) | terms);

/** `has-sidebar` is no sidebar, `anchorWithStickyNavbar` no navbar, and `card-footer` is not the page's. */
export const withoutModifiers = (names: string): string =>
  names.replace(/\b(?:has|with|no|card)[-_]+(?:sidebar|footer|nav|menu|ad)\w*|with[a-z]*(?:navbar|sidebar)/gi, '');

/** The first name of a box whose authors and dates are those of readers or of other pages. */
export const ELSEWHERE_NAME = /^(?:comments?|comment-?list|comments-area|related\S*|sidebar)(?:\s|$)/;
