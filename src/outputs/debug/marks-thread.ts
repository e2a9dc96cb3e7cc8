import { parentPort, workerData } from 'node:worker_threads';
import type { ConversionJob } from '../../convert/job.js';
import { markPage } from './marks.js';

parentPort!.postMessage((workerData as (ConversionJob | undefined)[]).map((job) => job && markPage(job)));
