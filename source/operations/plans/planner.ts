// What a runner needs to start a planner.
import { askGit } from '../../git/run.ts';
import type { LogEntry } from '../../model/team/work.ts';
import { projectFolderOf } from '../../store/sync/home.ts';
import { appendLog } from '../../store/work/logs.ts';
import type { CopySource } from '../sandbox/copy.ts';

export { readPlanConversation, savePlanConversation } from '../../store/work/plans.ts';

export const planLog =
  (root: string, uid: string) =>
  (source: LogEntry['source'], kind: LogEntry['kind'], text: string): void =>
    appendLog(root, uid, { source, kind, text });

/** What a team would start from: the branch that it lands on, or else the one that is checked out. A new project has none. */
export async function codeToPlanFrom(root: string, into: string | undefined): Promise<Omit<CopySource, 'uid'>> {
  const folder = projectFolderOf(root);
  const ask = (...args: string[]): Promise<string | undefined> =>
    askGit(folder, ['rev-parse', ...args]).catch(() => undefined);
  const commit = (into && (await ask('--verify', `refs/heads/${into}`))) || (await ask('--verify', 'HEAD'));
  return { checkout: folder, commit, subfolder: (commit && (await ask('--show-prefix'))) || '' };
}
