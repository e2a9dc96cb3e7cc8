import { child, descendants, prefixed, valueAt, type Xml } from './xml.js';

const MAX_HEADING_LEVEL = 6;
/** Word's outline level for ordinary text. */
const BODY_LEVEL = 9;
const MAX_LIST_LEVEL = 9;
const MAX_INHERITANCE = 10;
const CODE_BLOCK = /^(html preformatted|preformatted text|source ?code|code( ?block)?|macro( text)?)$/i;
const CODE_SPAN = /^(html (code|typewriter)|verbatim char|source text|(inline )?code( char)?)$/i;
const QUOTE = /^((intense )?quote|quotations|block (text|quotation))$/i;

/** mammoth's rules for this document's styles. It knows headings only by their English names, and five list levels. */
export function styleMapOf(styles: Xml | undefined): string[] {
  const byId = stylesById(styles);
  const rules = [...byId.values()].flatMap((style) => {
    const name = valueAt(style, 'name') ?? '';
    const matcher = `[style-name='${name.replace(/['\\]/g, '\\$&')}']`;
    if (prefixed(style, 'type') === 'character') {
      if (/^emphasis$/i.test(name)) return `r${matcher} => em`;
      return CODE_SPAN.test(name) ? `r${matcher} => code` : [];
    }
    if (CODE_BLOCK.test(name)) return `p${matcher} => pre:separator('\\n')`;
    if (QUOTE.test(name)) return `p${matcher} => blockquote > p:fresh`;
    const level = /^title$/i.test(name) ? 0 : outlineLevelOf(style, byId);
    return level < BODY_LEVEL ? `p${matcher} => h${Math.min(level + 1, MAX_HEADING_LEVEL)}:fresh` : [];
  });
  for (let level = 6; level <= MAX_LIST_LEVEL; level++) {
    const outer = 'ul|ol > li > '.repeat(level - 1);
    rules.push(
      `p:unordered-list(${level}) => ${outer}ul > li:fresh`,
      `p:ordered-list(${level}) => ${outer}ol > li:fresh`,
    );
  }
  return rules;
}

/** Whether the paragraph may be part of a list, a listing or a quotation. */
export function mayShareBlock(paragraph: Xml, byId: ReadonlyMap<string | undefined, Xml>): boolean {
  const style = byId.get(valueAt(paragraph, 'pPr', 'pStyle'));
  const numberingOf = (holder: Xml): Xml | undefined => child(holder, 'pPr', 'numPr');
  const name = valueAt(style, 'name') ?? '';
  return !!(numberingOf(paragraph) ?? inherited(style, byId, numberingOf)) || CODE_BLOCK.test(name) || QUOTE.test(name);
}

export function stylesById(styles: Xml | undefined): ReadonlyMap<string | undefined, Xml> {
  return new Map(descendants(styles, 'style').map((style) => [prefixed(style, 'styleId'), style]));
}

/** A setting of the style, or of the nearest that it is based on and that has one. */
export function inherited<Value>(
  style: Xml | undefined,
  byId: ReadonlyMap<string | undefined, Xml>,
  read: (style: Xml) => Value | undefined,
): Value | undefined {
  let at = style;
  for (let step = 0; at && step < MAX_INHERITANCE; step++) {
    const value = read(at);
    if (value !== undefined) return value;
    at = byId.get(valueAt(at, 'basedOn'));
  }
  return undefined;
}

function outlineLevelOf(style: Xml, byId: ReadonlyMap<string | undefined, Xml>): number {
  return Number(inherited(style, byId, (at) => valueAt(at, 'pPr', 'outlineLvl')) ?? BODY_LEVEL);
}
