import fs from 'stubborn-fs';

/** On Windows, a virus scanner or an indexer that has a file open makes a rename fail for a moment. */
const RETRY_MS = 5000;

// The library's time runs from the outer call, so that is made anew for each rename.
export function rename(from: string, to: string): Promise<void> {
  return fs.retry.rename({ timeout: RETRY_MS })(from, to);
}

export function renameSync(from: string, to: string): void {
  fs.retry.renameSync({ timeout: RETRY_MS })(from, to);
}
