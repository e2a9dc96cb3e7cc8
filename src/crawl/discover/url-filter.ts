import type { Problem } from '../../model.js';
import type { Hooks } from '../../options/steering.js';
import { hookFailure } from '../../visit/steering.js';

const FILTERED: Problem = { kind: 'skipped', reason: 'excluded', detail: 'the filterUrl hook left it out' };

/** The last word, just before the request. */
export async function filterRefusalOf(url: string, { filterUrl }: Hooks): Promise<Problem | undefined> {
  try {
    return !filterUrl || (await filterUrl(url)) ? undefined : FILTERED;
  } catch (error) {
    return hookFailure('filterUrl', error);
  }
}

/** Keeps a URL out of the queue, where it could take the place of a family's probe. A promise or an error has to wait. */
export function earlyFilterRefusalOf(url: string, { filterUrl }: Hooks): Problem | undefined {
  try {
    const answer = filterUrl ? filterUrl(url) : true;
    if (answer instanceof Promise) answer.catch(() => {});
    return answer ? undefined : FILTERED;
  } catch {
    return undefined;
  }
}
