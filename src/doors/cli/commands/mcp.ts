import type { Command } from 'commander';
import { mcpOptions } from '../../../options/doors.js';
import { addExamples, addFlags, optionsOf } from '../flags.js';
import { interruptSignal } from '../exit.js';
import { say } from '../terminal.js';

export function define(command: Command): void {
  addFlags(command, mcpOptions).action(async () => {
    const options = await optionsOf(command, mcpOptions);
    const { serveMcp } = await import('../../mcp/index.js');
    if (process.stdin.isTTY) say('Waiting for an MCP client on stdin. An agent starts this command; Ctrl-C ends it.');
    await serveMcp(options, interruptSignal(), (message) => say(`error: ${message}`));
  });
  addExamples(
    command,
    'sitemill mcp --storage ~/sitemill',
    'sitemill mcp --storage ~/sitemill --max-pages 200 --rate 2',
  );
}
