import { on } from 'node:events';
import { parentPort } from 'node:worker_threads';
import { convertResource } from '../index.js';
import type { Assignment } from './thread.js';

// Document libraries log their doubts, and the process's output belongs to the user.
for (const level of ['log', 'info', 'warn', 'error'] as const) console[level] = () => undefined;

const port = parentPort!;
port.postMessage('ready');
for await (const [{ job, timeoutMs }] of on(port, 'message') as AsyncIterable<[Assignment]>) {
  port.postMessage(await convertResource(job, timeoutMs));
}
