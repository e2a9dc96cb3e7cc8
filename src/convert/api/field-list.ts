// Writes fields as nested lists, one line each, and makes an example from them.
import { escapeHtml } from '../documents/markup.js';
import { listOf, nodeOf, stringOf, type Node } from './document.js';
import { ANY_KEY, type Field } from './fields.js';
import { code, described, jsonOf, list } from './markup.js';

const FLAGS = {
  nullable: 'nullable',
  'x-nullable': 'nullable',
  readOnly: 'read-only',
  writeOnly: 'write-only',
  uniqueItems: 'unique items',
  deprecated: 'deprecated',
};
const LIMITS = `const default minimum exclusiveMinimum maximum exclusiveMaximum multipleOf minLength maxLength minItems
  maxItems minProperties maxProperties pattern`.split(/\s+/);
const STAND_INS: Node = { string: 'string', integer: 0, number: 0, boolean: true, array: [], null: null };

const innermost = (field: Field): Field => (field.item ? innermost(field.item) : field);
const literal = (value: unknown): string => code(typeof value === 'string' && value ? value : jsonOf(value));
const exampleIn = ({ example, examples }: Node): unknown => (example !== undefined ? example : listOf(examples)[0]);

/**
 * A field's line and those of the fields within it.
 * @param notes come first in its parentheses.
 */
export function fieldHtml(field: Field, notes: readonly string[] = []): string {
  const { name, type, schema, isRequired } = field;
  const inner = innermost(field);
  const { enum: values, format, discriminator } = inner.schema;
  const example = exampleIn(schema) ?? (inner.fields.length === 0 ? exampleIn(inner.schema) : undefined);
  const discriminant = stringOf(nodeOf(discriminator).propertyName ?? discriminator);
  const label = name === undefined ? escapeHtml(stringOf(schema.title) || type || 'object') : code(name);
  const facts = [
    ...[...notes, label === escapeHtml(type) ? '' : type, stringOf(format)].map(escapeHtml),
    isRequired && 'required',
    ...Object.entries(FLAGS).map(([key, words]) => schema[key] === true && words),
    listOf(values).length > 0 && `one of ${listOf(values).map(literal).join(' | ')}`,
    ...LIMITS.map((key) => schema[key] !== undefined && `${key} ${literal(schema[key])}`),
    discriminant && `told apart by ${code(discriminant)}`,
    example !== undefined && `example ${literal(example)}`,
    inner.isRepeat && 'fields as above',
  ].filter(Boolean);
  const lead = facts.length > 0 ? `${label} (${facts.join(', ')})` : label;
  return described(lead, descriptionOf(field)) + fieldsHtml(field);
}

function descriptionOf({ name, schema, item }: Field): string {
  const bare = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
  const title = stringOf(schema.title);
  // Generators make a title of each field's name.
  const isTelling = name !== undefined && bare(title) !== bare(name);
  return stringOf(schema.description) || (item && descriptionOf(item)) || (isTelling ? title : '');
}

function fieldsHtml(field: Field): string {
  const { fields, choice } = innermost(field);
  const options = choice?.options.length ? [`${choice.label}:${list(choice.options.map((it) => fieldHtml(it)))}`] : [];
  return list([...fields.map((it) => fieldHtml(it)), ...options]);
}

/**
 * The schema's example or, if any of its fields has one, a value with all the fields.
 * @param unsent the flag of the fields that do not travel in this direction.
 */
export function exampleOf(root: Field, unsent?: 'readOnly' | 'writeOnly'): unknown {
  let isStated = false;
  const valueOf = ({ schema, item, fields, choice, type }: Field): unknown => {
    const stated = exampleIn(schema);
    isStated ||= stated !== undefined;
    if (stated !== undefined) return stated;
    if (item) return [valueOf(item)];
    const sent = fields.filter((field) => !(unsent && field.schema[unsent]) && field.name !== ANY_KEY);
    if (sent.length > 0) return Object.fromEntries(sent.map((field) => [field.name, valueOf(field)]));
    if (choice?.options[0]) return valueOf(choice.options[0]);
    return schema.const ?? schema.default ?? listOf(schema.enum)[0] ?? STAND_INS[type.split(' ')[0]!] ?? {};
  };
  const value = valueOf(root);
  return isStated ? value : undefined;
}
