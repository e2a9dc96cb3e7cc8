import { Learning } from '../store/template/learning.js';
import type { TemplateProfile } from '../template.js';
import type { PageOutcome } from '../visit/tasks.js';
import type { ConvertedExport } from './export.js';
import type { Input } from './locate.js';

/** Learns the template of each input folder. A page is converted again from its file, if that is among this run's inputs. */
export function learningFor(
  target: ConvertedExport,
  visit: (input: Input, template: TemplateProfile) => Promise<PageOutcome>,
  concurrency: number,
): Learning {
  const inputs = new Map(target.inputs.flatMap((input) => (input.kind === 'url' ? [] : [[input.path, input]])));
  return new Learning(target.store, {
    concurrency,
    async convert({ key }, template) {
      const outcome = inputs.has(key) ? await visit(inputs.get(key)!, template) : undefined;
      return outcome?.kind === 'converted' ? outcome.conversion : undefined;
    },
    async redo({ key, status }, template) {
      if (status === 'ok' && inputs.has(key))
        await target.commit(inputs.get(key)!, await visit(inputs.get(key)!, template));
    },
  });
}
