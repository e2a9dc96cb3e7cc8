#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { SitemillError } from '../../errors.js';
import { version } from '../../version.js';
import { COMMANDS } from './command-table.js';
import { tuneEngine } from './engine.js';
import { EXIT } from './exit.js';
import { printable, say } from './terminal.js';

const EXAMPLES = `
Examples:
  sitemill crawl https://example.com/docs/
  sitemill convert page.html
  sitemill crawl --help`;

const CONVERTING_COMMANDS = ['crawl', 'map', 'debug', 'convert', 'reconvert'];

async function main(args: string[]): Promise<void> {
  const program = new Command('sitemill')
    .description('Turns a whole website into Markdown, and says what was lost.')
    .version(version)
    .exitOverride()
    // The value of a mistyped flag may be a secret.
    .configureOutput({ outputError: (message, write) => write(printable(message.replace(/(--[\w-]+)=[^']*/g, '$1'))) })
    .addHelpText('after', EXAMPLES);
  const asked = args[0] === 'help' ? args[1] : args[0];
  for (const [name, [summary, load]] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary).showHelpAfterError(`See \`sitemill ${name} --help\`.`);
    if (name !== asked) continue;
    if (CONVERTING_COMMANDS.includes(name) && !args.includes('--help'))
      (await import('../../convert/pool/thread.js')).Thread.startSpare();
    (await load()).define(command);
    (await import('./flags.js')).acceptConfig(command);
  }
  await program.showHelpAfterError('See `sitemill --help`.').parseAsync(args, { from: 'user' });
}

tuneEngine();

// A reader that stops early, such as `head`, is no error.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

try {
  await main(process.argv.slice(2));
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage;
  } else if (error instanceof SitemillError) {
    say(`error: ${error.message}`);
    process.exitCode = EXIT[error.kind];
  } else {
    say(
      `error: sitemill hit a fault of its own. Please report it with this:\n${error instanceof Error ? error.stack : String(error)}`,
    );
    process.exitCode = EXIT.fatal;
  }
}
