import { Writable } from 'node:stream';
import type { Command } from 'commander';
import { SitemillError } from '../../../errors.js';
import type { Repackaged } from '../../../outputs/export/index.js';
import { exportOptions } from '../../../options/export.js';
import { counted } from '../../../outputs/report/wording.js';
import { EXIT, interruptSignal } from '../exit.js';
import { addExamples, addFlags, optionsOf } from '../flags.js';
import { printable, say, show, showJson, warn } from '../terminal.js';

const MAX_LISTED = 10;

export function define(command: Command): void {
  addFlags(command.argument('<dir>', 'An export folder'), exportOptions)
    .option('--json', 'Print the summary as JSON')
    .action(async (root: string, { json = false }: { json?: boolean }) => {
      const options = await optionsOf(command, exportOptions);
      const out = options.out === '-' ? undefined : options.out;
      if (json && !out)
        throw new SitemillError('usage', '--json needs --out, or the summary would mix with the result.');
      const { repackage } = await import('../../../outputs/export/index.js');
      const signal = interruptSignal();
      try {
        tell(
          await repackage(root, { ...options, out }, { stdout: standardOutput(), signal, onWarning: warn }),
          out,
          json,
        );
      } catch (error) {
        if (signal.aborted) say('Interrupted.');
        else if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
      }
    });
  addExamples(
    command,
    'sitemill export site --format chunks --out chunks.jsonl',
    'sitemill export site --format chunks --since chunks.jsonl --out changes.jsonl',
    "sitemill export site --format chunks --plain-links --exclude '/news/**' --exclude-kind listing",
    'sitemill export site --format llms-full --out llms-full.txt',
    'sitemill export site --format tree --out vault',
  );
}

/** A pipe gets the text as it is, and a terminal none of its control characters. */
function standardOutput(): Writable {
  if (!process.stdout.isTTY) return process.stdout;
  return new Writable({ write: (text: Buffer, _, done) => void process.stdout.write(printable(String(text)), done) });
}

function tell(result: Repackaged, out: string | undefined, json: boolean): void {
  if (result.format === 'tree' && result.spared.length > 0) {
    const files = result.spared.slice(0, MAX_LISTED).map((path) => `\n  ${path}`);
    const count = counted(result.spared.length, 'file');
    warn(
      `Left ${count} alone that sitemill did not write, or that changed since. Move or delete, then export again:${files.join('')}`,
    );
    process.exitCode = EXIT.partial;
  }
  if (json) showJson({ out, ...result });
  else if (out) show(`${describe(result)} in ${out}`);
  else say(describe(result));
}

function describe(result: Repackaged): string {
  switch (result.format) {
    case 'chunks': {
      const deletions = result.deleted > 0 ? ` and ${counted(result.deleted, 'deletion')}` : '';
      return `${counted(result.chunks, 'chunk')} (${counted(result.tokens, 'token')})${deletions}`;
    }
    case 'llms-full':
      return counted(result.pages, 'page');
    case 'tree':
      return `${counted(result.pages, 'page')} and ${counted(result.assets, 'asset')}`;
  }
}
