// Git calls that change a task's worktree, or the branch that it lands on.
import { runToTheEnd } from '../../processes/shells.ts';
import { gitError, INHERITED } from '../run.ts';

/** `holds` is the descriptor of the lock that keeps others out of the folder until git has finished there. */
export type Workplace = { folder: string; holds?: number | undefined };

export const GIT_ENV = { ...INHERITED, GIT_INDEX_FILE: undefined, GIT_TERMINAL_PROMPT: '0' };

export function configured(settings: Record<string, string>): string[] {
  return Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${value}`]);
}

/** Several worktrees share the repository, and housekeeping started from one would lock the others out. */
export const NO_HOUSEKEEPING = configured({ 'gc.auto': '0', 'maintenance.auto': 'false' });

/** The user's hooks and signature are for the commit that lands, not for the bookkeeping on the way. */
const BOOKKEEPING = configured({
  'core.hooksPath': '/dev/null',
  'commit.gpgSign': 'false',
  'rerere.enabled': 'false',
  'submodule.recurse': 'false',
});

export async function tryAsUser(place: Workplace, args: string[]): Promise<{ isOk: boolean; output: string }> {
  const { isOk, stdout, stderr } = await runToTheEnd(['git', ...NO_HOUSEKEEPING, ...args], { ...place, env: GIT_ENV });
  return { isOk, output: `${stdout}${stderr}`.trim() };
}

export function tryStep(place: Workplace, args: string[]): Promise<{ isOk: boolean; output: string }> {
  return tryAsUser(place, [...BOOKKEEPING, ...args]);
}

export async function step(place: Workplace, args: string[]): Promise<void> {
  const { isOk, output } = await tryStep(place, args);
  if (!isOk) throw gitError(`git failed in ${place.folder}: ${output}`, 'Mend what git names, then try again.');
}
