import { stylesById } from './docx-styles.js';
import { child, children, descendants, prefixed, valueAt, type Xml } from './xml.js';

/** Private-use characters around a paragraph's number and its label, which carry them through mammoth. */
const MARKER = /\uf8f0(\d+):([\d.]*)\uf8f1/g;
const MARKED_BLOCK = new RegExp(`(<ol><li>|<h[1-6]>)((?:<[^>]*>)*)${MARKER.source}`, 'g');

/** Whether a tracked change has taken the paragraph's end away. */
export const isJoinedToNext = (paragraph: Xml): boolean =>
  ['del', 'moveFrom'].some((change) => child(paragraph, 'pPr', 'rPr', change));

/** Word works out numbers as it shows a document. mammoth starts every list at 1, and numbers no heading. */
export class Numbering {
  readonly #lists: ReadonlyMap<string | undefined, Xml>;
  readonly #definitions: ReadonlyMap<string | undefined, Xml>;
  readonly #styles: ReadonlyMap<string | undefined, Xml>;
  /** Lists with one definition go on counting from each other, unless one says where it starts. */
  readonly #counters = new Map<Xml, (number | undefined)[]>();
  readonly #started = new Set<string>();

  constructor(numbering: Xml | undefined, styles: Xml | undefined) {
    const byId = (root: Xml | undefined, name: string, id: string): Map<string | undefined, Xml> =>
      new Map(descendants(root, name).map((element) => [prefixed(element, id), element]));
    this.#lists = byId(numbering, 'num', 'numId');
    this.#definitions = byId(numbering, 'abstractNum', 'abstractNumId');
    this.#styles = stylesById(styles);
  }

  /** The marker for a numbered paragraph. Call it on each paragraph in order. */
  markerFor(paragraph: Xml): string | undefined {
    const style = this.#styles.get(valueAt(paragraph, 'pPr', 'pStyle'));
    const setting = (name: string): string | undefined =>
      valueAt(paragraph, 'pPr', 'numPr', name) ?? valueAt(style, 'pPr', 'numPr', name);
    const [id, depth = '0'] = [setting('numId'), setting('ilvl')];
    const list = this.#lists.get(id);
    const definition = this.#definitions.get(valueAt(list, 'abstractNumId'));
    const levelAt = (parent: Xml | undefined, name: string, at: string): Xml | undefined =>
      children(parent, name).find((level) => prefixed(level, 'ilvl') === at);
    const level = levelAt(definition, 'lvl', depth);
    if (!definition || !level || !/^[0-8]$/.test(depth)) return undefined;
    if (isJoinedToNext(paragraph)) return undefined;

    const counts = this.#counters.get(definition) ?? [];
    const restart = this.#started.has(`${id} ${depth}`)
      ? undefined
      : valueAt(levelAt(list, 'lvlOverride', depth), 'startOverride');
    const before = counts[Number(depth)];
    const number = Number(restart ?? (before === undefined ? (valueAt(level, 'start') ?? 1) : before + 1)) || 0;
    counts.length = Number(depth);
    counts.push(number);
    this.#counters.set(definition, counts);
    this.#started.add(`${id} ${depth}`);

    const format = valueAt(level, 'numFmt');
    if (format === 'bullet' || format === 'none') return undefined;
    const places = format === 'decimal' ? (valueAt(level, 'lvlText')?.match(/(?<=%)\d/g) ?? []) : [];
    return `\uf8f0${Math.abs(number)}:${places.map((place) => counts[Number(place) - 1] ?? 1).join('.')}\uf8f1`;
  }
}

/** Turns the markers in mammoth's HTML into the starts of lists and the numbers of headings. */
export function applyNumbers(html: string): string {
  return html
    .replace(MARKED_BLOCK, (_, opening: string, inner: string, number: string, label: string) =>
      opening.startsWith('<ol') ? `<ol start="${number}"><li>${inner}` : `${opening}${label && `${label} `}${inner}`,
    )
    .replace(MARKER, '');
}
