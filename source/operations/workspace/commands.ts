// The one place that runs a project's commands: its setup, its checks and its git hooks.

import path from 'node:path';
import { hooksOf, isLfsHook, isProgram } from '../../git/hooks.ts';
import { type PrePush, pushCommit, type RemoteBranch } from '../../git/remote.ts';
import { configured, gitError, INHERITED, NO_HOUSEKEEPING } from '../../git/run.ts';
import { BoardError } from '../../model/errors.ts';
import type { Task } from '../../model/task.ts';
import { type CheckResult, type LogEntry, taskVariables, WORK_DEFAULTS } from '../../model/team/work.ts';
import type { WorkRecord } from '../../model/work/state.ts';
import { type CommandOptions, type CommandResult, runCommand, runInShell } from '../../processes/run-command.ts';
import { loadTask } from '../../store/reading/read-items.ts';
import { appendLog } from '../../store/work/logs.ts';
import { ensureSubfolder } from '../../store/work/worktree-files.ts';
import { refuseOldId } from '../claims/renumbered.ts';
import { askRunner, relayFor } from '../sandbox/ask-runner.ts';
import { isSandboxed } from '../sandbox/choice.ts';
import { runHookInSandbox, runInSandbox, type Site } from '../sandbox/confined.ts';
import type { Session } from '../session.ts';
import { conditionChecks, projectCheckFor, type Runnable } from '../trust/commands.ts';
import { recordOf } from './by-uid.ts';
import { type HeldWork, hasWorktree, type Progress } from './held-work.ts';

type Log = (kind: LogEntry['kind'], text: string) => void;

/** With a `site`, it runs in the sandbox. */
async function runWithLog(
  { command, name }: Runnable,
  kind: 'check' | 'setup',
  site: Site | undefined,
  options: CommandOptions,
  log: Log,
): Promise<CommandResult> {
  log('tool', `$ ${command}`);
  const logged = { ...options, onOutput: (text: string) => log('output', text) };
  const result = await (site
    ? runInSandbox(site, () => ['/bin/sh', '-c', command], logged, { kind })
    : runInShell(command, logged));
  log('message', `${name} ${result.isCleanExit ? 'passed' : result.ending} after ${result.seconds} s.`);
  return result;
}

const siteOf = (root: string, { checkout }: WorkRecord, top: string): Site => ({ root, checkout, top });

export function commandOptions(work: HeldWork): CommandOptions {
  const timeoutSeconds = work.record.checkTimeoutSeconds ?? WORK_DEFAULTS.checkTimeoutSeconds;
  return { ...work.worktree, env: work.variables, timeoutSeconds, signal: work.progress.signal };
}

function hookOptions(work: HeldWork): CommandOptions {
  const options = commandOptions(work);
  const env = { ...options.env, ...INHERITED, GIT_INDEX_FILE: undefined, GIT_EDITOR: ':' };
  return { ...options, env, onOutput: (text) => work.log('check', 'output', text) };
}

/** `top` is the task's worktree or its check folder. `signal` replaces the work's own. */
export function runLogged(
  work: HeldWork,
  source: 'check' | 'setup',
  runnable: Runnable,
  top: string,
  signal = work.progress.signal,
  isConfined = isSandboxed(work.root, work.record),
): Promise<CommandResult> {
  const options = { ...commandOptions(work), folder: ensureSubfolder(top, runnable.subfolder), signal };
  const site = isConfined ? siteOf(work.root, work.record, top) : undefined;
  return runWithLog(runnable, source, site, options, (kind, text) => work.log(source, kind, text));
}

/** Runs the user's hooks for that event in `folder`. Undefined if there are none. */
export async function runHook(
  work: HeldWork,
  event: string,
  args: string[],
  folder: string,
  signal = work.progress.signal,
  isConfined = isSandboxed(work.root, work.record),
): Promise<CommandResult | undefined> {
  const hooks = await hooksOf(work.record.checkout);
  if (!hooks.has(event)) return undefined;
  const options = { ...hookOptions(work), folder, signal };
  const gitArgs = [
    ...configured([...NO_HOUSEKEEPING, hooks.setting]),
    'hook',
    'run',
    '--ignore-missing',
    event,
    '--',
    ...args,
  ];
  if (!isConfined) return runCommand('git', gitArgs, options);
  // A hook may be a link into the person's home. Landed code can make such a link too, so only a program counts.
  const file = path.join(hooks.folder, event);
  const readable = isProgram(file) ? [hooks.folder, file] : [];
  const result = await runHookInSandbox(siteOf(work.root, work.record, folder), { event, gitArgs, readable }, options);
  if (!result.isCleanExit) work.log('check', 'message', `The ${event} hook ${result.ending} in the sandbox.`);
  return result;
}

