import type { Element } from 'domhandler';
import { textOf } from './walk.js';
import { WIDGET } from './widgets.js';
import { elementAfter, findNear, labelOf, parentOf, tagSet, withClass, withoutInvisibles } from './markup.js';

const hasGutterClass = withClass(`
  gutter gl ln lnt lnr lineno linenos linenodiv line-?numbers? line-numbers-(?:rows|wrapper) line-?num rouge-gutter
  blob-num hljs-ln-numbers crayon-nums urvanov-syntax-highlighter-nums react-syntax-highlighter-line-number
  cm-gutters CodeMirror-(?:linenumber|gutter-wrapper) src-line-numbers`);

/** In or beside a listing, whether this is its line numbers. The same classes sit on whole listings too. */
export function isGutter(element: Element): boolean {
  const isRustdocNumber = element.name === 'a' && element.attribs['data-nosnippet'] !== undefined;
  if (!hasGutterClass(element) && !isRustdocNumber) return false;
  if ((element.name === 'pre' || element.name === 'code') && !elementAfter(element)) return false;
  const text = labelOf(element);
  return text === undefined ? countsLines(element) : /^[\d\s]*$/.test(text);
}

/** Anywhere else, "gutter" is as likely a column of the page's grid. */
function isGutterBesideListing(element: Element): boolean {
  if (!hasGutterClass(element)) return false;
  return (isOnListingBox(element) || elementAfter(element)?.name === 'pre') && isGutter(element);
}

function countsLines(element: Element): boolean {
  const holdsWords = (child: Element): boolean => /[^\d\s]/.test(labelOf(child) ?? '');
  return !findNear(element, 20, holdsWords) && /^[\d\s]*$/.test(textOf(element));
}

const hasCopyClass = withClass(String.raw`
  copy copybtn copybutton copy-?(?:code-?)?(?:button|btn|icon)\S* copyButton\S* copy-to-clipboard\S* code-copy\S*
  md-clipboard clipboard(?:-\S+)? btn-(?:copy|clipboard) clip-button docsify-copy-code-button`);
const COPY_LABEL = /^(?:(?:copy|copied)(?: code| to clipboard)?!?\s*)+$|^(?:复制|複製|コピー|복사)(?:代码)?$/i;
const TOGGLE_LABEL = /^(?:show|hide|toggle|expand|collapse|try it out)(?: all)?$/i;
const BUTTON_MAX_LENGTH = 40;

function isControl(element: Element): boolean {
  const isButton = element.name === 'button' || element.name === 'clipboard-copy';
  if (!isButton && !hasCopyClass(element)) return false;
  const label = labelOf(element);
  if (label === undefined || label.length > BUTTON_MAX_LENGTH) return false;
  // Outside a button, "copy" is also a class for ordinary text.
  return (
    COPY_LABEL.test(label) ||
    (isButton && (TOGGLE_LABEL.test(label) || (hasCopyClass(element) && /^$|cop/i.test(label))))
  );
}

const hasPermalinkClass = withClass('headerlink header-anchor hash-link anchorjs-link anchor-link sl-anchor-link');
const PERMALINK_SIGN = /^(?:[¶§#🔗⚓◆\p{Co}]|\ufe0f)+$/u;
const BACKLINK_SIGN = /^(?:↩[\ufe0e\ufe0f]?\d*|[↑^])$/;

function isPermalink(element: Element): boolean {
  if (element.name !== 'a' || !element.attribs.href?.includes('#')) return false;
  const label = withoutInvisibles(labelOf(element) ?? 'long');
  if (PERMALINK_SIGN.test(label) || BACKLINK_SIGN.test(label)) return true;
  return hasPermalinkClass(element) && /^(?:|link|permalink.*|section titled.*|link to this.*)$/i.test(label);
}

const hasSkipClass = withClass(String.raw`(?:\S+-)?skip(?:-?link|-?nav|-to-\S+|ToContent\S*)?`);

/** "Skip to content", in any language. */
const isSkipLink = (link: Element): boolean => hasSkipClass(link) && !!link.attribs.href?.startsWith('#');

const hasWidgetClass = withClass(String.raw`
  mw-editsection viewcode-link viewcode-back hideme
  material-icons(?:-\w+)? material-symbols-\w+`);
const hasBacklinksClass = withClass('mw-cite-backlink backrefs fn-backref');
const hasToolbarClass = withClass('lang toolbar example-header language-label code-lang(?:uage)?');
const hasListingClass = withClass(String.raw`language-\S+ code-toolbar code-example highlight code-?block`);
const hasSourceLinkClass = withClass('src srclink');

function isOnListingBox(element: Element): boolean {
  const parent = parentOf(element);
  return parent?.name === 'div' && hasListingClass(parent);
}

/** The language's name or a row of buttons. */
function isListingToolbar(element: Element): boolean {
  return hasToolbarClass(element) && isOnListingBox(element) && labelOf(element) !== undefined;
}

const hasTypesetClass = withClass(String.raw`MathJax(?:_\w+)? mjx-chtml katex(?:-display)?`);

const isTypeset = (element: Element): boolean => element.name === 'mjx-container' || hasTypesetClass(element);

/** What a typesetter drew, when the TeX that it was drawn from follows it. */
function isTypesetCopy(element: Element): boolean {
  if (!isTypeset(element)) return false;
  let next = elementAfter(element);
  if (next && isTypeset(next) && element.attribs.class?.includes('Preview')) next = elementAfter(next);
  return next?.name === 'script' && !!next.attribs.type?.startsWith('math/tex');
}

function isDecoration(image: Element): boolean {
  const { width, height, alt } = image.attribs;
  if (/^[01]$/.test(width ?? '') && /^[01]$/.test(height ?? '')) return true;
  // DocBook sets an icon named "[Note]" beside the title "Note".
  return /^\[.+\]$/.test(alt ?? '') && parentOf(image)?.attribs.rowspan !== undefined;
}

const UNCLASSED_CONTROLS = tagSet('a button clipboard-copy mjx-container');

/** Whether the element serves the page's controls and says nothing: it is dropped on purpose, and is no loss. */
export function isUiControl(element: Element): boolean {
  const { name } = element;
  if (element.attribs[WIDGET] !== undefined) return true;
  if (name === 'img') return isDecoration(element);
  if (
    name === 'a' &&
    (isPermalink(element) ||
      isSkipLink(element) ||
      (hasSourceLinkClass(element) && /^\[?(?:source|src)\]?$/i.test(labelOf(element) ?? '')))
  )
    return true;

  // Most elements end here.
  if (element.attribs.class === undefined && !UNCLASSED_CONTROLS.has(name)) return false;
  return (
    isControl(element) ||
    isGutterBesideListing(element) ||
    isTypesetCopy(element) ||
    isListingToolbar(element) ||
    (name === 'span' && hasBacklinksClass(element)) ||
    (hasWidgetClass(element) && labelOf(element) !== undefined)
  );
}

/** Doxygen follows a listing with a hidden tooltip for each name in it. */
export const isTooltip = (element: Element): boolean =>
  element.attribs.class === 'ttc' && !!findNear(element, 2, ({ attribs }) => attribs.class === 'ttname');

/** Inside a listing, whether the element is no part of the code. */
export function isListingControl(element: Element): boolean {
  return element.name === 'button' || isGutter(element) || isUiControl(element);
}
