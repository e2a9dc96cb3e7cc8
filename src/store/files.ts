import { appendFileSync, closeSync, mkdirSync, openSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { renameSync } from '../rename.js';

const BATCH_CHARACTERS = 64 * 1024;

/** Writes into an export folder so that a file appears whole or not at all. */
export class ExportFiles {
  private readonly draft: string;
  private lastFolder?: string;

  constructor(readonly root: string) {
    this.draft = join(root, '.state', `draft-${process.pid}`);
  }

  write(file: string, content: string | Uint8Array): void {
    this.publish(file, () => writeFileSync(this.draft, content));
  }

  /** For files too large to hold in memory. */
  writeParts(file: string, parts: Iterable<string>): void {
    this.publish(file, () => writeInBatches(this.draft, 'w', parts));
  }

  remove(file: string): void {
    rmSync(join(this.root, file), { force: true });
  }

  read(file: string): Buffer | undefined {
    const path = join(this.root, file);
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : undefined;
  }

  sizeOf(file: string): number {
    return statSync(join(this.root, file), { throwIfNoEntry: false })?.size ?? 0;
  }

  private publish(file: string, writeDraft: () => void): void {
    try {
      writeDraft();
      renameSync(this.draft, this.prepared(file));
    } catch (error) {
      rmSync(this.draft, { force: true });
      throw error;
    }
  }

  private prepared(file: string): string {
    const path = join(this.root, file);
    if (dirname(path) !== this.lastFolder) mkdirSync(dirname(path), { recursive: true });
    this.lastFolder = dirname(path);
    return path;
  }
}

export function writeInBatches(path: string, mode: 'w' | 'a', parts: Iterable<string>): void {
  const handle = openSync(path, mode);
  try {
    let batch = '';
    for (const part of parts) {
      batch += part;
      if (batch.length < BATCH_CHARACTERS) continue;
      appendFileSync(handle, batch);
      batch = '';
    }
    appendFileSync(handle, batch);
  } finally {
    closeSync(handle);
  }
}
