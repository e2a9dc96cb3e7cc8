import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** Tests run the build, so it must never be older than the source. */
export function setup() {
  execFileSync(process.execPath, [join(import.meta.dirname, '../../scripts/setup.js')], { stdio: 'inherit' });
}
