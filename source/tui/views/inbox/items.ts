// What waits for the person, in the order that it matters.

import type { Board } from '../../../model/board.ts';
import { concerns } from '../../../model/people.ts';
import { isSilent } from '../../../model/readiness.ts';
import type { TaskSummary } from '../../../model/summary.ts';
import type { SandboxQuestion } from '../../../model/team/sandbox.ts';
import type { BoardCommand } from '../../../model/team/trust.ts';
import type { AgentRow, PermissionRequest } from '../../../model/team/work.ts';
import { compareText, formatTime } from '../../../model/time.ts';
import type { RedTarget } from '../../../model/work/line.ts';
import { inLandingOrder, stageOf, tasksBelow, waitsFor } from '../../../model/work/stage.ts';
import { openOf } from '../../state/lists.ts';
import { rememberLast } from '../../state/remember.ts';
import type { ItemId } from '../../state/state.ts';
import { agentOn, agentsOf, type Team } from '../../state/team.ts';

type TaskKind = 'question' | 'review' | 'blocked' | 'silent' | 'versions';

export type InboxItem = {
  id: ItemId;
  taskId: number | undefined;
  task: TaskSummary | undefined;
  since: string | null;
} & (
  | { kind: 'permission'; agent: AgentRow; request: PermissionRequest }
  | { kind: 'command'; command: BoardCommand }
  | { kind: 'sandbox'; question: SandboxQuestion }
  | { kind: 'target'; red: RedTarget; waiting: number[] }
  | { kind: TaskKind; id: number; task: TaskSummary }
);

type TaskItem = InboxItem & { kind: TaskKind };

/** The person's own or nobody's. What may run on this machine is for its user to say, whoever owns the task. */
export function isOwnItem({ kind, task }: InboxItem, me: string | undefined): boolean {
  return kind === 'permission' || kind === 'command' || !task || concerns(task, me);
}

function taskItems(kind: TaskKind, tasks: TaskSummary[], key: 'askedAt' | 'submittedAt' | 'updatedAt'): TaskItem[] {
  return tasks
    .map((task) => ({ id: task.id, taskId: task.id, kind, task, since: task[key] }))
    .sort((a, b) => compareText(a.since, b.since) || a.id - b.id);
}

function targetItem(red: RedTarget, { records }: Team): InboxItem & { kind: 'target' } {
  const waiting = [...records].flatMap(([id, { state }]) =>
    'submission' in state && red.waiting.includes(state.submission.id) ? id : [],
  );
  const since = formatTime(new Date(red.at));
  return { kind: 'target', id: `target ${red.into}`, taskId: undefined, task: undefined, since, red, waiting };
}

/** While the work below lands, its files and its record change one after the other. The next review stays put. */
function followsLanding(task: TaskSummary, board: Board, team: Team): boolean {
  const state = team.records.get(task.id)?.state;
  return (
    team.settling.size > 0 &&
    state?.kind === 'submitted' &&
    state.landing === 'review' &&
    !state.approval &&
    stageOf(task, board, team) === 'held' &&
    tasksBelow(task, board).some((id) => team.settling.get(id) === 'landing')
  );
}

const isWaitingOrSilent = (task: TaskSummary, now: number): boolean =>
  task.agentStatus === 'pending' || task.submittedAt !== null || isSilent(task, now);

/** Few of a large board's tasks can be in the Inbox, and the team changes more often than the board. */
const candidatesOf = rememberLast((board: Board, now: number): TaskSummary[] =>
  openOf(board).filter((task) => isWaitingOrSilent(task, now) || task.hasTwoVersions),
);

export const inboxItems = rememberLast(
  (board: Board, team: Team, now: number, me: string | undefined, answeredId: number | undefined): InboxItem[] => {
    const about = (id: number | null): Pick<InboxItem, 'taskId' | 'task'> => ({
      taskId: id ?? undefined,
      task: id === null ? undefined : board.tasks.get(id),
    });
    const permissions = agentsOf(team).flatMap((agent): InboxItem | [] => {
      const { permission: request, taskId, lastOutputAt: since } = agent;
      if (!request || team.answered.has(request.id)) return [];
      return { kind: 'permission', id: `permission ${request.id}`, ...about(taskId), since, agent, request };
    });
    const commands = team.commands.map(
      (command): InboxItem => ({
        kind: 'command',
        id: JSON.stringify(command),
        ...about(command.taskId),
        since: null,
        command,
      }),
    );
    const question = team.sandboxQuestion;
    const sandbox: InboxItem[] = question
      ? [{ kind: 'sandbox', id: `sandbox ${question.askedAt}`, ...about(null), since: question.askedAt, question }]
      : [];
    // A question stays while its answer is being typed, even if it has been withdrawn.
    const answered = answeredId === undefined ? undefined : board.tasks.get(answeredId);
    const others = candidatesOf(board, now).filter((task) => task !== answered && !team.settling.has(task.id));
    const asking = [...others.filter((task) => task.agentStatus === 'pending'), ...(answered ? [answered] : [])];
    const targets = team.redTargets.map((red) => targetItem(red, team));
    // The target's one item stands for all the work that only waits for it.
    const covered = new Set(targets.flatMap(({ waiting }) => waiting));
    const kindOf = (task: TaskSummary): string | undefined =>
      followsLanding(task, board, team) ? 'review' : waitsFor(task, board, team);
    const waitingFor = (kind: TaskKind): TaskSummary[] =>
      others.filter((task) => kindOf(task) === kind && !(kind === 'blocked' && covered.has(task.id)));
    const silent = others.filter((task) => isSilent(task, now) && !agentOn(team, task.id)?.permission);
    // A task has one item at a time, and this one can wait.
    const twoVersions = others.filter((task) => !isWaitingOrSilent(task, now));
    const all = [
      ...permissions.sort((a, b) => compareText(a.since, b.since)),
      ...commands,
      ...sandbox,
      ...targets,
      ...taskItems('question', asking, 'askedAt'),
      ...inLandingOrder(taskItems('review', waitingFor('review'), 'submittedAt'), board),
      ...taskItems('blocked', waitingFor('blocked'), 'submittedAt'),
      ...taskItems('silent', silent, 'updatedAt'),
      ...taskItems('versions', twoVersions, 'updatedAt'),
    ];
    // Other people's items come last, where they can still be dealt with when their owner is away.
    return all.sort((a, b) => Number(isOwnItem(b, me)) - Number(isOwnItem(a, me)));
  },
);
