// A task is not blamed for what the sandbox refuses. What failed is tried on the target, inside and then outside.
import { askGit, runGit } from '../../git/work/ask.ts';
import { BoardError } from '../../model/errors.ts';
import { isConfined, looksRefused, NO_CHOICE, type SandboxQuestion } from '../../model/team/sandbox.ts';
import { formatTime } from '../../model/time.ts';
import type { CommandResult } from '../../processes/run-command.ts';
import { withWorkLock } from '../../store/work/locks.ts';
import { changeSandboxChoice } from '../../store/work/sandbox.ts';
import { messageFileIn } from '../../store/work/worktree-files.ts';
import { isSandboxed, readSandboxChoice, refuseUnanswered, unansweredError } from '../sandbox/choice.ts';
import { conditionChecks, projectCheckFor, type Runnable, setupFor } from '../trust/commands.ts';
import { type Failed, knownPass, lendPackages } from '../workspace/check-folder.ts';
import { runHook, runLogged } from '../workspace/commands.ts';
import type { HeldWork } from '../workspace/held-work.ts';
import { checkFolderOf, removeFolder } from '../workspace/remove.ts';
import { targetTip } from '../workspace/target.ts';
import { makeWorktree } from '../workspace/worktree.ts';

type Step = { command: string; run: (folder: string, isInside: boolean) => Promise<CommandResult | undefined> };
type Failure = Pick<SandboxQuestion, 'command' | 'output'>;

function commandStep(work: HeldWork, kind: 'check' | 'setup', runnable: Runnable): Step {
  const run: Step['run'] = (folder, isInside) => runLogged(work, kind, runnable, folder, undefined, isInside);
  return { command: runnable.command, run };
}

/** Many hooks do nothing unless something is staged, so the target's last commit is. */
function hookStep(work: HeldWork, subject: string | undefined): Step {
  const run: Step['run'] = async (folder, isInside) => {
    await runGit(folder, ['reset', '--quiet', '--soft', 'HEAD^']);
    if (subject === undefined) return runHook(work, 'pre-commit', [], folder, undefined, isInside);
    return runHook(work, 'commit-msg', [messageFileIn(folder, `${subject}\n`).file], folder, undefined, isInside);
  };
  return { command: 'git commit', run };
}

/** Each run has a new folder, so that nothing that was made in the sandbox runs outside it. */
async function firstFailure(
  work: HeldWork,
  target: string,
  steps: Step[],
  isInside: boolean,
): Promise<Failure | undefined> {
  const folder = checkFolderOf(work);
  work.log('runner', 'message', `It is tried without the task's work, ${isInside ? 'in' : 'outside'} the sandbox.`);
  try {
    await makeWorktree(work, folder, target);
    // An agent may have changed the packages in its worktree, so the person's own are used.
    if (!setupFor(work.root, work.record)) await lendPackages(work.record.checkout, folder);
    for (const { command, run } of steps) {
      const result = await run(folder, isInside);
      if (result && !result.isCleanExit) return { command, output: result.tail };
    }
    return undefined;
  } finally {
    await removeFolder(work, folder).catch(() => {});
  }
}

async function questionFrom(
  work: HeldWork,
  target: string,
  steps: Step[],
  output: string,
): Promise<SandboxQuestion | undefined> {
  const failure = await firstFailure(work, target, steps, true);
  if (!failure) return undefined;
  // A target on which agents' work has landed may not run outside, so there only the output can tell.
  const isProven = (await askGit(work.record.checkout, ['rev-list', '-1', '--grep=^Agboard-Task: ', target])) === '';
  const isAtFault = isProven
    ? !(await firstFailure(work, target, steps, false))
    : [failure.output, output].every(looksRefused);
  return isAtFault ? { ...failure, isProven, askedAt: formatTime() } : undefined;
}

/** The person may have opened what the command lacked, after it began. */
function refuseIfOutdated({ root, heldAt }: HeldWork): void {
  if ((readSandboxChoice(root).answeredAt ?? 0) < heldAt) return;
  throw new BoardError('sandbox_unavailable', 'The sandbox was changed while a command ran.', 'It has to run again.');
}

const acquitted = new Set<string>();

/** If the sandbox is why a setup, a check or a hook has failed, asks the person and throws `sandbox_unavailable`. */
export async function askIfSandboxIsAtFault(work: HeldWork, failed: Failed): Promise<void> {
  const { root, record } = work;
  if (failed.kind !== 'check_failed' || !isConfined(record, NO_CHOICE)) return;
  refuseIfOutdated(work);
  if (!isSandboxed(root, record)) return;
  const [target, task] = await Promise.all([targetTip(record), work.readTask()]);
  const setup = setupFor(root, record);
  const steps = setup ? [commandStep(work, 'setup', setup)] : [];
  if (failed.command === undefined) steps.push(hookStep(work, failed.refusedSubject));
  else if (failed.command !== setup?.command) {
    const checks = [projectCheckFor(root, record), ...(task ? conditionChecks(root, task, record) : [])];
    const check = checks.find((each) => each?.command === failed.command);
    if (!check || (await knownPass(work, target, check))) return;
    steps.push(commandStep(work, 'check', check));
  }
  const judge = async (): Promise<void> => {
    refuseIfOutdated(work);
    refuseUnanswered(root, record);
    const choice = readSandboxChoice(root);
    const commands = steps.map(({ command }) => command);
    const key = JSON.stringify([root, choice, target, commands, failed.refusedSubject]);
    if (acquitted.has(key) || commands.some((each) => choice.declined.includes(each))) return;
    const question = await questionFrom(work, target, steps, failed.detail);
    if (!question) return void acquitted.add(key);
    await changeSandboxChoice(root, (latest) => ({ ...latest, question }));
    throw unansweredError(question);
  };
  await withWorkLock(root, 'sandbox-trial', judge, work.progress.signal);
}
