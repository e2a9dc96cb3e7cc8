import { basename, dirname, resolve } from 'node:path';
import type { Problem } from '../model.js';
import { pageUrl } from '../url.js';
import type { ConvertedResponse, NoPage, SourcedPage, Task } from './types.js';

export type UrlTask = Task;

export interface FileTask {
  readonly kind: 'file';
  /** Its name in the manifest: relative to the input, with forward slashes. */
  readonly path: string;
  /** Where it is on disk. */
  readonly file: string;
  /** The folder that the user named, or the named file's own. Nothing outside it is read. */
  readonly root: string;
  /** Whether the user named this file, rather than a folder above it. */
  readonly isNamed: boolean;
  /** Set when it is known, without reading it, that it gives no page. */
  readonly problem?: Problem;
}

export interface BytesTask {
  readonly kind: 'bytes';
  readonly path: string;
  readonly bytes: Uint8Array;
}

/** A page's stored source, to be converted again. */
export interface SourceTask {
  readonly url: string;
  readonly source: Uint8Array;
}

export type SavedTask = FileTask | BytesTask;

/** The part of `Outcome` that every task has. A saved page has a URL and a time only where they were stated. */
export type PageOutcome = { readonly url?: string; readonly checkedAt?: string; readonly httpStatus?: number } & (
  Pick<ConvertedResponse, 'kind' | 'conversion' | 'rendering'> | NoPage
);

export type SourceOutcome = { readonly url: string } & (SourcedPage | NoPage);

export function namedFileTask(path: string): FileTask {
  const file = resolve(path);
  return { kind: 'file', path: basename(file), file, root: dirname(file), isNamed: true };
}

export const startTask = ({ href }: URL): UrlTask => ({ url: pageUrl(href)!, purpose: 'start' });
