import type { Change } from '../../store/changes.js';
import type { Store } from '../../store/index.js';
import { LISTED, type Sample } from './findings.js';

export interface ChangedPage {
  /** Its URL, or the path of a converted file. */
  readonly key: string;
  readonly file: string;
}

export interface RunChanges {
  readonly added: Sample<ChangedPage>;
  readonly changed: Sample<ChangedPage>;
  readonly removed: Sample<ChangedPage>;
  /** Rewritten because our settings or converter changed, which is no change of the site. */
  readonly reconverted: number;
}

export function changesOfRun({ changes }: Store): RunChanges {
  const reconverted = changes.count('changed', 'settings');
  const sampleOf = (change: Change): Sample<ChangedPage> => ({
    count: changes.count(change) - (change === 'changed' ? reconverted : 0),
    rows: changes.sample(change, LISTED),
  });
  return { added: sampleOf('added'), changed: sampleOf('changed'), removed: sampleOf('removed'), reconverted };
}
