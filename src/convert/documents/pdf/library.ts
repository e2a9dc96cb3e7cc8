// The build of pdf.js for Node 20 replaces these built-ins with slow ones of its own, for corners of the standard that
// it does not use. They would slow all that this thread does afterwards.
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';

export const LIBRARY_FOLDER = dirname(createRequire(import.meta.url).resolve('pdfjs-dist/package.json'));

const { push } = Array.prototype;
const { parse, stringify } = JSON;
export const { getDocument, ImageKind, OPS, Util, VerbosityLevel } = await import('pdfjs-dist/legacy/build/pdf.mjs');
// It would load this part later, and replace them again.
await import(pathToFileURL(`${LIBRARY_FOLDER}/legacy/build/pdf.worker.mjs`).href);
Object.assign(Array.prototype, { push });
Object.assign(JSON, { parse, stringify });
