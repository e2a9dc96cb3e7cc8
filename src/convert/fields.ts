import { isTag, isText, type Element } from 'domhandler';
import type { ContentRules } from '../model.js';
import type { Draft } from './draft.js';
import { elementsMatching } from './extract/selectors.js';
import type { ParsedPage } from './html/parse.js';
import { walk } from './html/walk.js';
import { missedField } from './misses.js';
import { oneLine } from './text/spaces.js';

const MAX_FIELD_LENGTH = 2000;
const UNREAD = new Set(['script', 'style', 'template']);
const APART = /^(br|p|div|li|dt|dd|td|th|tr|h[1-6])$/;
/** Where an element without text has its value. */
const VALUE_ATTRIBUTES = ['content', 'value', 'datetime', 'href', 'alt', 'src'];

/** Adds the user's fields. They are read from the whole page, whatever extraction keeps of it. */
export function withFields(draft: Draft, { document }: ParsedPage, { fields: selectors }: ContentRules): Draft {
  if (!selectors) return draft;
  const { extraction } = draft;
  const warnings = [...extraction.warnings];
  const fields: Record<string, string> = {};
  for (const [name, selector] of Object.entries(selectors)) {
    const match = elementsMatching(document, selector).find(valueOf);
    if (match) fields[name] = [...valueOf(match)].slice(0, MAX_FIELD_LENGTH).join('');
    else warnings.push(missedField(name, selector));
  }
  const metadata = { ...(extraction.metadata ?? draft.metadata), ...(Object.keys(fields).length > 0 && { fields }) };
  return { ...draft, extraction: { ...extraction, warnings, metadata } };
}

function valueOf(element: Element): string {
  let text = '';
  const isApart = (node: unknown): boolean => APART.test((node as Element | null)?.name ?? '');
  walk(element, (node) => {
    if (isApart(node) || isApart(node.prev)) text += ' ';
    if (isText(node)) text += node.data;
    return !(isTag(node) && UNREAD.has(node.name));
  });
  return [text, ...VALUE_ATTRIBUTES.map((name) => element.attribs[name] ?? '')].map(oneLine).find(Boolean) ?? '';
}
