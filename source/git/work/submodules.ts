import fs from 'node:fs';
import path from 'node:path';
import { askGit, gitLine, gitRecords, step, type Workplace } from './ask.ts';
import { refuseForeignSettings } from './nested.ts';
import { ignoredEntries, isWorktree } from './worktrees.ts';

async function submodulesOf(folder: string): Promise<Array<{ name: string; file: string }>> {
  if (!fs.existsSync(path.join(folder, '.gitmodules'))) return [];
  const query = ['config', '-z', '--file', '.gitmodules', '--get-regexp', '^submodule\\..*\\.path$'];
  const entries = ((await askGit(folder, query)) ?? '').split('\0');
  return entries.flatMap((entry) => {
    const [, name, file] = /^submodule\.(.+)\.path\n(.+)$/.exec(entry) ?? [];
    return name && file && fs.existsSync(path.join(folder, file)) ? { name, file } : [];
  });
}

/** Clones from the user's own copy in `checkout` where there is one, which needs no network and no password. */
export async function updateSubmodules(place: Workplace, checkout: string): Promise<void> {
  for (const { name, file } of await submodulesOf(place.folder)) {
    const own = path.join(checkout, file);
    const inner = { ...place, folder: path.join(place.folder, file) };
    const update = ['--literal-pathspecs', 'submodule', '--quiet', 'update', '--init', '--checkout', '--', file];
    const local = isWorktree(own) ? ['protocol.file.allow=always', `submodule.${name}.url=${own}`] : [];
    if (local.length > 0 && !isWorktree(inner.folder)) {
      await step(place, update, local).catch(() => {});
      const origin = await askGit(own, ['remote', 'get-url', 'origin']);
      if (origin && isWorktree(inner.folder)) await step(inner, ['remote', 'set-url', 'origin', origin]);
    }
    await step(place, update, local);
    if (isWorktree(inner.folder)) await updateSubmodules(inner, own);
  }
}

/** `base` is a commit of the outer repository. What that records for the submodule is not new work. */
async function hasOwnWork(folder: string, file: string, base: string): Promise<boolean> {
  const inner = path.join(folder, file);
  if (!isWorktree(inner)) return false;
  const status = ['--no-optional-locks', 'status', '--porcelain', '-z', '--ignore-submodules=none'];
  if ((await gitRecords(inner, status)).length > 0) return true;
  const recorded = await askGit(folder, ['rev-parse', `${base}:${file}`]);
  const known = ['--not', '--remotes', ...(recorded ? [recorded] : [])];
  if (await gitLine(inner, ['rev-list', '-1', '--ignore-missing', 'HEAD', '--branches', ...known])) return true;
  return (await submodulesWithWork(inner, 'HEAD')).length > 0;
}

/** Submodules, and the repositories in `nested`, with edits or commits that exist only there. No outer ref can save them. */
export async function submodulesWithWork(folder: string, base: string, nested: string[] = []): Promise<string[]> {
  const files = [...new Set([...(await submodulesOf(folder)).map(({ file }) => file), ...nested])];
  await refuseForeignSettings(folder, files);
  const verdicts = await Promise.all(files.map((file) => hasOwnWork(folder, file, base)));
  return files.filter((_, index) => verdicts[index]);
}

/** Like `ignoredEntries`, with those inside submodules. */
export async function allIgnoredEntries(folder: string): Promise<string[]> {
  const entries = await ignoredEntries(folder);
  for (const { file } of await submodulesOf(folder)) {
    const inner = path.join(folder, file);
    if (isWorktree(inner)) entries.push(...(await allIgnoredEntries(inner)).map((entry) => `${file}/${entry}`));
  }
  return entries;
}
