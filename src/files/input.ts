import type { Conversion, Problem } from '../model.js';

export interface FileInput {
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

export type Input =
  | FileInput
  | { readonly kind: 'bytes'; readonly path: string; readonly bytes: Uint8Array }
  | { readonly kind: 'url'; readonly url: URL };

export type LocalInput = Exclude<Input, { kind: 'url' }>;

/** What became of one input. */
export type Outcome = { readonly url?: string; readonly httpStatus?: number } & (
  | {
      readonly kind: 'converted';
      readonly conversion: Conversion;
      readonly retrievedAt?: string;
      readonly rendered: boolean;
      readonly renderReason?: string;
    }
  | Problem
);
