import { isTag, isText, type ChildNode, type Element } from 'domhandler';
import { isBlank } from '../text/spaces.js';
import { BLOCK_TAGS, findNear, labelOf, parentOf, tagSet } from './markup.js';
import { isPanelName } from './panel-names.js';
import type { ParsedPage } from './parse.js';
import { findElements, walk } from './walk.js';

/** An attribute that no page can spell. It marks what serves the page's controls and says nothing of its own. */
export const WIDGET = 'is widget';

const MAX_LENGTH = { label: 40, question: 80 };
const MAX_CLIMB = 4;
const NEAR = 40;
const BOX_TAGS = tagSet('div p span small section aside footer form fieldset center');
const CONTENT_TAGS = tagSet('img pre code table dl details h1 h2 iframe video');
/** Markup is in English on any site, so the labels are only for controls that it does not name. */
const ACTION_NAME =
  /(?:^|[\s_-])(?:(?:dis)?like|reply|share|(?:up|down)vote|react(?:ions?)?|copy|bookmark|print)(?:$|[\s_-])/i;
const ACTION_LABEL =
  /^(?:like|reply|share|print|copy|copy (?:link|url|page)(?: to clipboard)?|link copied!?|gefällt mir|antworten|teilen|link kopieren|j['’]aime|répondre|partager|copier le lien|me gusta|responder|compartir|copiar (?:enlace|link)|mi piace|rispondi|condividi|нравится|ответить|поделиться|いいね|返信|点赞|回复|分享|复制链接)$/i;
const AD_LABEL =
  /^\W*(?:advertisement|advert|sponsored|(?:story|article) continues below(?: this)? ad(?:vertisement)?|anzeige|werbung|publicité|publicidad|publicidade|pubblicità|advertentie|reklama|annons|реклама|广告|廣告|広告|광고)[\s:–—-]*$/i;
const WHOLE_WIDGET = /^(?:was this (?:\w+ )?(?:helpful|useful)\?(?:\s*yes\W*no)?|like\W*reply|copy link)$/i;

/** A button, or a link that leads nowhere. One that opens something names it, and is content. */
function isAction({ name, attribs }: Element): boolean {
  const acts =
    name === 'button' ||
    attribs.role === 'button' ||
    (name === 'a' && /^(?:#!?$|javascript:)/i.test(attribs.href ?? ''));
  return (
    acts &&
    attribs.role !== 'tab' &&
    !(attribs['aria-controls'] ?? attribs['aria-expanded'] ?? attribs['aria-selected'])
  );
}

function isKnownAction(action: Element): boolean {
  const { class: classes, 'data-action': name } = action.attribs;
  return (
    ACTION_LABEL.test((labelOf(action) ?? '').replace(/\s*\(?\d+\)?$/, '')) || ACTION_NAME.test(`${classes} ${name}`)
  );
}

/** Whether the box holds only a row of actions, or a question with a button for yes and one for no. */
function isWidget(box: Element): boolean {
  const actions = isAction(box) ? [box] : findElements(box, isAction);
  const labels = actions.map((action) => labelOf(action) ?? '');
  if (labels.some(({ length }) => length > MAX_LENGTH.label)) return false;
  let rest = '';
  if (box !== actions[0])
    walk(box, (node) => {
      if (isText(node)) rest += node.data.trim();
      return !isTag(node) || (node.name !== 'svg' && !isAction(node));
    });
  if (!/\p{L}/u.test(rest)) return actions.some(isKnownAction);
  const isQuestion = rest.length <= MAX_LENGTH.question && /^[^.?？]+[?？؟][^\p{L}\d]*$/u.test(rest);
  return isQuestion && actions.length === 2 && labels.every((own) => /^[^\s\d]{0,8}$/.test(own));
}

/** Text in a sentence, a list, a table or a heading is the author's. */
function standsAlone(element: Element): boolean {
  const label = labelOf(element);
  let box = element;
  for (let up = 0, outer; up < MAX_CLIMB && (outer = parentOf(box)) && labelOf(outer) === label; up++) box = outer;
  if (/^(?:li|d[dt]|t[dh]|h\d|a|label|summary|code|pre|blockquote|figcaption)$/.test(box.name) && box !== element)
    return false;
  const isInLine = (node: ChildNode | null | undefined): boolean =>
    !!node && (isText(node) ? !isBlank(node.data) : isTag(node) && !BLOCK_TAGS.has(node.name) && !isAction(node));
  const beside = (side: 'prev' | 'next'): boolean =>
    isInLine(box[side]) || (!!box[side] && !isTag(box[side]) && isInLine(box[side][side]));
  return BLOCK_TAGS.has(box.name) || !(beside('prev') || beside('next'));
}

function widgetAround(action: Element): Element | undefined {
  let widget: Element | undefined;
  let box: Element | undefined = action;
  for (let up = 0; box && up <= MAX_CLIMB; up++, box = parentOf(box)) {
    if (labelOf(box) === undefined || findNear(box, NEAR, ({ name }) => CONTENT_TAGS.has(name))) break;
    if (isPanelName(box.attribs.class) || /^(?:t[dh]|h\d)$/.test(box.name)) return undefined;
    if ((box === action || BOX_TAGS.has(box.name) || box.name === 'ul') && isWidget(box)) widget = box;
  }
  return widget;
}

function isWidgetLabel(element: Element): boolean {
  const text = element.children.length === 1 ? element.children[0]! : undefined;
  if (!text || !BOX_TAGS.has(element.name) || !isText(text) || text.data.length > MAX_LENGTH.question) return false;
  const label = text.data.trim();
  return label.length > 1 && (AD_LABEL.test(label) || WHOLE_WIDGET.test(label));
}

/** Marks "Was this helpful?", "Like Reply", "Copy link" and "Advertisement", wherever they stand. */
export function markWidgets({ elements }: ParsedPage): void {
  for (const element of elements) {
    const widget = isAction(element) ? widgetAround(element) : isWidgetLabel(element) ? element : undefined;
    if (widget && standsAlone(widget)) widget.attribs[WIDGET] = '';
  }
}
