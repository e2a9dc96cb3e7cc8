import { sep } from 'node:path';
import type { SavedTask } from '../visit/tasks.js';
import type { Owners } from './owners.js';

const HASH_LENGTH = 8;

/** The inputs from one folder, or one named file. New ones gain the same folders, so that their links still meet. */
interface Group {
  readonly fresh: readonly SavedTask[];
  /** How many of the folders above stand in its paths. */
  level: number;
  /** It has pages in the export, so its level is fixed. */
  readonly isKnown: boolean;
}

/**
 * Gives each input a path of its own in the export. One that was converted before keeps its path. Where new ones
 * meet each other, or another input's page, they take on the names of the folders above until they differ.
 */
export function withOwnPaths(sources: readonly (readonly SavedTask[])[], owners: Owners): SavedTask[] {
  // Past the topmost folder, a hash tells inputs apart.
  const pathAt = (input: SavedTask, level: number): string => {
    const folders = foldersAbove(input);
    if (level <= folders.length) return [...folders.slice(folders.length - level), input.path].join('/');
    const mark = Buffer.from(owners.idsOf(input)[0], 'base64').toString('hex').slice(0, HASH_LENGTH);
    return input.kind === 'file' ? `${mark}/${input.path}` : `${input.path}-${mark}`;
  };
  const paths = new Map<SavedTask, string>();
  const used = new Set<string>();
  const give = (input: SavedTask, level: number): void => {
    paths.set(input, pathAt(input, level));
    used.add(pathAt(input, level));
  };
  const isFree = (input: SavedTask, level: number): boolean =>
    !used.has(pathAt(input, level)) && owners.of(pathAt(input, level), input) === 'nobody';

  const levels = new Map<SavedTask, number>();
  for (const wanted of ['itself', 'unknown']) {
    for (const input of sources.flat().filter((input) => !levels.has(input))) {
      const isWanted = (level: number): boolean =>
        !used.has(pathAt(input, level)) && owners.of(pathAt(input, level), input) === wanted;
      // Of the paths whose owner is unknown, the longest says the most.
      const level = wanted === 'itself' ? levelsOf(input).find(isWanted) : levelsOf(input).findLast(isWanted);
      if (level === undefined) continue;
      levels.set(input, level);
      give(input, level);
    }
  }

  const groups = sources.map((inputs): Group => {
    const known = inputs.flatMap((input) => levels.get(input) ?? []);
    const level = known.reduce((least, next) => Math.min(least, next), known[0] ?? 0);
    return { fresh: inputs.filter((input) => !levels.has(input)), level, isKnown: known.length > 0 };
  });
  for (let crowded: Group[] = []; ;) {
    for (const group of crowded) group.level++;
    const counts = new Map<string, number>();
    for (const path of groups.flatMap(({ fresh, level }) => fresh.map((input) => pathAt(input, level))))
      counts.set(path, (counts.get(path) ?? 0) + 1);
    const mustMove = (input: SavedTask, level: number): boolean =>
      level < levelsOf(input).length - 1 && (counts.get(pathAt(input, level))! > 1 || !isFree(input, level));
    crowded = groups.filter(({ fresh, level, isKnown }) => !isKnown && fresh.some((input) => mustMove(input, level)));
    if (crowded.length === 0) break;
  }
  for (const { fresh, level } of groups) {
    for (const input of fresh)
      give(input, levelsOf(input).find((next) => next >= level && isFree(input, next)) ?? Infinity);
  }
  return sources.flat().map((input) => ({ ...input, path: paths.get(input)! }));
}

/** The names of the folders above an input's path, without a drive's. */
function foldersAbove(input: SavedTask): string[] {
  return input.kind === 'file' ? input.file.split(sep).slice(1, -input.path.split('/').length).filter(Boolean) : [];
}

function levelsOf(input: SavedTask): number[] {
  return Array.from({ length: foldersAbove(input).length + 2 }, (_, level) => level);
}
