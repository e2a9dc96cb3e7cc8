import type { AnyNode, Element } from 'domhandler';
import type { ContentIndex } from '../../html/content-index.js';
import { elementAfter, findNear, labelOf, parentOf, withClass } from '../../html/markup.js';
import { findElements, textOf } from '../../html/walk.js';
import { create, erase, rewrite, setChildren } from './edit.js';

const hasReferenceClass = withClass('footnote-ref footnote-reference footnote noteref fnref');
const NOTE_ID = /^(?:user-content-)?(?:_?(?:fn|ftn|edn)(?!ref)|(?:foot|end)note(?!-ref)|cite_note|sdfootnote)/i;
/** Without a class or a role to say so, only a link that looks like this is a reference: "Footnotes" is not. */
const PLAIN_MARK = /^(?:\d+|[a-z]|[ivx]+|[*†‡]+)$/;
const MARK = /^[[(]?\s*([\p{L}\p{N}][\p{L}\p{N} _-]{0,19}|[*†‡]+)\s*[\])]?\.?$/u;
const MAX_WRAPPERS = 3;
const NOTE_MAX_NODES = 200;

const markOf = (element: Element): string | undefined => MARK.exec(labelOf(element) ?? '')?.[1]?.trim();

function isReference(link: Element): boolean {
  const { href, role } = link.attribs;
  if (link.name !== 'a' || !href?.startsWith('#') || role === 'doc-backlink') return false;
  const parent = parentOf(link);
  const isMarked =
    role === 'doc-noteref' || hasReferenceClass(link) || (parent?.name === 'sup' && hasReferenceClass(parent));
  if (isMarked) return markOf(link) !== undefined;
  return NOTE_ID.test(href.slice(1)) && PLAIN_MARK.test(markOf(link) ?? '');
}

/** The block that holds a note. Word names an anchor at its start, and older Sphinx the term before it. */
function noteAt(target: Element): Element | undefined {
  if (target.name === 'dt') return elementAfter(target);
  let note: Element | undefined = target;
  for (let up = 0; note && up <= MAX_WRAPPERS; up++, note = parentOf(note)) {
    if (['li', 'aside', 'div', 'p'].includes(note.name)) return note;
    const before: AnyNode | null = note.prev;
    if (before && (before.prev || !/^[\s[]*$/.test(textOf(before)))) break;
  }
  return undefined;
}

/** Drops the note's own number and its links back to the text, which a renderer adds again. */
function dropMarks(note: Element, mark: string, referenceIds: ReadonlySet<string | undefined>): void {
  const isOwnMark = (element: Element): boolean =>
    (['a', 'sup'].includes(element.name) || element.attribs.class === 'label') && markOf(element) === mark;
  const own = findNear(note, 4, isOwnMark);
  if (own) erase(own);
  const leadsBack = ({ name, attribs }: Element): boolean =>
    name === 'a' && !!attribs.href?.startsWith('#') && referenceIds.has(attribs.href.slice(1));
  for (const link of findElements(note, leadsBack)) erase(link);
}

/** Pairs references with their notes as GFM footnotes. Either one alone stays as the link or the text that it is. */
export function repairFootnotes(content: Element, index: ContentIndex): void {
  const references = new Map<string, Element[]>();
  const targets = new Map<string, Element>();
  for (const { element, isInTable } of index.linkEnds) {
    const id = element.attribs.id ?? element.attribs.name;
    // A note follows its first reference, and a table cannot hold one.
    if (id && !isInTable && references.has(id) && !targets.has(id)) targets.set(id, element);
    const wanted = isReference(element) && element.attribs.href?.slice(1);
    if (wanted && !references.get(wanted)?.push(element)) references.set(wanted, [element]);
  }
  const allTargets = new Set(targets.values());
  const labels = new Set<string>();
  for (const [id, target] of targets) {
    const links = references.get(id)?.filter(({ name }) => name === 'a') ?? [];
    const note = noteAt(target);
    const mark = links[0] && markOf(links[0]);
    if (!note || !mark || note === content) continue;
    // A block that also holds the reference, or another note, is more than this note.
    if (findNear(note, NOTE_MAX_NODES, (child) => child === links[0] || (child !== target && allTargets.has(child))))
      continue;
    let label = mark
      .replace(/[^\p{L}\p{N}]+/gu, '-')
      .replace(/^-$/, 'note')
      .toLowerCase();
    if (labels.has(label)) label += `_${labels.size}`;
    labels.add(label);
    dropMarks(
      note,
      mark,
      new Set(links.flatMap((link) => [link.attribs.id, link.attribs.name, parentOf(link)?.attribs.id])),
    );
    if (target.name === 'dt') erase(target);
    // The emptied item still counts, so that notes left in the list keep their numbers.
    setChildren(note, [create('#note', note.children, { label })]);
    for (const link of links) {
      const parent = parentOf(link);
      rewrite(parent?.name === 'sup' && markOf(parent) === markOf(link) ? parent : link, '#note-reference', [], {
        label,
      });
    }
  }
}
