// The warnings of fields and actions, worded here so that a run's summary can find them again among a page's others.
import type { Warning } from '../model.js';

export const MISS_PREFIXES = ['The field "', 'The action "'] as const;

export function missedField(name: string, selector: string): Warning {
  return { message: `${MISS_PREFIXES[0]}${name}: ${selector}" found nothing`, partial: false };
}

export function missedAction(action: object, trouble = 'found nothing'): Warning {
  const [kind, selector] = Object.entries(action)[0] as [string, string];
  return { message: `${MISS_PREFIXES[1]}${kind}: ${selector}" ${trouble}`, partial: false };
}
