// Apart from the import itself, so that help and completion can list the formats without loading it.

import path from 'node:path';
import { FORMATS } from '../../import/formats/index.ts';

export const IMPORT_FORMATS: string[] = Object.keys(FORMATS);

type FoundPlan = { path: string; formatName: string };

/** The plans and other tools' boards that `import` could read in a project. Paths are relative to it. */
export async function findPlans(folder: string): Promise<FoundPlan[]> {
  const { loadFormats, matchesAt } = await import('../../import/recognise.ts');
  return matchesAt(folder, await loadFormats(), false).flatMap(({ format, found }) =>
    found.map((file) => ({ path: path.relative(folder, file) || '.', formatName: format.name })),
  );
}
