import { Option, type Command } from 'commander';
import * as z from 'zod';
import { optionNotes } from '../../options/fields.js';
import { flagOf, parseOptions } from '../../options/parse.js';

const CONFIG_HELP = "Read options, in camelCase, from YAML or JSON, such as the crawl's; flags win";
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
    // Commander would read --no-template as the opposite of an option "template", and there is none.
    flag.negate &&= flag.attributeName() in schema.shape;
    if (repeatable) flag.argParser((value, earlier: string[] | false | undefined) => [...(earlier || []), value]);
    command.addOption(flag);
  }
  return command.option('--config <FILE>', CONFIG_HELP);
}

/** The config file's options with the flags on top, checked. Flags that are not in `schema` are left to the caller. */
export async function optionsOf<T extends z.ZodObject>(command: Command, schema: T): Promise<z.output<T>> {
  return (await statedOptionsOf(command, schema)).options;
}

/** The same, with the keys that the user stated, and the export that a crawl's config file names. */
export async function statedOptionsOf<T extends z.ZodObject>(
  command: Command,
  schema: T,
): Promise<{ options: z.output<T>; stated: string[]; exportFolder?: string }> {
  const { config, ...given } = command.opts<{ config?: string }>();
  const flags = Object.fromEntries(Object.entries(given).filter(([key]) => key in schema.shape));
  const { saved, exportFolder } =
    config === undefined
      ? { saved: {} }
      : await (await import('./config.js')).configFor(command.name(), config, schema, flags);
  const nameOf = (key: string): string => (key in saved && !(key in flags) ? `key "${key}" in ${config}` : flagOf(key));
  const merged: Record<string, unknown> = { ...saved, ...flags };
  for (const [key, field] of Object.entries(schema.shape as Record<string, z.ZodType>)) {
    const value = merged[key];
    const isNumeric = NUMERIC.has(optionNotes.get(field)?.placeholder ?? '');
    if (isNumeric && typeof value === 'string' && /^\s*-?\d*\.?\d+\s*$/.test(value)) merged[key] = Number(value);
  }
  return { options: parseOptions(schema, merged, nameOf), stated: Object.keys(merged), exportFolder };
}

/** A secret's option, from SITEMILL_<KEY>. Unlike a flag, the environment is hidden from the machine's other users. */
export function secretInEnvironment(key: string, field: z.ZodType<string | undefined>): string | undefined {
  const name = `SITEMILL_${key.toUpperCase()}`;
  const given = { secret: process.env[name]?.trim() || undefined };
  return parseOptions(z.object({ secret: field }), given, () => name).secret;
}

/** Lets a command that has no schema take the crawl's config file too, for whichever of its flags that sets. */
export function acceptConfig(command: Command): void {
  if (command.options.some(({ long }) => long === '--config')) return;
  command.option('--config <FILE>', CONFIG_HELP).hook('preAction', async () => {
    const keys = command.options.map((option) => option.attributeName()).filter((key) => key !== 'config');
    const schema = z.strictObject(Object.fromEntries(keys.map((key) => [key, z.unknown().optional()])));
    for (const [key, value] of Object.entries(await optionsOf(command, schema))) command.setOptionValue(key, value);
  });
}

export function addExamples(command: Command, ...examples: string[]): Command {
  return command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`);
}
