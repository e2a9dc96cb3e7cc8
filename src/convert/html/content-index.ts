import { isTag, type AnyNode, type Element } from 'domhandler';
import { gutterOf, isCodeBlock, isSignature } from './code.js';
import { embedOf, standInOf } from './embeds.js';
import { HEADING_TAGS, UNSEEN_TAGS } from './markup.js';
import { formulaOf, type Formula } from './math.js';
import { isLayoutTable } from './tables.js';
import { traverse, type Leave } from './traverse.js';
import { isListingControl, isTooltip, isUiControl } from './ui-controls.js';

/** What an element is, where that is more than its tag says. */
export type ElementKind =
  | { readonly type: 'control' | 'listing' | 'signature' | 'layoutTable' }
  | ({ readonly type: 'formula' } & Formula)
  | { readonly type: 'standIn'; readonly text: string }
  | { readonly type: 'embed'; readonly label: string; readonly url: string };

export interface ContentIndex {
  kindOf(element: Element): ElementKind | undefined;
  readonly headings: readonly Element[];
  /** Outside listings and in document order, the links into the page and all that they could lead to. */
  readonly linkEnds: readonly { readonly element: Element; readonly isInTable: boolean }[];
}

function classify(element: Element, isInLayoutTable: boolean): ElementKind | undefined {
  if (isUiControl(element)) return { type: 'control' };
  const formula = formulaOf(element);
  if (formula) return { type: 'formula', ...formula };
  const text = isTooltip(element) ? '' : standInOf(element, isInLayoutTable);
  if (text !== undefined) return { type: 'standIn', text };
  const embed = embedOf(element);
  if (embed) return { type: 'embed', ...embed };
  if (isCodeBlock(element, isInLayoutTable)) return { type: 'listing' };
  if (isSignature(element)) return { type: 'signature' };
  return element.name === 'table' && isLayoutTable(element) ? { type: 'layoutTable' } : undefined;
}

/** Classifies each element once, and changes nothing. `visit` rides along, and sees only the nodes that show. */
export function indexContent(
  content: Element,
  visit?: (node: AnyNode, kind?: ElementKind) => Leave | false,
): ContentIndex {
  // A kind goes with the attributes: a repair that moves them to a new element moves it, and one that replaces them ends it.
  const kinds = new Map<Element['attribs'], ElementKind>();
  const headings: Element[] = [];
  const linkEnds: ContentIndex['linkEnds'][number][] = [];
  let table: 'layout' | 'data' | undefined;
  let listing: { gutter: Element | undefined } | undefined;

  const note = (element: Element): ElementKind | undefined => {
    if (listing) return element === listing.gutter || isListingControl(element) ? { type: 'control' } : undefined;
    const { name, attribs } = element;
    if (HEADING_TAGS.has(name)) headings.push(element);
    const kind = classify(element, table === 'layout');
    if (!isCode(kind) && (attribs.id || attribs.name || attribs.href?.startsWith('#')))
      linkEnds.push({ element, isInTable: table !== undefined });
    return kind;
  };

  traverse(content, (node) => {
    if (!isTag(node)) return visit?.(node);
    const kind = note(node);
    if (kind) kinds.set(node.attribs, kind);
    const leave = visit?.(node, kind);
    if (UNSEEN_TAGS.has(node.name) || (kind && !isCode(kind) && kind.type !== 'layoutTable')) return false;
    if (!kind && node.name !== 'table') return leave || undefined;
    const outer = { table, listing };
    if (isCode(kind)) listing = { gutter: node.name === 'table' ? gutterOf(node) : undefined };
    else table = kind ? 'layout' : 'data';
    return () => {
      ({ table, listing } = outer);
      if (leave) leave();
    };
  });
  return { kindOf: ({ attribs }) => kinds.get(attribs), headings, linkEnds };
}

const isCode = (kind: ElementKind | undefined): boolean => kind?.type === 'listing' || kind?.type === 'signature';
