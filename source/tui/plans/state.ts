import { openPlans } from '../../model/plans/drafts.ts';
import type { TaskSummary } from '../../model/summary.ts';
import type { Proposal } from '../../operations/plans/proposal.ts';
import { selectedTask, viewOf } from '../state/focus.ts';
import { rememberLast } from '../state/remember.ts';
import { createSlice, type State } from '../state/state.ts';

type PlanState = {
  /** That of the planning task in the Inbox. `isShown` once all its commands have been on the screen. */
  read: { id: number; board: State['board']; proposal: Proposal; isShown: boolean } | undefined;
  /** The planning task that was started here, whose question or plan comes up by itself. */
  awaited: number | undefined;
};

export const planState = createSlice<PlanState>({ read: undefined, awaited: undefined });

export const plansOf = rememberLast(openPlans);

/** A plan that was discarded leaves its task as a draft, and doesn't count. */
export const hasPlan = ({ tasks }: State['board']): boolean =>
  [...tasks.values()].some(({ plan, isDraft, archivedAt }) => plan && !isDraft && !archivedAt);

/** The selected planning task, or in the Epics view the one whose plan waits for approval there. */
export function selectedPlan(state: State): TaskSummary | undefined {
  const task = selectedTask(state);
  if (task?.plan) return task.archivedAt || task.taskStatus === 'done' ? undefined : task;
  const planning = plansOf(state.board).get(viewOf(state).epicId?.(state) ?? null);
  return planning?.submittedAt ? planning : undefined;
}
