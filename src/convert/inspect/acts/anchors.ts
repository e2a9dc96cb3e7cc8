import { isTag, isText, type Element } from 'domhandler';
import { wider, type Act } from '../../../link.js';
import { walk } from '../../html/walk.js';
import { remembered } from '../../text/remembered.js';
import { oneLine } from '../../text/spaces.js';
import { hasNofollow } from '../cues.js';
import type { Outline } from '../outline.js';
import { Address, isRandom, SESSION_NAME } from './address.js';
import { isGrave, termsOf, verbIn, type Verb } from './verbs.js';

const METHOD_ATTRIBUTE = /^data-(turbo-|ajax-|http-|request-)?method$/;
const SENDING_ATTRIBUTE = /^(?:data-)?(?:hx-)(post|put|patch|delete)$|^data-(post)$/;
const WRITING_METHOD = /^(post|put|patch|delete)$/i;
const ASKS_FIRST = /confirm\w*\s*\(/i;
const SUBMITS = /\.(request)?submit\s*\(/i;
/** The names of classes and icons are English on a site in any language. */
const GRAVE_NAME =
  /(?<![a-z])(log-?(out|off)|sign[-_]?out|right-from-bracket|(submit)?delete|trash|remove(?!-(?!item|link|btn|button|icon))|destructive|(btn|button|is)-+(outline-)?danger)(?![a-z])/;
const VISITOR_NAME =
  /(?<![a-z])(add[-_]?to[-_]?(cart|basket|bag|wishlist)|cart-plus|(up|down)-?vote|vote-?(up|down|arrow))(?![a-z])/;
const BUTTON_NAME = /(?<![a-z])(btn|button)(?![a-z])/i;
const LETTER = /\p{L}/u;
const CODE_TAGS = new Set(['code', 'tt', 'kbd', 'samp']);
/** Anything longer is a title or a teaser. */
const MAX_LABEL_LENGTH = 48;
const MAX_LABEL_NODES = 12;
const MIN_LINKS_FOR_HABIT = 5;
/** Only so long a value can be a token. */
const LONG_VALUE = /\?.*=[^&]{10}/;

/** What one `<a>` or `<area>` shows of itself. */
interface Look {
  readonly method?: string;
  readonly asksFirst: boolean;
  readonly isNofollow: boolean;
  readonly isButton: boolean;
  readonly label?: { readonly text: string; readonly verb: Verb; readonly isCode: boolean };
  readonly icon?: 'grave' | 'visitor';
  readonly text: string;
}

/** Judges a page's links by their markup, text and address together. What the address shows alone is left out. */
export class Anchors {
  private formSecrets?: Set<string | undefined>;

  /** On a page that marks all of its links so, nofollow tells nothing. */
  private readonly heedsNofollow: boolean;

  constructor(private readonly outline: Outline) {
    const anchors = outline.all('a');
    this.heedsNofollow = anchors.length < MIN_LINKS_FOR_HABIT || !anchors.every(hasNofollow);
  }

  /** @param elements all of the page's links to `url`. */
  actOf(url: string, elements: readonly Element[]): Act | undefined {
    const looks = elements.map((element) => lookOf(element, this.heedsNofollow));
    const marked = looks.filter(isMarked);
    if (marked.length === 0 && !LONG_VALUE.test(url)) return undefined;
    const address = new Address(new URL(url));
    const isAlsoPlain = looks.some(
      (look) => !look.method && !look.asksFirst && !look.label && !look.icon && !look.isButton,
    );
    return marked.reduce((act, look) => wider(act, judge(look, address, isAlsoPlain)), this.secretIn(address));
  }

  private secretIn({ parameters }: Address): Act | undefined {
    const [name] =
      parameters.find(
        ([name, value]) => isRandom(value) && !SESSION_NAME.test(name) && !/id$/i.test(name) && this.secrets.has(value),
      ) ?? [];
    return name ? { why: `"${name.slice(0, 60)}" holds the token of the page's forms`, needsSignIn: true } : undefined;
  }

  private get secrets(): Set<string | undefined> {
    return (this.formSecrets ??= new Set(
      this.outline
        .all('input', 'meta')
        .map(({ attribs }) =>
          attribs.type === 'hidden'
            ? attribs.value
            : /srf|token/i.test(attribs.name ?? '')
              ? attribs.content
              : undefined,
        ),
    ));
  }
}

function isMarked({ method, asksFirst, isNofollow, isButton, label, icon }: Look): boolean {
  return Boolean(method ?? label ?? icon) || asksFirst || isNofollow || isButton;
}

/** @param isAlsoPlain the page has an ordinary link to the same address, as a shop has to each product. */
function judge(look: Look, address: Address, isAlsoPlain: boolean): Act | undefined {
  const { method, asksFirst, isNofollow, isButton, label, icon } = look;
  const hasText = LETTER.test(look.text);
  const act = (why: string, needsSignIn = true): Act => ({ why, needsSignIn });
  // The address of a record shows it to GET, whatever DELETE and PUT do to it.
  if (method && method !== 'POST' && isAlsoPlain && !address.mayOrder && address.parameters.length === 0)
    return undefined;
  if (method) return act(`it is meant to be sent as ${method}`, !isNofollow);

  const says = `it says "${label?.text}"`;
  const isVisitors = icon === 'visitor' || (label?.verb.kind === 'visitor' && label.verb.others <= Number(isButton));
  const isPressed = isNofollow || isButton || icon !== undefined;
  if (isVisitors && !isAlsoPlain && (address.mayOrder || (isPressed && address.hasObject && !address.isArticle)))
    return act(label ? says : 'it is marked as a button that buys or votes', false);
  if (isNofollow && address.hasObject && (address.hasOrder || (address.verbAct && address.parameters.length > 0)))
    return act('it is nofollow, and its query gives an order', false);
  if (isNofollow && isButton && !isAlsoPlain && address.mayOrder)
    return act('it is a nofollow button that names a record', false);

  if (asksFirst) return act('it asks for confirmation');
  if (label && isOrder(label, isButton, address, isAlsoPlain)) return act(says);
  if (icon === 'grave' && !address.isManualPage && (!hasText || (isButton && address.hasObject) || address.mayOrder))
    return act('it is marked as a button that deletes or signs out');
  if ((isNofollow || isButton) && !isAlsoPlain && address.mayOrder)
    return act(`it is ${isButton ? 'a button' : 'nofollow'}, and its address may give an order`);
  return isNofollow && address.hasOrder ? act('it is nofollow, and its query gives an order') : undefined;
}

function isOrder(
  { text, verb, isCode }: NonNullable<Look['label']>,
  isButton: boolean,
  address: Address,
  isAlsoPlain: boolean,
): boolean {
  // A form's "Cancel" leads back to an ordinary page.
  if (!isGrave(verb)) return verb.others <= Number(isButton) && address.mayOrder && !address.isArticle;
  if (verb.others > 0) return verb.others <= 2 && !isAlsoPlain && !address.isArticle && !/^how\b|\?$/i.test(text);
  const namesCommand =
    isCode || /^[A-Z]+$|\(\)$/.test(text) || (address.isFile && verb.kind === 'destroy' && address.isNamed(text));
  return !(namesCommand && address.isManualPage);
}

function lookOf(anchor: Element, heedsNofollow: boolean): Look {
  const { attribs } = anchor;
  let method: string | undefined;
  let asksFirst = false;
  for (const name in attribs) {
    if (name === 'href' || name === 'class' || name === 'title' || name === 'rel') continue;
    const value = attribs[name]!;
    const isHandler = name.includes('click');
    const sent = METHOD_ATTRIBUTE.test(name) ? value : SENDING_ATTRIBUTE.exec(name)?.slice(1).join('');
    if (sent && WRITING_METHOD.test(sent)) method = sent.toUpperCase();
    else if (isHandler && SUBMITS.test(value)) method ??= 'POST';
    asksFirst ||= name.includes('confirm') || (isHandler && ASKS_FIRST.test(value));
  }

  const labels = [attribs['aria-label'], attribs.title, attribs.alt];
  let names = attribs.class ?? '';
  let text = '';
  let isCode = anchor.parent !== null && isTag(anchor.parent) && CODE_TAGS.has(anchor.parent.name);
  let isButton = attribs.role === 'button' || BUTTON_NAME.test(names);
  let nodes = 0;
  walk(anchor, (node) => {
    if (++nodes > MAX_LABEL_NODES) return false;
    if (isText(node)) text = text ? `${text} ${node.data}` : node.data;
    if (!isTag(node)) return false;
    const { class: classes = '', href = '', alt, title } = node.attribs;
    if (classes || href) names += ` ${classes} ${href}`;
    labels.push(alt ?? title);
    isCode ||= CODE_TAGS.has(node.name);
    isButton ||= node.name === 'button';
    return true;
  });
  if (text.includes('🗑') && !LETTER.test(text)) names += ' trash';
  return {
    method,
    asksFirst,
    isButton,
    text,
    isNofollow: heedsNofollow && hasNofollow(anchor),
    label: labelAmong([text], isCode) ?? labelAmong(labels, isCode),
    icon: names ? iconOf(names.toLowerCase()) : undefined,
  };
}

function iconOf(names: string): Look['icon'] {
  if (VISITOR_NAME.test(names)) return 'visitor';
  return GRAVE_NAME.test(names) ? 'grave' : undefined;
}

/** A site's menus have the same labels on every page. */
const verbOfLabel = remembered((label) => verbIn(termsOf(label)) ?? null);

function labelAmong(texts: readonly (string | undefined)[], isCode: boolean): Look['label'] {
  for (const written of texts) {
    const text = written?.trim();
    const verb = text && text.length <= MAX_LABEL_LENGTH && verbOfLabel(text);
    if (verb && verb.others <= 2) return { text: oneLine(text), verb, isCode };
  }
  return undefined;
}
