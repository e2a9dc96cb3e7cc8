import { availableParallelism } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { defineConfig, type Plugin } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** These change the process before sitemill loads, or watch what loading does to it. */
const NEED_A_NEW_PROCESS = ['test/rename.test.ts', 'test/crawl/library.test.ts'];

/** Conversion's tests are short and never wait, so they keep the cores busy while the last crawls end. */
class ConversionLast extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rankOf = ({ moduleId }: TestSpecification): number => Number(moduleId.includes('/test/convert/'));
    return (await super.sort(files)).sort((a, b) => rankOf(a) - rankOf(b));
  }
}

/** Tests import src/, and get its build, as the command and the threads do. Node runs that a fifth faster than Vite's copy. */
const builtSource: Plugin = {
  name: 'built-source',
  enforce: 'pre',
  resolveId(source, importer) {
    const path =
      importer && source.startsWith('.') && relative(import.meta.dirname, resolve(dirname(importer), source));
    return path && /^src[\\/].*\.js$/.test(path) ? join(import.meta.dirname, path.replace('src', 'dist')) : undefined;
  },
};

const COMMON = {
  // Many tests start threads, processes and Chromium, which is slow on a busy two-core machine.
  testTimeout: 180_000,
  hookTimeout: 180_000,
  unstubEnvs: true,
  restoreMocks: true,
  server: { deps: { external: [/\/dist\/.*\.js$/] } },
};

export default defineConfig({
  test: {
    // Tests often wait, for a pace or for a page to settle, and meanwhile others can use the core.
    maxWorkers: availableParallelism() + 4,
    globalSetup: 'test/support/build.ts',
    sequence: { sequencer: ConversionLast },
    projects: [
      // Loading sitemill and warming it up costs more than most files' tests do, so files share their processes.
      {
        plugins: [builtSource],
        test: {
          ...COMMON,
          name: 'shared',
          include: ['test/**/*.test.ts'],
          exclude: NEED_A_NEW_PROCESS,
          isolate: false,
        },
      },
      { plugins: [builtSource], test: { ...COMMON, name: 'alone', include: NEED_A_NEW_PROCESS } },
    ],
  },
});
