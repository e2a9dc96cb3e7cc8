import { parentPort, workerData } from 'node:worker_threads';
import { withApiReferences } from '../../convert/api/index.js';
import { decode } from '../../convert/decode.js';
import type { ConversionJob } from '../../convert/job.js';
import { markPage } from './marks.js';

const marking = (workerData as (ConversionJob | undefined)[]).map(
  async (job) => job && markPage(job, (await withApiReferences(decode(job.resource, 'html').text)).html),
);
parentPort!.postMessage(await Promise.all(marking));
