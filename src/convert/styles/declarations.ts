import type { Declarations, Property, Style } from './rule.js';

export type Declaration = readonly [name: string, value: string, isImportant: boolean];

const MONOSPACE = /mono(?!type)|courier|consolas|menlo|monaco|\bcode\b/;
const NO_AREA = /^rect\((?:[01](?:px)?[\s,]*){4}\)$|^inset\((?:50|100)%\)$/;
const FAR_OFF = /^-(?:\d{4,}px|\d{3,}r?em)$/;
const MARKER = /(?:lower|upper)-(?:alpha|latin|roman|greek)|decimal|none/;

/** What a declaration says of the properties that shape the Markdown. */
function styleOf(name: string, value: string): Style | undefined {
  switch (name) {
    case 'display':
    case 'visibility':
      return { [name]: value };
    case 'clip':
    case 'clip-path':
      return NO_AREA.test(value) ? { clip: value } : /^(?:auto|none|unset)$/.test(value) ? { clip: 'none' } : undefined;
    case 'left':
      return FAR_OFF.test(value) ? { clip: 'left' } : undefined;
    case 'white-space':
      return { whiteSpace: value };
    case 'font':
    case 'font-family':
      return MONOSPACE.test(value) ? { font: 'monospace' } : undefined;
    case 'flex-direction':
    case 'flex-flow':
      return { direction: value.includes('column') ? 'column' : 'row' };
    case 'list-style':
    case 'list-style-type':
      return { marker: MARKER.exec(value)?.[0] ?? 'other' };
    case 'cursor':
      return value === 'pointer' ? { cursor: value } : undefined;
    default:
      return undefined;
  }
}

/** Undefined when none of them matters. */
export function readDeclarations(declarations: readonly Declaration[]): Declarations | undefined {
  let style: Style | undefined;
  let important: Property[] | undefined;
  for (const [name, value, isImportant] of declarations) {
    const found = styleOf(
      name.trim().toLowerCase(),
      value
        .replace(/\/\*.*?\*\//gs, '')
        .trim()
        .toLowerCase(),
    );
    const [property] = Object.keys(found ?? {}) as Property[];
    if (!property || (!isImportant && important?.includes(property))) continue;
    style = { ...style, ...found };
    if (isImportant) (important ??= []).push(property);
  }
  if (style?.visibility && declarations.some(([name]) => /^animation(?:-name)?$/i.test(name))) style.animation = 'some';
  return style && { style, important };
}

const MAY_MATTER = /display|visib|clip|-\d{3}|white-space|font|flex-|list-style|cursor/i;
const PAIR = /(?:^|;)\s*([\w-]+)\s*:([^;!]*)(!\s*important)?/gi;

/** Reads a `style` attribute. Pages have thousands, and a parser would be their main cost. */
export function readStyleAttribute(text: string): Declarations | undefined {
  if (!MAY_MATTER.test(text)) return undefined;
  return readDeclarations(Array.from(text.matchAll(PAIR), ([, name, value, mark]) => [name!, value!, !!mark]));
}
