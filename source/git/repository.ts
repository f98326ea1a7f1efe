import fs from 'node:fs';
import path from 'node:path';
import { branchIn, checkoutOf } from './checkout.ts';
import { askGit, git, gitError, runGit } from './run.ts';

/** Git runs in `root`, the board's folder. `prefix` is that folder's path from `top`, with a final `/`. */
export type Repository = { root: string; top: string; gitFolder: string; prefix: string; hashLength: number };

export async function openRepository(root: string): Promise<Repository> {
  const questions = ['--show-toplevel', '--absolute-git-dir', '--show-prefix', '--show-object-format'];
  const result = await runGit(root, ['rev-parse', ...questions]);
  if (!result.isInstalled) throw gitError('There is no git on the PATH.', 'Install git. The board works without it.');
  if (!result.isOk && result.complaint.includes('safe.directory')) {
    throw gitError(
      `Git refuses the repository of ${root}, because another user owns it.`,
      `If you trust that user, run \`git config --global --add safe.directory '${checkoutOf(root)?.top ?? root}'\`.`,
    );
  }
  if (!result.isOk) {
    const message = `The board at ${root} is in no git repository that git can open. ${result.complaint}`;
    throw gitError(message, "If there is none yet, run `git init` in the project's folder.");
  }
  const [top = '', gitFolder = '', prefix = '', format] = `${result.stdout}`.split('\n');
  return { root, top, gitFolder, prefix, hashLength: format === 'sha256' ? 64 : 40 };
}

/** Asked before the first change, so that git doesn't refuse halfway. */
export function requireWritableIndex({ gitFolder }: Repository): void {
  const lock = path.join(gitFolder, 'index.lock');
  if (fs.existsSync(lock)) {
    throw gitError(
      "Another git process holds the repository's index.",
      `Let it end. If there is none, delete ${lock}.`,
    );
  }
  fs.accessSync(gitFolder, fs.constants.W_OK);
}

/** The hash that each name stands for, or undefined. */
export async function lookUp({ root }: Pick<Repository, 'root'>, names: string[]): Promise<Array<string | undefined>> {
  const output = await git(root, ['cat-file', '--batch-check=%(objectname)'], { input: `${names.join('\n')}\n` });
  return `${output}`.split('\n', names.length).map((line) => /^[0-9a-f]+$/.exec(line)?.[0]);
}

async function defaultBranch(repository: Repository): Promise<string | undefined> {
  const { root } = repository;
  const [remoteHead, configured] = await Promise.all([
    askGit(root, ['symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD']),
    askGit(root, ['config', '--get', 'init.defaultBranch']),
  ]);
  if (remoteHead) return remoteHead.replace('refs/remotes/origin/', '');
  // Only a clone is told its remote's default branch, so the repository that was pushed first goes by the usual names.
  const names = [...(configured ? [configured] : []), 'main', 'master', 'trunk'];
  const found = await lookUp(
    repository,
    names.flatMap((name) => [`refs/heads/${name}`, `refs/remotes/origin/${name}`]),
  );
  return names.find((_, position) => found[2 * position] ?? found[2 * position + 1]);
}

/** The commits that others build on, the most widely shared first: the default branch's, then this branch's upstream. */
export async function sharedCommits(repository: Repository): Promise<string[]> {
  const main = await defaultBranch(repository);
  const ofMain = main ? [`${main}@{upstream}`, `refs/remotes/origin/${main}`, `refs/heads/${main}`] : [];
  const names = [...ofMain, `${branchIn(repository.gitFolder) ?? ''}@{upstream}`];
  const commits = await Promise.all(
    names.map((name) => askGit(repository.root, ['rev-parse', '--verify', '--quiet', name])),
  );
  return [...new Set(commits.flatMap((commit) => commit ?? []))];
}
