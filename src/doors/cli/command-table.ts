import type { Command } from 'commander';

interface CommandModule {
  /** Adds the arguments, flags, examples and action. The action sets `process.exitCode`. */
  define(command: Command): void;
}

// Only the command that is asked for is loaded, which keeps the start quick.
export const COMMANDS: Record<string, [summary: string, load: () => Promise<CommandModule>]> = {
  crawl: ['Export a site; on an existing export, resume or recrawl', () => import('./commands/crawl.js')],
  map: ['Look before crawling: folders, languages, size and time', () => import('./commands/map.js')],
  reconvert: ["Convert an export's stored sources again, with no network", () => import('./commands/reconvert.js')],
  convert: ['Convert files, folders, single URLs or stdin', () => import('./commands/convert.js')],
  debug: ['Explain one page: what was sent, rendered and kept', () => import('./commands/debug.js')],
  report: ['Summarise an export, or say what became of one URL', () => import('./commands/report.js')],
  search: ['Find the sections of an export that answer a name or a question', () => import('./commands/search.js')],
  read: ['Print a page of an export, one section of it, or its outline', () => import('./commands/read.js')],
  export: ['Repackage an export as chunks, one file or a readable tree', () => import('./commands/export.js')],
  worker: ['Fetch, render and convert for crawls started with --redis', () => import('./commands/worker.js')],
  login: ['Sign in with a browser, and save the state for --cookies', () => import('./commands/login.js')],
  serve: ['Answer GET /<url> with the page as Markdown', () => import('./commands/serve.js')],
  mcp: ['Let agents read, crawl and search sites, over stdio', () => import('./commands/mcp.js')],
  doctor: ['Say what is installed, and what mends the rest', () => import('./commands/doctor.js')],
};
