import type { Frame } from 'playwright';
import { SitemillError } from '../../errors.js';
import { plainMessageOf } from './launch.js';

/** Only the browser and Playwright know their language of selectors, so theirs is the verdict on a wrong one. */
export async function hasMatch(frame: Frame, selector: string, option = '--wait-for'): Promise<boolean> {
  try {
    return (await frame.locator(`css=${selector}`).count()) > 0;
  } catch (cause) {
    const message = plainMessageOf(cause);
    if (!/selector|engine/i.test(message)) throw cause;
    throw new SitemillError('usage', `Wrong ${option} "${selector}": ${message}`, { cause });
  }
}
