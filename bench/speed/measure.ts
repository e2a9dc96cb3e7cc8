import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const SITEMILL = join(import.meta.dirname, '../../dist/cli/main.js');
export const SHARED = join(import.meta.dirname, '../../../shared');
const SAMPLE_MS = 100;
const TICKS_PER_SECOND = 100;

export interface Measurement {
  readonly seconds: number;
  /** Of the process and all that it started. */
  readonly cpuSeconds: number;
  /** The Node process's peak resident memory. */
  readonly peakMb: number;
  /** The proportional memory of its child processes, the browser, over time. */
  readonly childrenMb: readonly number[];
  readonly code: number | null;
  readonly stdout: string;
}

/** Runs a Node program from start to exit, watching it through /proc. */
export async function measure(args: readonly string[], { watchesChildren = false } = {}): Promise<Measurement> {
  const ticksBefore = ticksOfEndedChildren();
  const startedAt = performance.now();
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const ticksOf = new Map<number, number>();
  const childrenMb: number[] = [];
  let peakMb = 0;
  const sampler = setInterval(
    () => {
      const family = familyOf(child.pid!);
      for (const pid of family) ticksOf.set(pid, Math.max(ticksOf.get(pid) ?? 0, sum(statOf(pid).slice(11, 13))));
      peakMb = Math.max(peakMb, megabytes(child.pid!, 'status', 'VmHWM'));
      if (watchesChildren) childrenMb.push(sum(family.slice(1).map((pid) => megabytes(pid, 'smaps_rollup', 'Pss'))));
    },
    SAMPLE_MS * (watchesChildren ? 10 : 1),
  );
  const [output, [code]] = (await Promise.all([child.stdout.toArray(), once(child, 'close')])) as [
    Buffer[],
    [number | null],
  ];
  clearInterval(sampler);
  const seconds = (performance.now() - startedAt) / 1000;
  return {
    seconds,
    // Samples miss the last moments; the kernel's total misses a process that outlives its parent.
    cpuSeconds: Math.max(sum([...ticksOf.values()]), ticksOfEndedChildren() - ticksBefore) / TICKS_PER_SECOND,
    peakMb,
    childrenMb,
    code,
    stdout: Buffer.concat(output).toString(),
  };
}

/** Measures a command that has to succeed. */
export async function measureSitemill(...args: string[]): Promise<Measurement> {
  const run = await measure([SITEMILL, ...args]);
  if (run.code !== 0) throw new Error(`sitemill ${args.join(' ')} exited with ${run.code}`);
  return run;
}

export async function inScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'sitemill-bench-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function crawlArguments(url: string, out: string, ...flags: string[]): string[] {
  return [SITEMILL, 'crawl', url, '--rate', '0', '--out', out, '--json', ...flags];
}

export function pagesIn(out: string): number {
  return readdirSync(join(out, 'pages')).length;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function familyOf(pid: number): number[] {
  const threads = whileAlive(() => readdirSync(`/proc/${pid}/task`), []);
  const children = threads.flatMap((thread) => proc(pid, `task/${thread}/children`).split(' ').filter(Boolean));
  return [pid, ...children.flatMap((child) => familyOf(Number(child)))];
}

function ticksOfEndedChildren(): number {
  return sum(statOf(process.pid).slice(13, 15));
}

/** The fields after the program's name. */
function statOf(pid: number): number[] {
  return proc(pid, 'stat').split(') ')[1]?.split(' ').map(Number) ?? [];
}

function megabytes(pid: number, file: string, field: string): number {
  return Number(new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(proc(pid, file))?.[1] ?? 0) / 1024;
}

function proc(pid: number, file: string): string {
  return whileAlive(() => readFileSync(`/proc/${pid}/${file}`, 'utf8'), '');
}

function whileAlive<T>(read: () => T, afterExit: T): T {
  try {
    return read();
  } catch {
    return afterExit;
  }
}
