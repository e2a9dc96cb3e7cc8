import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

export const MAIN = join(import.meta.dirname, '../../dist/cli/main.js');

type Setting = { env?: Record<string, string>; cwd?: string; input?: string | Uint8Array | null };

/** Starts the built command. It is killed if it outlives the test. A null `input` leaves stdin open. */
export function start(args: string[], { env, cwd, input = '' }: Setting = {}) {
  const child = spawn(process.execPath, [MAIN, ...args], { cwd, env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  child.stdin.on('error', () => {});
  if (input !== null) child.stdin.end(input);
  const done = new Promise<typeof output & { code: number | null }>((resolve) =>
    child.on('close', (code) => resolve({ code, ...output })),
  );
  return { child, output, done };
}

export function sitemill(args: string[], setting?: Setting) {
  return start(args, setting).done;
}
