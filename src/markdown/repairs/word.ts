import { isText, type Element, type Text } from 'domhandler';
import { elementAfter, withClass } from '../../html/markup.js';
import { textOf, walk } from '../../html/walk.js';
import { create, erase, rewrite, setChildren } from './edit.js';

const hasListClass = withClass(String.raw`MsoList(?:Paragraph|Bullet|Number)\w*`);
const hasTitleClass = withClass('MsoTitle');
/** Word types the marker out, and pads it with no-break spaces. */
const TYPED_MARKER = /^\s*(?:\(?([\d.]{1,12}|[a-z]{1,4})[.)]|([\d.]{3,12})|[^\s\w]|[ovnlq])[ \n]?\u00a0/i;
const MARKER_MAX_LENGTH = 200;
const POINTS: Readonly<Record<string, number>> = { in: 72, cm: 28.35, pt: 1 };
const FIRST_INDENT_POINTS = 36;

interface Item {
  readonly depth: number;
  readonly marker: string;
  readonly number: string | undefined;
}

function itemOf(paragraph: Element): Item | undefined {
  if (paragraph.name !== 'p') return undefined;
  const style = paragraph.attribs.style ?? '';
  const level = /mso-list:\s*l\d+\s+level(\d)/.exec(style)?.[1];
  if (!level && !hasListClass(paragraph)) return undefined;
  const [marker = '', number, outline] = TYPED_MARKER.exec(textOf(paragraph).slice(0, MARKER_MAX_LENGTH)) ?? [];
  if (!level && !marker) return undefined;
  // A filtered export keeps only the indent.
  const [, size, unit = 'pt'] = /margin-left:\s*([\d.]+)(in|cm|pt)/.exec(style) ?? [];
  const indent = size ? Number(size) * (POINTS[unit] ?? 1) : FIRST_INDENT_POINTS;
  return { depth: level ? Number(level) * FIRST_INDENT_POINTS : Math.round(indent), marker, number: number ?? outline };
}

function cutLeadingText(paragraph: Element, length: number): void {
  const texts: Text[] = [];
  walk(paragraph, (node) => void (isText(node) && texts.push(node)));
  let left = length;
  for (const text of texts) {
    const cut = Math.min(left, text.data.length);
    text.data = text.data.slice(cut);
    left -= cut;
  }
}

/** Word exports a list as a run of indented paragraphs. This gathers the run that starts at `first`. */
function gatherList(first: Element): void {
  const lists: Element[] = [];
  const open: { depth: number; list: Element }[] = [];
  const itemsOf = new Map<Element, Element[]>();
  for (let paragraph: Element | undefined = first; paragraph; paragraph = elementAfter(paragraph)) {
    const item = itemOf(paragraph);
    if (!item) break;
    const name = item.number ? 'ol' : 'ul';
    const ends = ({ depth, list }: (typeof open)[number]): boolean =>
      depth > item.depth || (depth === item.depth && list.name !== name);
    while (open.slice(-1).some(ends)) open.pop();
    let current = open.at(-1);
    if (current?.depth !== item.depth) {
      const list = create(name, [], { start: /(\d+)\.?$/.exec(item.number ?? '')?.[1] ?? '1' });
      (current ? itemsOf.get(current.list) : lists)?.push(list);
      itemsOf.set(list, []);
      open.push((current = { depth: item.depth, list }));
    }
    cutLeadingText(paragraph, item.marker.length);
    itemsOf.get(current.list)?.push(create('li', paragraph.children));
    erase(paragraph);
  }
  for (const [list, items] of itemsOf) setChildren(list, items);
  rewrite(first, 'div', lists);
}

export function repairWordParagraph(element: Element): void {
  if (element.name !== 'p') return;
  if (hasTitleClass(element)) element.name = 'h1';
  else if (itemOf(element)) gatherList(element);
}
