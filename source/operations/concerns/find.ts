// Finds what is doubtful in a change, from git's objects alone: no model reads it, and nothing of it runs.

import { askAboutHooks } from '../../git/hooks.ts';
import { askGit } from '../../git/work/ask.ts';
import { fileInTree } from '../../git/work/patch.ts';
import { CONCERN_KINDS, type Concern } from '../../model/work/concerns.ts';
import { concern, type FileChange, listChanges, READ_BYTES, readVersions } from './change.ts';
import { checkConcerns } from './check.ts';
import { type Reach, reachOf } from './check-reach.ts';
import { instructionConcerns, junkConcerns, packagesFolderOf } from './files.ts';
import { secretConcerns, withoutSecrets } from './secrets.ts';
import { testConcerns } from './tests.ts';

export type Work = {
  /** The top of a checkout whose repository has the commit `base` and the tree `tree`. */
  folder: string;
  base: string;
  tree: string;
  /** The project's check, and the folder of the repository that it runs in. */
  check?: string | undefined;
  subfolder?: string;
  /** The commands that verify the task's conditions. They vouch for work that changes no file. */
  conditionChecks?: string[];
};

const LISTED_PER_KIND = 20;
/** A condition's command often runs the very program that the task is to change. */
const VERIFYING_SCRIPT = /test|spec|check|verif|lint|accept/i;

async function reachOfChecks({ folder, base, check, subfolder = '', conditionChecks = [] }: Work): Promise<Reach> {
  const texts = new Map<string, Promise<string | undefined>>();
  const read = (path: string): Promise<string | undefined> => {
    if (!texts.has(path)) texts.set(path, fileInTree(folder, base, path));
    return texts.get(path) as Promise<string | undefined>;
  };
  const own = await reachOf([check ?? ''], subfolder, read);
  const all = await reachOf([check ?? '', ...conditionChecks], subfolder, read);
  for (const file of all.files) if (!own.files.has(file) && !VERIFYING_SCRIPT.test(file)) all.files.delete(file);
  return all;
}

/** A project that keeps its packages in git already may add to them. */
async function newPackageFolders({ folder, base }: Work, changes: FileChange[]): Promise<string[]> {
  const found: string[] = [];
  for (const path of new Set(changes.flatMap((file) => (file.after && packagesFolderOf(file.path)) || [])))
    if ((await askGit(folder, ['cat-file', '-t', `${base}:${path}`])) !== 'tree') found.push(path);
  return found;
}

export async function findConcerns(work: Work): Promise<Concern[]> {
  const all = await listChanges(work.folder, work.base, work.tree);
  if (all.length === 0) return work.conditionChecks?.length ? [] : [concern('empty', null, 'Changes no file.')];
  const packages = await newPackageFolders(work, all);
  const changes = all.filter(({ path }) => !packages.includes(packagesFolderOf(path) ?? ''));
  const [isAllRead, reach, hooksFolder] = await Promise.all([
    readVersions(work.folder, changes),
    changes.some(({ before }) => before) ? reachOfChecks(work) : undefined,
    askAboutHooks(work.folder, ['config', 'core.hooksPath']),
  ]);
  const found = [
    ...testConcerns(changes),
    ...changes.flatMap((file) => (reach ? checkConcerns(file, reach) : [])),
    ...instructionConcerns(changes, hooksFolder),
    ...secretConcerns(changes),
    ...packages.map((path) => concern('junk', path, 'Adds a folder of installed packages.')),
    ...junkConcerns(changes),
  ];
  if (!isAllRead)
    found.push(concern('junk', null, `Changes over ${READ_BYTES / 2 ** 20} MiB, too much to look through.`));
  return CONCERN_KINDS.flatMap((kind) => {
    const own = found.filter((each) => each.kind === kind);
    const more = own.splice(LISTED_PER_KIND).length;
    const listed = own.map((each) => ({ ...each, text: withoutSecrets(each.text) }));
    return more > 0 ? [...listed, concern(kind, null, `And ${more} more of this kind.`)] : listed;
  });
}
