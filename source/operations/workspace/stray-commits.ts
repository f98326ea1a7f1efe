// Commits that an agent has put on the target itself. No check has seen them, so nothing lands on top until a person decides.
import { askGit, isAncestor, step } from '../../git/work/ask.ts';
import { headLog, isOwnCommit, type LogEntry, refLog } from '../../git/work/commits.ts';
import { LANDING_ACTION } from '../../git/work/target.ts';
import { BoardError } from '../../model/errors.ts';
import { askAboutStrays, asksAboutStrays } from '../../model/rules/work.ts';
import type { Target, WorkRecord } from '../../model/work/state.ts';
import { allRecords } from '../../store/work/records.ts';
import { readByUid } from './by-uid.ts';
import type { HeldWork } from './held-work.ts';

/** A person who merges or picks an agent's commit has chosen to. */
const BY_CHOICE = /^(merge|pull|rebase|cherry-pick|reset)\b/;

/** Git writes one entry to two logs when a worktree moves the branch that it has checked out. A push moves it from afar. */
async function straysOf(record: WorkRecord, targetLog: LogEntry[]): Promise<string[]> {
  const moves = targetLog.filter(({ at, action }) => at >= record.startedAt - 1000 && action !== LANDING_ACTION);
  if (moves.length === 0 || record.startedBy !== 'runner') return [];
  const own = await headLog(record);
  const isAgents = ({ commit, at, action }: LogEntry): boolean =>
    own.some(
      (entry) =>
        entry.commit === commit &&
        ((entry.action === action && entry.at === at && action !== '') ||
          (isOwnCommit(entry) && !BY_CHOICE.test(action))),
    );
  const strays: string[] = [];
  for (const commit of new Set(moves.filter(isAgents).map((entry) => entry.commit))) {
    const isThere = commit !== record.base && (await isAncestor(record.checkout, commit, `refs/heads/${record.into}`));
    if (isThere) strays.push(commit);
  }
  return strays;
}

const newsOf = ({ taskId, into }: WorkRecord, commits: string[]): string =>
  `The agent of task ${taskId} has put commits on ${into} that no check has seen: ${commits.map((commit) => commit.slice(0, 7)).join(', ')}.`;

export type Strays = { taskId: number; news: string };

/** Those that the person has yet to decide about. */
export async function undecidedStrays(root: string, { checkout, into }: Target): Promise<Strays | undefined> {
  const records = allRecords(root).filter((record) => record.into === into && record.state.kind === 'working');
  const targetLog = records.length > 0 ? await refLog(checkout, `refs/heads/${into}`) : [];
  for (const record of records) {
    const strays = await straysOf(record, targetLog);
    if (strays.length === 0) continue;
    const task = await readByUid(root, record);
    const isDecided =
      strays.every((commit) => record.strayCommits?.includes(commit)) && !(task && asksAboutStrays(task));
    if (!isDecided) return { taskId: task?.id ?? record.taskId, news: newsOf(record, strays) };
  }
  return undefined;
}

export async function refuseStrays(root: string, target: Target): Promise<void> {
  const strays = await undecidedStrays(root, target);
  if (strays)
    throw new BoardError(
      'land_blocked',
      strays.news,
      `Take them off ${target.into}, or answer the question on task ${strays.taskId}.`,
    );
}

/** After a try: frees the target if the agent has checked it out, and asks the person about its commits. Gives the news. */
export async function reportStrays(work: HeldWork): Promise<string | undefined> {
  const { checkout, worktree, branch, into, state, strayCommits = [] } = work.record;
  if (state.kind !== 'working') return undefined;
  const strays = await straysOf(work.record, await refLog(checkout, `refs/heads/${into}`));
  const fresh = strays.filter((commit) => !strayCommits.includes(commit));
  if (fresh.length === 0) return undefined;
  if ((await askGit(worktree, ['symbolic-ref', '-q', 'HEAD'])) === `refs/heads/${into}`) {
    await work.keep(
      { head: fresh[0] ?? '', fullTree: `refs/heads/${branch}^{tree}` },
      'The branch before the agent left it',
    );
    await step(work.worktree, ['update-ref', `refs/heads/${branch}`, 'HEAD']);
    await step(work.worktree, ['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
  }
  const news = newsOf(work.record, fresh);
  await work.changeTask((task, context) => askAboutStrays(task, context, `${news} Nothing lands until you answer.`));
  work.note({ strayCommits: [...strayCommits, ...fresh] });
  return news;
}
