import { isTag, type Element } from 'domhandler';
import { elementBefore, HEADING_TAGS } from '../html/markup.js';
import { REGIONS } from '../vocabulary.js';

/** What an element is for, as bits, so that a box can hold the roles of all its ancestors in one number. */
export const Role = {
  navigation: 1 << 0,
  header: 1 << 1,
  footer: 1 << 2,
  aside: 1 << 3,
  dialog: 1 << 4,
  form: 1 << 5,
  main: 1 << 6,
  article: 1 << 7,
  heading: 1 << 8,
  paragraph: 1 << 9,
  list: 1 << 10,
  item: 1 << 11,
  definitions: 1 << 12,
  table: 1 << 13,
  cell: 1 << 14,
  code: 1 << 15,
  quote: 1 << 16,
  figure: 1 << 17,
  /** Shown when the reader asks: a tab, an accordion, `<details>`. */
  panel: 1 << 18,
  /** Names a panel. */
  label: 1 << 19,
  link: 1 << 20,
  control: 1 << 21,
  emphasis: 1 << 22,
  ariaHidden: 1 << 23,
  hidden: 1 << 24,
  /** Its class or id says that it is boilerplate. */
  namedBoilerplate: 1 << 25,
  namedComments: 1 << 26,
  namedTitle: 1 << 27,
  /** Its class or id says that it is a table of contents. */
  namedContents: 1 << 28,
  /** It starts a new line. */
  block: 1 << 29,
  /** An image, a player or a formula: content that has no words of its own. */
  media: 1 << 30,
} as const;

/** The roles of what a site puts around its content. */
export const BOILERPLATE =
  Role.navigation | Role.header | Role.footer | Role.aside | Role.dialog | Role.form | Role.namedBoilerplate;

/** The regions that no content stands in, where a header or a form may be part of it. */
export const AROUND_CONTENT = Role.navigation | Role.footer | Role.aside | Role.dialog;

/** The roles with which a page marks its content. */
export const LANDMARK = Role.main | Role.article;

function rolesByName(groups: readonly (readonly [number, string])[]): ReadonlyMap<string, number> {
  return new Map(groups.flatMap(([roles, names]) => names.split(' ').map((name) => [name, roles] as const)));
}

const regions = Object.keys(REGIONS) as (keyof typeof REGIONS)[];

const TAG_ROLES = rolesByName([
  [Role.block, 'body div section address center fieldset hgroup hr legend caption figcaption thead tbody tfoot tr'],
  ...regions.map((name) => [Role.block | Role[name], REGIONS[name].tags] as const),
  [Role.block | Role.main, 'main'],
  [Role.block | Role.article, 'article'],
  [Role.block | Role.heading, 'h1 h2 h3 h4 h5 h6'],
  [Role.block | Role.paragraph, 'p'],
  [Role.block | Role.list, 'ul ol menu dir'],
  [Role.block | Role.item, 'li dt dd'],
  [Role.block | Role.definitions, 'dl'],
  [Role.block | Role.table, 'table'],
  [Role.block | Role.cell, 'td th'],
  [Role.block | Role.code, 'pre listing xmp plaintext'],
  [Role.block | Role.quote, 'blockquote'],
  [Role.block | Role.figure, 'figure'],
  [Role.block | Role.panel, 'details'],
  [Role.block | Role.label, 'summary'],
  [Role.code, 'code tt kbd samp var'],
  [Role.link, 'a'],
  [Role.control, 'button label input select textarea'],
  [Role.emphasis, 'b strong i em'],
  [Role.media, 'img svg video audio iframe frame embed canvas math script'],
]);

const ARIA_ROLES = rolesByName([
  ...regions.map((name) => [Role[name], REGIONS[name].roles] as const),
  [Role.main, 'main'],
  [Role.article, 'article'],
  [Role.panel, 'tabpanel'],
  [Role.label, 'tab tablist'],
  [Role.control, 'button'],
]);

const HIDING_STYLE = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;
const PANEL_NAME = /tab(?!le)|pane|accordion|collaps|expand|toggle|answer|faq|spoiler|code-?(?:group|block)/i;
const MATH_NAME = /math|katex|mjx/i;
/** React streams parts of a page in hidden boxes with such ids, and a script moves them into place. */
const STREAMED_ID = /^S:[\da-f]+$/;

/** Whether what stands just before the element, or the button in a heading there, opens it. */
function followsToggle(element: Element): boolean {
  const before = elementBefore(element);
  if (!before) return false;
  const toggle = (HEADING_TAGS.has(before.name) && before.children.find(isTag)) || before;
  return 'aria-expanded' in toggle.attribs || 'aria-expanded' in before.attribs;
}

function hiddenRole(element: Element): number {
  const { name, attribs } = element;
  const { hidden, id = '' } = attribs;
  const names = `${attribs.class ?? ''} ${id}`;
  // The hidden twin of a drawn formula holds its source.
  if (STREAMED_ID.test(id) || MATH_NAME.test(names)) return 0;
  const opens = hidden === 'until-found' || attribs.role === 'tabpanel' || attribs.role === 'region';
  // A hidden definition is an answer that its question opens.
  return opens || name === 'dd' || PANEL_NAME.test(names) || followsToggle(element) ? Role.panel : Role.hidden;
}

export const isBlockTag = ({ name }: Element): boolean => ((TAG_ROLES.get(name) ?? 0) & Role.block) !== 0;

export function rolesOf(element: Element): number {
  const { name, attribs } = element;
  let roles = TAG_ROLES.get(name) ?? 0;
  // Most elements have an attribute or two, and asking for an absent one is slow.
  for (const key in attribs)
    if (key === 'role') roles |= ARIA_ROLES.get(attribs[key]!) ?? 0;
    else if (key === 'aria-hidden') roles |= attribs[key] === 'true' ? Role.ariaHidden : 0;
    else if (key === 'hidden' || (key === 'style' && HIDING_STYLE.test(attribs[key]!))) roles |= hiddenRole(element);
  if (name === 'dialog' && attribs.open === undefined) roles |= Role.hidden;
  if (name === 'a' && attribs.href === undefined) roles &= ~Role.link;
  return roles;
}

const UNSEEN_TAGS = new Set('title meta link base style template noscript noembed noframes datalist xml'.split(' '));

/** True for what a browser never draws. A script that holds TeX stands for a formula. */
export function isUnseen({ name, attribs }: Element): boolean {
  return name === 'script' ? !attribs.type?.startsWith('math/') : UNSEEN_TAGS.has(name);
}