/** A push needs the person's login, so for confined work the pre-push hook runs apart from it, and first. */
export async function pushWithHook(work: HeldWork, target: RemoteBranch, commit: string): Promise<void> {
  const { root, record } = work;
  const options = hookOptions(work);
  const confined: PrePush = async (args, input) => {
    const { folder } = await hooksOf(record.checkout);
    const file = path.join(folder, 'pre-push');
    if (!isProgram(file)) return;
    const site = siteOf(root, record, options.folder);
    // Git LFS uploads from its hook, and runs none of the project's code.
    const { isCleanExit, ending, tail } = await (isLfsHook(file)
      ? runCommand(file, args, { ...options, input })
      : runInSandbox(site, () => [file, ...args], { ...options, input }, { kind: 'hook', readable: [folder, file] }));
    if (!isCleanExit)
      throw gitError(`The pre-push hook ${ending}: ${tail}`, 'If the sandbox is why, see `agboard sandbox --help`.');
  };
  await pushCommit(target, commit, options, isSandboxed(root, record) ? confined : undefined);
}

export function checkResult(command: string, { isCleanExit, exitCode, seconds, tail }: CommandResult): CheckResult {
  return { command, ok: isCleanExit, exitCode, seconds, log: tail };
}

/** Several conditions may share a command, which then runs once. */
export function distinct(runnables: Array<Runnable | undefined>): Runnable[] {
  const all = runnables.filter((each) => each !== undefined);
  const keyOf = ({ command, subfolder }: Runnable): string => `${path.posix.join(subfolder, '.', '/')} ${command}`;
  return all.filter((each, index) => all.findIndex((other) => keyOf(other) === keyOf(each)) === index);
}

export type CheckRequest = Progress & { folder: string };

/** Takes no lock: it is for whoever works in the worktree just now, or in `folder` if the task has none. */
export async function runChecksInPlace(
  root: string,
  task: Task,
  ids: string[] | undefined,
  request: CheckRequest & { mustConfine?: boolean },
): Promise<CheckResult[]> {
  const record = recordOf(root, task);
  const origin = record ?? {};
  const runnables = distinct([
    ids ? undefined : projectCheckFor(root, origin),
    ...conditionChecks(root, task, origin, ids),
  ]);
  const log: Log = (kind, text) => {
    if (task.uid) appendLog(root, task.uid, { source: 'check', kind, text });
    request.onLog?.({ source: 'check', kind, text });
  };
  if (record && !hasWorktree(record)) {
    throw new BoardError(
      'git_failed',
      `The worktree of task ${task.id} is missing.`,
      `\`agboard start ${task.id}\` makes it again.`,
    );
  }
  const site =
    record && (request.mustConfine || isSandboxed(root, record)) ? siteOf(root, record, record.worktree) : undefined;
  const results: CheckResult[] = [];
  for (const runnable of runnables) {
    const options = {
      folder: record ? ensureSubfolder(record.worktree, runnable.subfolder) : request.folder,
      env: taskVariables(task.id, record?.port),
      timeoutSeconds: record?.checkTimeoutSeconds ?? WORK_DEFAULTS.checkTimeoutSeconds,
      signal: request.signal,
    };
    results.push(checkResult(runnable.command, await runWithLog(runnable, 'check', site, options, log)));
  }
  return results;
}

async function runInPlace(
  root: string,
  task: Task,
  ids: string[] | undefined,
  request: CheckRequest,
): Promise<CheckResult[]> {
  const relay = relayFor(root);
  if (!relay) return runChecksInPlace(root, task, ids, request);
  const results = await askRunner<CheckResult[]>(relay, { kind: 'check', taskId: task.id, conditionIds: ids });
  for (const { command, log } of results) {
    request.onLog?.({ source: 'check', kind: 'tool', text: `$ ${command}` });
    request.onLog?.({ source: 'check', kind: 'output', text: `${log}\n` });
  }
  return results;
}

/** The project's check and the conditions'. */
export async function checkTask(
  { root, actor }: Session,
  id: number,
  request: CheckRequest,
): Promise<{ ok: boolean; checks: CheckResult[] }> {
  refuseOldId(root, actor, id);
  const checks = await runInPlace(root, loadTask(root, id).value, undefined, request);
  return { ok: checks.every(({ ok }) => ok), checks };
}

/** Before an agent ticks those conditions. */
export async function requirePassing(root: string, task: Task, ids: string[], request: CheckRequest): Promise<void> {
  const failed = (await runInPlace(root, task, ids, request)).find(({ ok }) => !ok);
  if (!failed) return;
  const unmet = task.acceptance.find(({ id, check }) => ids.includes(id) && check === failed.command);
  throw new BoardError(
    'check_failed',
    `${unmet?.id} of task ${task.id} is not met, since its check fails: ${failed.command}\n${failed.log}`.trimEnd(),
    'Nothing was ticked. Mend the work, then tick it again.',
  );
}
