import { isText, type AnyNode, type Element } from 'domhandler';
import { findNear, HEADING_TAGS, labelOf, tagSet, withClass } from '../../html/markup.js';
import { firstChildOf, nextOutside } from '../../html/walk.js';
import { erase, labelLine, moveOut, rewrite } from './edit.js';

const KINDS: readonly (readonly [kind: string, words: RegExp])[] = Object.entries({
  Caution: 'caution|danger|error|failure|bug',
  Warning: 'warning|warn|attention',
  Important: 'important',
  Tip: 'tip|hint|success',
  Note: 'note|info|information|seealso',
}).map(([kind, words]) => [kind, new RegExp(`(?:^|[\\s_-])(?:${words})(?:\\s|$)`)]);

const BOX_TAGS = tagSet('aside blockquote details div dl p section');
/** These are admonitions of some kind, a note when no other is named. */
const hasBoxClass = withClass('admonition admonitionblock theme-admonition markdown-alert notecard starlight-aside');
/** These are admonitions only when a kind is named. */
const hasKindClass = withClass(`
  alert callout custom-block notice hint confluence-information-macro
  note tip warning warn caution important danger attention`);
const hasTitleClass = withClass(String.raw`
  title admonition-title admonitionHeading\S* admonition-heading custom-block-title markdown-alert-title
  callout-title(?:-container)? alert-heading starlight-aside__title`);
const TITLE_MAX_NODES_AHEAD = 16;

function kindOf(box: Element): string | undefined {
  if (!BOX_TAGS.has(box.name)) return undefined;
  const isBox = hasBoxClass(box);
  if (!isBox && !hasKindClass(box)) return undefined;
  const names = `${box.attribs.class} ${box.attribs['data-callout'] ?? ''}`;
  const named = KINDS.find(([, words]) => words.test(names))?.[0];
  return named ?? (isBox ? 'Note' : undefined);
}

/** The element that titles the box, when no text comes before it. */
function titleOf(box: Element, kind: string): Element | undefined {
  const title = findNear(
    box,
    TITLE_MAX_NODES_AHEAD,
    (child) =>
      hasTitleClass(child) ||
      ['summary', 'dt'].includes(child.name) ||
      (child.name === 'th' && child.attribs.align === 'left' && !child.next?.next) ||
      ((HEADING_TAGS.has(child.name) || child.name === 'strong' || child.name === 'b') && saysOnly(kind, child)),
  );
  let node: AnyNode | null | undefined = box.children[0];
  while (title && node && node !== title) {
    if (isText(node) && node.data.trim()) return undefined;
    node = firstChildOf(node) ?? nextOutside(node, box);
  }
  return title;
}

const saysOnly = (kind: string, title: Element): boolean =>
  labelOf(title)?.replace(/:$/, '').toUpperCase() === kind.toUpperCase();

/** Marks a note or warning box as a GFM alert. A title that says more than the alert's own stays, in bold. */
export function repairAdmonition(box: Element): void {
  const kind = kindOf(box);
  if (!kind) return;
  const title = titleOf(box, kind);
  // A cell stays in its table, which is known as a layout by its shape.
  if (title?.name === 'th') rewrite(title, 'th', saysOnly(kind, title) ? [] : [labelLine(title.children)]);
  else if (title && saysOnly(kind, title)) erase(title);
  else if (title) rewrite(title, 'div', [labelLine(title.children)]);
  box.attribs = {};
  rewrite(box, '#alert', [moveOut(box)], { kind });
}
