import { Option, type Command } from 'commander';
import type * as z from 'zod';
import { optionNotes } from '../../options/fields.js';
import { flagOf, parseOptions } from '../../options/parse.js';

const NUMERIC = new Set(['N', 'SECONDS']);

/** Gives `command` a flag for each option of `schema`, and --config. */
export function addFlags(command: Command, schema: z.ZodObject): Command {
  for (const [key, field] of Object.entries(schema.shape as Record<string, z.ZodType>)) {
    const { description, placeholder, repeatable, fileOnly } = optionNotes.get(field)!;
    if (fileOnly) continue;
    const fallback: unknown = field.safeParse(undefined).data;
    const notes = [
      repeatable && 'repeatable',
      /^(string|number)$/.test(typeof fallback) && `default: ${String(fallback)}`,
    ].filter(Boolean);
    const help = notes.length > 0 ? `${description} (${notes.join(', ')})` : description;
    const flag = new Option(placeholder ? `${flagOf(key)} <${placeholder}>` : flagOf(key), help);
    if (repeatable) flag.argParser((value, earlier: string[] | false | undefined) => [...(earlier || []), value]);
    command.addOption(flag);
  }
  return command.option('--config <FILE>', 'Read these options, in camelCase, from YAML or JSON; flags win');
}

/** The config file's options with the flags on top, checked. Flags that are not in `schema` are left to the caller. */
export async function optionsOf<T extends z.ZodObject>(command: Command, schema: T): Promise<z.output<T>> {
  const { config, ...given } = command.opts<{ config?: string }>();
  const flags = Object.fromEntries(Object.entries(given).filter(([key]) => key in schema.shape));
  const saved = config === undefined ? {} : await (await import('../../options/config-file.js')).readConfigFile(config);
  const nameOf = (key: string): string => (key in saved && !(key in flags) ? `key "${key}" in ${config}` : flagOf(key));
  const merged = { ...saved, ...flags };
  for (const [key, field] of Object.entries(schema.shape as Record<string, z.ZodType>)) {
    const value = merged[key];
    const isNumeric = NUMERIC.has(optionNotes.get(field)?.placeholder ?? '');
    if (isNumeric && typeof value === 'string' && /^\s*-?\d*\.?\d+\s*$/.test(value)) merged[key] = Number(value);
  }
  return parseOptions(schema, merged, nameOf);
}

export function addExamples(command: Command, ...examples: string[]): Command {
  return command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`);
}
