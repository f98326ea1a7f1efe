import path from 'node:path';
import { loadFormats, matchesAt } from '../../import/recognise.ts';

export type FoundPlan = { path: string; formatName: string };

/** The plans and other tools' boards that `import` could read in a project. Paths are relative to it. */
export async function findPlans(folder: string): Promise<FoundPlan[]> {
  return matchesAt(folder, await loadFormats(), false).flatMap(({ format, found }) =>
    found.map((file) => ({ path: path.relative(folder, file) || '.', formatName: format.name })),
  );
}
