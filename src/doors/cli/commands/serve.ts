import { once } from 'node:events';
import type { Command } from 'commander';
import { serveOptions } from '../../../options/doors.js';
import { addExamples, addFlags, optionsOf, secretInEnvironment } from '../flags.js';
import { interruptSignal } from '../exit.js';
import { say } from '../terminal.js';

export function define(command: Command): void {
  addFlags(command, serveOptions).action(async () => {
    const options = await optionsOf(command, serveOptions);
    const token = options.token ?? secretInEnvironment('token', serveOptions.shape.token);
    const { startServer } = await import('../../server/index.js');
    const server = await startServer({ ...options, token }, (message) => say(`error: ${message}`));
    const interrupted = once(interruptSignal(), 'abort');
    say(`Listening on ${server.url}\nTry: curl ${server.url}https://example.com/`);
    await interrupted;
    await server.close();
  });
  addExamples(
    command,
    'sitemill serve --port 8787',
    "curl -H 'Accept: application/json' http://127.0.0.1:8787/https://example.com/",
    'SITEMILL_TOKEN=$(cat token.txt) sitemill serve --host 0.0.0.0',
  );
}
