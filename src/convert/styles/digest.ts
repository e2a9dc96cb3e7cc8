import { hash } from 'node:crypto';
import type { Atrule, CssNode, List } from 'css-tree';
import parse from 'css-tree/parser';
import { readDeclarations, type Declaration } from './declarations.js';
import { readSelectors } from './selectors.js';
import type { Sheet } from '../../sheet.js';
import type { Digest, SheetLink, StyleRule } from './rule.js';

/** What holds for all the rules in a block. */
interface Scope extends Pick<StyleRule, 'isConditional' | 'layer'> {
  readonly selector?: string;
  readonly depth: number;
}

const MAX_DEPTH = 12;
const MAX_SELECTOR_LENGTH = 20_000;
const STRUCTURE_ONLY = { parseValue: false, parseRulePrelude: false, parseAtrulePrelude: false };
const IMPORT = /^(?:url\(\s*)?(?:"([^"]*)"|'([^']*)'|([^\s)]+))\s*\)?\s*(layer(?:\([^)]*\))?)?(.*)$/is;

/** On which screens a list of media queries holds. */
export function screensOf(media = ''): 'all' | 'some' | 'none' {
  if (!media) return 'all';
  const queries = media.split(',').map((query) =>
    query
      .trim()
      .toLowerCase()
      .replace(/^only\s+/, ''),
  );
  if (queries.some((query) => /^(?:|all|screen|not print)$/.test(query))) return 'all';
  return queries.every((query) => /^(?:print|speech|aural)\b/.test(query)) ? 'none' : 'some';
}

const rawOf = (node: CssNode | null): string =>
  node?.type === 'Raw' ? node.value.replace(/\/\*.*?\*\//gs, '').trim() : '';

function nested(selector: string, outer: string | undefined): string {
  if (!outer) return selector;
  const parent = `:is(${outer})`;
  const whole = (part: string): string =>
    /(?<!\\)&/.test(part) ? part.replace(/(?<!\\)&/g, () => parent) : `${parent} ${part}`;
  return selector
    .split(/,(?![^(]*\))/)
    .map(whole)
    .join();
}

class SheetReader implements Digest {
  readonly imports: SheetLink[] = [];
  readonly rules: StyleRule[] = [];

  read(css: string, scope: Scope): void {
    const sheet = parse(css, STRUCTURE_ONLY);
    if (sheet.type === 'StyleSheet') this.readBlock(sheet.children, scope);
  }

  private readBlock(nodes: List<CssNode>, outer: Scope): void {
    if (outer.depth > MAX_DEPTH) return;
    const scope = { ...outer, depth: outer.depth + 1 };
    let declarations: Declaration[] = [];
    for (const node of nodes) {
      const text = node.type === 'Declaration' ? `${node.property}:${rawOf(node.value)}` : rawOf(node);
      if (node.type === 'Declaration' && !text.includes('{')) {
        declarations.push([node.property, rawOf(node.value), !!node.important]);
        continue;
      }
      this.add(declarations, scope);
      declarations = [];
      if (node.type === 'Atrule') this.readAtRule(node, scope);
      else if (node.type === 'Rule') {
        const selector = nested(rawOf(node.prelude), scope.selector);
        if (selector.length <= MAX_SELECTOR_LENGTH) this.readBlock(node.block.children, { ...scope, selector });
      }
      // The parser takes a nested rule that does not start with & for a bad declaration.
      else if (scope.selector && text.includes('{') && !text.startsWith('--')) this.read(text, scope);
    }
    this.add(declarations, scope);
  }

  private readAtRule({ name, prelude, block }: Atrule, scope: Scope): void {
    const [kind, condition] = [name.toLowerCase(), rawOf(prelude)];
    if (kind === 'import') {
      const [, double, single, bare, layer, media] = IMPORT.exec(condition) ?? [];
      const [url, screens] = [double ?? single ?? bare, screensOf(media)];
      if (url && screens !== 'none') this.imports.push({ url, layer, isConditional: screens === 'some' || undefined });
    }
    if (!block) return;
    if (kind === 'layer')
      return this.readBlock(block.children, { ...scope, layer: `${scope.layer ?? ''}.${condition}` });
    const screens =
      kind === 'media' ? screensOf(condition) : /^(?:supports|container|scope)$/.test(kind) ? 'some' : 'none';
    if (screens !== 'none')
      this.readBlock(block.children, screens === 'all' ? scope : { ...scope, isConditional: true });
  }

  private add(declarations: readonly Declaration[], { selector, isConditional, layer }: Scope): void {
    const found = selector && readDeclarations(declarations);
    // Of what holds on some screens only, all that counts is whether it shows something.
    if (!found || (isConditional && !(found.style.display ?? found.style.visibility ?? found.style.clip))) return;
    for (const facts of readSelectors(selector)) this.rules.push({ ...facts, ...found, isConditional, layer });
  }
}

/** The few rules of a style sheet that bear on what a page says. Broken parts are passed over as a browser does. */
export function digestOf(css: string): Digest {
  const reader = new SheetReader();
  reader.read(css, { depth: 0 });
  return reader;
}

/** @param url what its imports start from. */
export function sheetOf(bytes: Uint8Array, url: string): Sheet {
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  const { imports, rules } = digestOf(new TextDecoder(encoding).decode(bytes));
  const absolute = imports.map((link) => ({ ...link, url: URL.parse(link.url, url)?.href ?? '' }));
  const json = JSON.stringify({ imports: absolute, rules } satisfies Digest);
  return { id: hash('sha1', json, 'base64url'), json };
}
