import { setFlagsFromString } from 'node:v8';

const FLAGS = [
  // A page's tree outlives a few collections, so V8 would take all later ones for long-lived, and collect them slowly.
  '--no-allocation-site-pretenuring',
  // V8 would optimise the HTTP parser's WebAssembly at the first response, which costs more than it ever saves.
  '--wasm-tiering-budget=2000000000',
  // A page passes through a thousand functions, and optimising them takes a third of a crawl's CPU. These halve that.
  '--max-inlined-bytecode-size=60',
  '--no-turbo-loop-peeling',
  // The cores are taken, so a collection would only wait for its helpers.
  '--no-parallel-scavenge',
  // Only the V8 of Node 20 has this one.
  ...(process.versions.v8.startsWith('11.3.') ? ['--interrupt-budget=200000'] : []),
];

/**
 * Sets V8 up for converting pages. The library leaves the flags to its host.
 * Call it first of all: V8 aborts when a flag changes while it is compiling.
 */
export function tuneEngine(): void {
  for (const flag of FLAGS) setFlagsFromString(flag);
}
