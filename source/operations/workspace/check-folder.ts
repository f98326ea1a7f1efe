// Checks run in a fresh copy of the commit, so that they see what will land and nothing else that an agent left.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hooksOf } from '../../git/hooks.ts';
import { gitLine, makeCommit, step } from '../../git/work/ask.ts';
import { treeOfFiles } from '../../git/work/snapshot.ts';
import { changesBetween, codeIdOf, withEntries } from '../../git/work/trees.ts';
import { copyFiles, ignoredEntries, isWorktree } from '../../git/work/worktrees.ts';
import { type CheckResult, WORK_DEFAULTS } from '../../model/team/work.ts';
import type { Setback } from '../../model/work/state.ts';
import type { CommandResult } from '../../processes/run-command.ts';
import { readPass, savePass } from '../../store/work/line.ts';
import { tryWorkLock, type WorkLock } from '../../store/work/locks.ts';
import { isPackages, messageFileIn, newIgnored } from '../../store/work/worktree-files.ts';
import { isSandboxed } from '../sandbox/choice.ts';
import { type Runnable, setupFor } from '../trust/commands.ts';
import { checkResult, runHook, runLogged } from './commands.ts';
import { type HeldWork, hasWorktree } from './held-work.ts';
import { checkFolderOf, removeFolder } from './remove.ts';
import { listed } from './submit.ts';
import { makeWorktree } from './worktree.ts';

export type Trial = {
  commit: string;
  runnables: Runnable[];
  /** Set if the commit has yet to go through the user's commit hooks, which may change it. */
  unhooked?: { parent: string; message: string; onHooked: (commit: string) => Promise<void> } | undefined;
  signal?: AbortSignal | undefined;
};

export type Passed = { commit: string; checks: CheckResult[]; isFlaky?: boolean };
/** `command` is the check or the setup that failed, if one did. */
export type Failed = Setback & { command?: string };

export const isSetback = (result: object): result is Setback => 'summary' in result;

const failure = (name: string, { ending, tail }: CommandResult): Setback => ({
  kind: 'check_failed',
  summary: `${name} ${ending}.`,
  detail: tail,
});

/** A formatter may change files without staging them. Those changes are staged, and the hook gets a second look. */
async function runPreCommit(work: HeldWork, folder: string, signal?: AbortSignal): Promise<Setback | undefined> {
  for (let round = 1; ; round++) {
    const before = await treeOfFiles(folder, '--update');
    const result = await runHook(work, 'pre-commit', [], folder, signal);
    const staged = await gitLine(folder, ['write-tree']);
    const changed = await changesBetween(folder, before, await treeOfFiles(folder, '--update'));
    const wanted = await withEntries(
      folder,
      staged,
      changed.map(({ file, after }) => [file, after]),
    );
    if (result && !result.isCleanExit && (wanted === staged || round > 1))
      return failure('The pre-commit hook', result);
    if (wanted === staged) return undefined;
    if (round > 1) {
      const detail = 'The files that are checked must be the files that are committed.';
      return { kind: 'check_failed', summary: 'A commit hook changes files every time, without staging them.', detail };
    }
    await step({ ...work.worktree, folder }, ['read-tree', '--reset', wanted]);
  }
}

const COMMIT_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'];

/** What `git commit` does, taken apart so that only the hooks run as the project's commands. */
async function commitWithHooks(
  work: HeldWork,
  folder: string,
  { parent, message }: NonNullable<Trial['unhooked']>,
  signal?: AbortSignal,
): Promise<string | Setback> {
  const detachAt = (commit: string): Promise<void> =>
    step({ ...work.worktree, folder }, ['update-ref', '--no-deref', 'HEAD', commit]);
  await detachAt(parent);
  const refusal = await runPreCommit(work, folder, signal);
  if (refusal) return refusal;
  const { file, read } = messageFileIn(folder, message);
  for (const [event, ...args] of [
    ['prepare-commit-msg', file, 'message'],
    ['commit-msg', file],
  ] as const) {
    const result = await runHook(work, event, args, folder, signal);
    if (result && !result.isCleanExit)
      return { ...failure(`The ${event} hook`, result), refusedSubject: message.split('\n', 1)[0] };
  }
  const commit = await makeCommit(folder, await gitLine(folder, ['write-tree']), [parent], read());
  await detachAt(commit);
  await runHook(work, 'post-commit', [], folder, signal);
  return commit;
}

