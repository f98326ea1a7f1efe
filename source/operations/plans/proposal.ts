// A plan as it stands on the board, for the person who reads it and the planner who revises it.
import type { Board } from '../../model/board.ts';
import { draftsOf } from '../../model/plans/drafts.ts';
import { wavesOf } from '../../model/reports/waves.ts';
import type { TaskSummary } from '../../model/summary.ts';
import { type EpicView, type TaskView, taskView } from '../../model/views.ts';
import { ifPossible } from '../../store/files.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { taskIfReadable } from '../../store/reading/read-items.ts';
import { saveShownCommands } from '../../store/work/plans.ts';
import { findEpicView } from '../reading/show.ts';
import type { Session } from '../session.ts';

export type Proposal = { epic: EpicView | null; tasks: TaskView[]; waves: TaskView[][] };

type Planning = Pick<TaskSummary, 'plan' | 'uid'>;

export function readProposal(board: Board, planning: Planning): Proposal {
  const drafts = draftsOf(planning, board);
  const tasks = drafts.flatMap(({ id }) => taskIfReadable(board.root, id) ?? []).map((task) => taskView(task, board));
  const { waves, stuck } = wavesOf(drafts, board);
  const epicId = planning.plan?.epicId;
  return {
    epic: (epicId && board.epics.has(epicId) && findEpicView(board, epicId)) || null,
    tasks,
    waves: [...waves, stuck]
      .map((wave) => tasks.filter(({ id }) => wave.some((each) => each.id === id)))
      .filter((wave) => wave.length > 0),
  };
}

export const commandsIn = (tasks: Array<Pick<TaskView, 'acceptance'>>): string[] => [
  ...new Set(tasks.flatMap(({ acceptance }) => acceptance.flatMap(({ check }) => check ?? []))),
];

/** For a front end that has put all the proposal's commands before the person. Approving the plan approves those. */
export function noteShown({ root, mayApprove }: Session, { uid }: Planning, { tasks }: Proposal): void {
  if (mayApprove && uid) ifPossible(() => saveShownCommands(root, uid, commandsIn(tasks)));
}

export async function showProposal(session: Session, planning: Planning): Promise<Proposal> {
  const proposal = readProposal(await readBoard(session.root), planning);
  noteShown(session, planning, proposal);
  return proposal;
}
