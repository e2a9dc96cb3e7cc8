// Writes docs/options.md from the commands and their schemas. With --check, it fails when that file is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { Command, type Option } from 'commander';
import { COMMANDS } from '../src/doors/cli/command-table.js';
import { optionNotes } from '../src/options/fields.js';
import { crawlOptions } from '../src/options/schema.js';

const FILE = new URL('../docs/options.md', import.meta.url);

const INTRODUCTION = `# Option reference

<!-- Written by \`npm run docs:options\`. -->

Each flag, apart from \`--config\` and \`--json\`, is also a camelCase key of \`--config FILE\` where a command has that, and
of the [library](library.md): \`--max-depth\` is \`maxDepth\`. A repeatable option takes one value or a list.`;

const cell = (text: string): string => text.replaceAll('|', '\\|').replace(/<(?=[^`]*(`[^`]*`[^`]*)*$)/g, '\\<');
const identityOf = ({ flags, description }: Option): string => `${flags} ${description}`;

const fileOnlyRows = Object.entries(crawlOptions.shape).flatMap(([key, field]) => {
  const notes = optionNotes.get(field);
  return notes?.fileOnly ? `| \`${key}\` (no flag) | ${cell(notes.description)} |` : [];
});

const sections = [INTRODUCTION];
const describedUnderCrawl = new Set<string>();
for (const [name, [summary, load]] of Object.entries(COMMANDS)) {
  const command = new Command(name);
  (await load()).define(command);
  const shared = command.options.filter((option) => describedUnderCrawl.has(identityOf(option)));
  const own = command.options.filter((option) => !shared.includes(option));
  const rows = own.map(({ flags, description }) => `| \`${flags.replaceAll('|', '\\|')}\` | ${cell(description)} |`);
  if (name === 'crawl') {
    rows.push(...fileOnlyRows);
    for (const option of own) describedUnderCrawl.add(identityOf(option));
  }
  sections.push(`## ${name}`, `\`sitemill ${name} ${command.usage()}\`: ${summary}.`);
  if (rows.length > 0) sections.push(['| Option | Meaning |', '|---|---|', ...rows].join('\n'));
  if (shared.length > 0) sections.push(`As for \`crawl\`: ${shared.map(({ long }) => `\`${long}\``).join(', ')}.`);
}

const reference = `${sections.join('\n\n')}\n`;
if (!process.argv.includes('--check')) {
  writeFileSync(FILE, reference);
} else if (readFileSync(FILE, 'utf8') !== reference) {
  console.error('docs/options.md is out of date. Run: npm run docs:options');
  process.exitCode = 1;
}
