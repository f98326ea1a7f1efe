// What the person has opened for this project's commands. No board file may hold it, since agents write those.
import { NO_CHOICE, type SandboxChoice } from '../../model/team/sandbox.ts';
import { withWorkLock } from './locks.ts';
import { readState, saveState, workPath } from './place.ts';

const choiceFile = (root: string): string => workPath(root, 'sandbox.json');

export function readSandboxChoice(root: string): SandboxChoice {
  return { ...NO_CHOICE, ...readState<SandboxChoice>(choiceFile(root)) };
}

export function changeSandboxChoice(root: string, change: (choice: SandboxChoice) => SandboxChoice): Promise<void> {
  return withWorkLock(root, 'sandbox', async () => saveState(choiceFile(root), change(readSandboxChoice(root))));
}
