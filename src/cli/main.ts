#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { SitemillError } from '../errors.js';
import { version } from '../version.js';
import { EXIT } from './exit-codes.js';
import { printable, say } from './terminal.js';

interface CommandModule {
  /** Adds the arguments, flags, examples and action. The action sets `process.exitCode`. */
  define(command: Command): void;
}

// Only the command that is asked for is loaded, which keeps the start quick.
const COMMANDS: Record<string, [summary: string, load: () => Promise<CommandModule>]> = {
  crawl: ['Export a site; on an existing export, resume or recrawl', () => import('./commands/crawl.js')],
  convert: ['Convert files, folders, single URLs or stdin', () => import('./commands/convert.js')],
  debug: ['Explain one page: what was sent, rendered and kept', () => import('./commands/debug.js')],
  report: ['Summarise an export, or say what became of one URL', () => import('./commands/report.js')],
  export: ['Repackage an export as chunks, one file or a readable tree', () => import('./commands/export.js')],
  worker: ['Fetch, render and convert for crawls started with --redis', () => import('./commands/worker.js')],
  login: ['Sign in with a browser, and save the state for --cookies', () => import('./commands/login.js')],
  serve: ['Answer GET /<url> with the page as Markdown', () => import('./commands/serve.js')],
  mcp: ['Let agents read, crawl and search sites, over stdio', () => import('./commands/mcp.js')],
  doctor: ['Say what is installed, and what mends the rest', () => import('./commands/doctor.js')],
};

const EXAMPLES = `
Examples:
  sitemill crawl https://example.com/docs/
  sitemill convert page.html
  sitemill crawl --help`;

async function main(args: string[]): Promise<void> {
  const program = new Command('sitemill')
    .description('Turns a whole website into Markdown, and says what was lost.')
    .version(version)
    .exitOverride()
    .configureOutput({
      outputError: (message, write) => write(printable(message.replace(/(=|\/\/)\S*@|(--[\w-]+)=[^']*/g, '$1$2'))),
    })
    .addHelpText('after', EXAMPLES);
  const asked = args[0] === 'help' ? args[1] : args[0];
  for (const [name, [summary, load]] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary).showHelpAfterError(`See \`sitemill ${name} --help\`.`);
    if (name === asked) (await load()).define(command);
  }
  await program.showHelpAfterError('See `sitemill --help`.').parseAsync(args, { from: 'user' });
}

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
