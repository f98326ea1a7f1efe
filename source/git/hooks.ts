// The user's hooks: files in the hooks folder and, since git 2.54, commands in git's config.
import fs from 'node:fs';
import path from 'node:path';
import { runToTheEnd } from '../processes/shells.ts';
import { checkoutOf, sharedGitFolder } from './checkout.ts';
import { gitCalls } from './run.ts';

/** Sees the user's own settings of hooks, which a task's other calls of git override. */
export const { askGit: askAboutHooks } = gitCalls(runToTheEnd, () => []);

type HookInConfig = { name: string; event: string };

const KNOWN_MS = 5000;
const known = new Map<string, Promise<HookInConfig[]>>();

/** Every internal call asks, so the answer is kept for a moment. */
function hooksInConfig(folder: string): Promise<HookInConfig[]> {
  const checkout = checkoutOf(folder);
  const key = checkout ? sharedGitFolder(checkout) : folder;
  const earlier = known.get(key);
  if (earlier) return earlier;
  const hooks = askAboutHooks(folder, ['config', '--get-regexp', '^hook\\..*\\.event$']).then((lines = '') =>
    [...lines.matchAll(/^hook\.(.+)\.event (.+)$/gm)].map(([, name = '', event = '']) => ({ name, event })),
  );
  known.set(key, hooks);
  setTimeout(() => known.delete(key), KNOWN_MS).unref();
  return hooks;
}

/** Settings for agboard's own bookkeeping. The user's hooks are for what lands. */
export async function withoutHooks(folder: string): Promise<string[]> {
  const inConfig = await hooksInConfig(folder);
  return ['core.hooksPath=/dev/null', ...inConfig.map(({ name }) => `hook.${name}.enabled=false`)];
}

export type UserHooks = {
  /** Runs them from any worktree. They may lie in a folder that only the user's checkout has. */
  setting: string;
  folder: string;
  has: (event: string) => boolean;
};

export async function hooksOf(checkout: string): Promise<UserHooks> {
  const [folder = '', inConfig] = await Promise.all([
    askAboutHooks(checkout, ['rev-parse', '--path-format=absolute', '--git-path', 'hooks']),
    hooksInConfig(checkout),
  ]);
  return {
    setting: `core.hooksPath=${folder}`,
    folder,
    has: (event) => fs.existsSync(path.join(folder, event)) || inConfig.some((hook) => hook.event === event),
  };
}

const LFS_HOOK =
  /^#!\/bin\/sh\ncommand -v git-lfs >\/dev\/null 2>&1 \|\| \{ (echo|printf) >&2 ("[^"$`\n]*" ?)+; exit 2; \}\ngit lfs [a-z-]+ "\$@"\n?$/;

/** The hook that `git lfs install` writes, with nothing added. */
export const isLfsHook = (file: string): boolean => LFS_HOOK.test(fs.readFileSync(file, 'utf8'));

/** Git passes over a hook that is not. */
export const isProgram = (file: string): boolean => fs.existsSync(file) && (fs.statSync(file).mode & 0o111) !== 0;
