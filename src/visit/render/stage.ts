import type { Frame } from 'playwright';
import type { Settler } from './settle.js';
import type { LoadedPage } from './tab.js';
import type { Stage } from './types.js';

export function stageOf(frame: Frame, { filter, traffic }: LoadedPage, settler: Settler, stopAt: number): Stage {
  return {
    page: frame.page(),
    async settle() {
      await settler.settle();
    },
    timeLeftMs: () => stopAt - traffic.clock.now(),
    hasTriedToLeave() {
      const hasTried = filter.navigatedTo !== undefined;
      filter.navigatedTo = undefined;
      return hasTried;
    },
  };
}
