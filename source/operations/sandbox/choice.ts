// The person's say on the sandbox: reading it, changing it, and holding work back while it is awaited.
import os from 'node:os';
import path from 'node:path';
import { BoardError } from '../../model/errors.ts';
import { requirePerson } from '../../model/rules/guards.ts';
import {
  describeQuestion,
  isConfined,
  type SandboxAnswer,
  type SandboxQuestion,
  type SandboxSettings,
  withAnswer,
} from '../../model/team/sandbox.ts';
import { proveSandbox } from '../../processes/sandbox/confine.ts';
import { isAlwaysHidden, isWithin, realPath } from '../../processes/sandbox/policy.ts';
import { dataFolder } from '../../store/work/place.ts';
import { changeSandboxChoice, readSandboxChoice } from '../../store/work/sandbox.ts';
import type { Session } from '../session.ts';

export { readSandboxChoice };

export const isSandboxed = (root: string, settings: SandboxSettings): boolean =>
  isConfined(settings, readSandboxChoice(root));

let isProven = false;

export async function requireProvenSandbox(): Promise<void> {
  if (!isProven) await proveSandbox();
  isProven = true;
}

/** For before anything is claimed. */
export async function requireSandbox(root: string, settings: SandboxSettings): Promise<void> {
  if (isSandboxed(root, settings)) await requireProvenSandbox();
}

export function unansweredError(question: SandboxQuestion): BoardError {
  return new BoardError(
    'sandbox_unavailable',
    `${describeQuestion(question)} No task is blamed.`,
    'A person can say what it may reach, with `agboard sandbox` or in the Inbox.',
  );
}

export function refuseUnanswered(root: string, settings: SandboxSettings): void {
  const choice = readSandboxChoice(root);
  if (choice.question && isConfined(settings, choice)) throw unansweredError(choice.question);
}

function openablePath(typed: string, folder: string): string {
  const named = path.resolve(
    folder,
    typed.replace(/^~(?=\/|$)/, () => os.homedir()),
  );
  const place = typed.trim() && realPath(named);
  if (!place)
    throw new BoardError(
      'invalid_value',
      `There is nothing at "${typed}".`,
      'Name a folder, file or socket that exists.',
    );
  // With the data folder, a command could approve commands and turn the sandbox off.
  const data = realPath(dataFolder()) ?? dataFolder();
  if (isAlwaysHidden(place) || isWithin(place, data) || isWithin(data, place)) {
    const reason = 'Name only what the command needs, or turn the sandbox off with `agboard sandbox --off`.';
    throw new BoardError('invalid_value', `The sandbox never opens ${named}.`, reason);
  }
  return named;
}

/** A path in an answer is as it was typed in `folder`. */
export async function answerSandbox(session: Session, answers: SandboxAnswer[], folder: string): Promise<void> {
  requirePerson(session, 'change the sandbox');
  if (!session.mayApprove)
    throw new BoardError(
      'human_only',
      "The sandbox can't be changed from an agent's shell.",
      'Do it in a terminal of your own.',
    );
  const checked = answers.map((each) => ('path' in each ? { ...each, path: openablePath(each.path, folder) } : each));
  await changeSandboxChoice(session.root, (choice) => ({
    ...checked.reduce(withAnswer, choice),
    answeredAt: Date.now(),
  }));
}