/** All that a result depends on. A command that names the task's variable may judge each task differently. */
async function factsOf(
  { root, record }: HeldWork,
  commit: string,
  { command, subfolder }: Runnable,
): Promise<unknown[]> {
  const code = await codeIdOf(record.checkout, commit, record.boardPath);
  return [
    code,
    command,
    path.posix.join(subfolder, '.', '/'),
    setupFor(root, record)?.command,
    command.includes('AGBOARD_TASK') && record.uid,
    isSandboxed(root, record),
  ];
}

export async function knownPass(work: HeldWork, commit: string, runnable: Runnable): Promise<CheckResult | undefined> {
  return readPass(work.root, await factsOf(work, commit, runnable));
}

/** With no setup, a new folder gets the installed packages of another. */
export async function lendPackages(from: string, folder: string): Promise<void> {
  if (isWorktree(from)) await copyFiles(from, folder, (await ignoredEntries(from)).filter(isPackages));
}

async function runInFolder(
  work: HeldWork,
  folder: string,
  { commit, runnables, unhooked, signal }: Trial,
): Promise<Passed | Failed> {
  const { root, record } = work;
  const failed = ({ name, command }: Runnable, result: CommandResult): Failed => ({
    ...failure(name, result),
    command,
    detail: `$ ${command}\n${result.tail}`,
  });
  await makeWorktree(work, folder, commit);
  const setup = setupFor(root, record);
  if (setup) {
    const result = await runLogged(work, 'setup', setup, folder, signal);
    if (!result.isCleanExit) return failed({ ...setup, name: 'The setup command' }, result);
  } else await lendPackages(hasWorktree(record) ? record.worktree : record.checkout, folder);
  const hooked = unhooked ? await commitWithHooks(work, folder, unhooked, signal) : commit;
  if (typeof hooked !== 'string') return hooked;
  await unhooked?.onHooked(hooked);
  const checks: CheckResult[] = [];
  for (const runnable of runnables) {
    let pass = await knownPass(work, hooked, runnable);
    if (!pass) {
      const result = await runLogged(work, 'check', runnable, folder, signal);
      if (!result.isCleanExit) return failed(runnable, result);
      pass = checkResult(runnable.command, result);
      savePass(root, await factsOf(work, hooked, runnable), pass);
    }
    checks.push(pass);
  }
  return { commit: hooked, checks };
}

const SLOT_POLL_MS = 25;

/** One of the `--checks` places, which all of a board's processes share. */
async function awaitSlot({ root, record }: HeldWork, signal?: AbortSignal): Promise<WorkLock> {
  for (;;) {
    for (let slot = 0; slot < (record.checks ?? WORK_DEFAULTS.checks); slot++) {
      const lock = tryWorkLock(root, `check-${slot}`);
      if (lock) return lock;
    }
    await sleep(SLOT_POLL_MS);
    signal?.throwIfAborted();
  }
}

/** The agent's own check may have passed thanks to a file that `.gitignore` keeps out of the commit. */
async function forAgent({ record }: HeldWork, folder: string, failed: Failed): Promise<Failed> {
  const { worktree, preparedAt = 0 } = record;
  const ignored = hasWorktree(record)
    ? newIgnored(worktree, await ignoredEntries(worktree), preparedAt, isPackages)
    : [];
  const advice =
    ignored.length > 0
      ? `It ran on a fresh copy of the commit, which lacks what git ignores: ${listed(ignored)}.`
      : undefined;
  return { ...failed, advice, detail: failed.detail.replaceAll(folder, worktree) };
}

/** A tree that has passed a command is not checked with it again. A command that fails gets one more run, from scratch. */
export async function runTrial(work: HeldWork, trial: Trial): Promise<Passed | Failed> {
  const { commit, runnables, signal } = trial;
  const unhooked =
    trial.unhooked && COMMIT_HOOKS.some((await hooksOf(work.record.checkout)).has) ? trial.unhooked : undefined;
  const known = await Promise.all(runnables.map((runnable) => knownPass(work, commit, runnable)));
  if (!unhooked && known.every((pass) => pass !== undefined)) return { commit, checks: known };
  const folder = checkFolderOf(work);
  const slot = await awaitSlot(work, signal);
  try {
    const first = await runInFolder(work, folder, { ...trial, unhooked });
    if (!isSetback(first) || first.command === undefined) return first;
    work.log('runner', 'message', 'It is run once more, in case the failure was chance.');
    const second = await runInFolder(work, folder, { ...trial, unhooked });
    return isSetback(second) ? await forAgent(work, folder, second) : { ...second, isFlaky: true };
  } finally {
    slot.release();
    await removeFolder(work, folder).catch(() => {});
  }
}
