import { on } from 'node:events';
import { parentPort } from 'node:worker_threads';
import { withApiReferences } from '../../convert/api/index.js';
import { decode } from '../../convert/decode.js';
import type { ConversionJob } from '../../convert/job.js';
import { markPage } from './marks.js';

for await (const [job] of on(parentPort!, 'message') as AsyncIterable<[ConversionJob]>) {
  const { html } = await withApiReferences(decode(job.resource, 'html').text);
  parentPort!.postMessage(markPage(job, html));
}
