import { parentPort } from 'node:worker_threads';
import { convertResource } from './index.js';
import type { ConversionJob, ConversionResult } from './job.js';

export interface Assignment {
  readonly id: number;
  readonly job: ConversionJob;
  readonly timeoutMs: number;
}

// Document libraries log their doubts, and the process's output belongs to the user.
for (const level of ['log', 'info', 'warn', 'error'] as const) console[level] = () => undefined;

export default function convertAssignment({ id, job, timeoutMs }: Assignment): Promise<ConversionResult> {
  parentPort?.postMessage(id);
  return convertResource(job, timeoutMs);
}
