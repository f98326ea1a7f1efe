import { epicFile, taskFile } from '../../model/board.ts';
import { strandedBy } from '../../model/rules/lanes.ts';
import { isHeld } from '../../model/summary.ts';
import { LANE_NAMES, LANES } from '../../model/task.ts';
import type { TaskChange } from '../../operations/change.ts';
import { visibleStop } from '../detail.tsx';
import { confirm } from '../dialogs/actions.ts';
import { loadedTask, selectedProblem, selectedTask, targetTasks, viewOf, viewPane } from '../state/focus.ts';
import type { State, Ui } from '../state/state.ts';
import { change, idsOf, nameTasks } from './changes.ts';
import { sendBack } from './task-forms.ts';

/** Marks stay, so that the same cards can be moved again. */
export async function moveSideways(ui: Ui, key: string): Promise<void> {
  const moves = targetTasks(ui.state).flatMap((task) => {
    const lane = LANES[LANES.indexOf(task.taskStatus) + (key === 'L' ? 1 : -1)];
    return lane ? [{ ...task, lane }] : [];
  });
  const [first] = moves;
  if (!first) return;
  if (moves.length === 1 && first.submittedAt && key === 'H') return sendBack(ui, key);
  await change(ui, async ({ operations, session, record }) => {
    record(...(await operations.moveTasks(session, new Map(moves.map(({ id, lane }) => [id, lane])))));
    const where = moves.every(({ lane }) => lane === first.lane) ? `to ${LANE_NAMES[first.lane]}` : 'one lane on';
    const lost = moves.some(({ agentStatus, claimedBy }) => agentStatus !== 'idle' || claimedBy);
    return `Moved ${nameTasks(moves)} ${where}${lost ? ', away from its agent' : ''}.`;
  });
}

export async function reorder(ui: Ui, key: string): Promise<void> {
  const task = selectedTask(ui.state);
  if (!task) return;
  const peers = viewPane(ui.state).peersOf?.(ui.state, task.id);
  await change(ui, async ({ operations, session, record }) => {
    record(await operations.shiftTask(session, task.id, key === 'J' ? 1 : -1, peers));
    return `Moved task ${task.id} ${key === 'J' ? 'down' : 'up'}.`;
  });
}

export async function approve(ui: Ui): Promise<void> {
  const tasks = targetTasks(ui.state).filter((task) => task.submittedAt && !task.branch);
  await change(ui, async ({ operations, session, record }) => {
    record(...(await operations.moveTasks(session, new Map(tasks.map(({ id }) => [id, 'done'])))));
    return `Approved ${nameTasks(tasks)}.`;
  });
}

export async function release(ui: Ui): Promise<void> {
  const tasks = targetTasks(ui.state).filter(isHeld);
  await change(ui, async ({ operations, session, record }) => {
    for (const { id } of tasks) record(await operations.releaseTask(session, id));
    return `Released ${nameTasks(tasks)}.`;
  });
}

export async function toggleCondition(ui: Ui): Promise<void> {
  const task = loadedTask(ui.state)?.task;
  const condition = task?.acceptance.find(({ id }) => id === visibleStop(ui.state)?.conditionId);
  if (!task || !condition) return;
  await change(ui, async ({ operations, session, record }) => {
    const step = await operations.tickConditions(session, task.id, [condition.id], !condition.done);
    record(step);
    const isFinished = step.task.taskStatus === 'done' && task.taskStatus !== 'done';
    return `${condition.done ? 'Unticked' : 'Ticked'} ${condition.id}${isFinished ? `, so task ${task.id} is Done` : ''}.`;
  });
}

/** Clauses for the tasks that became drafts, or were released. They are in the past tense, since undo quotes them. */
export function draftNews(steps: TaskChange[]): string {
  const turned = (isDraft: boolean): string =>
    steps
      .filter(({ before, after }) => before?.isDraft !== isDraft && after.isDraft === isDraft)
      .map(({ task }) => `#${task.id}`)
      .join(', ');
  const [drafted, released] = [turned(true), turned(false)];
  return `${drafted && ` and made a draft of ${drafted}`}${released && ` and released ${released}`}`;
}

const DEPENDENTS_SHOWN = 5;

export async function archive(ui: Ui): Promise<void> {
  const tasks = targetTasks(ui.state);
  const run = async (): Promise<void> => {
    await change(ui, async ({ operations, session, record }) => {
      const steps = await operations.archiveTasks(session, idsOf(tasks));
      record(...steps);
      return `Archived ${nameTasks(tasks)}${draftNews(steps)}.`;
    });
    ui.update({ marked: new Set(), opened: [] });
  };
  const { board } = ui.state;
  const dependents = [...strandedBy(board, idsOf(tasks)).keys()].flatMap((id) => board.tasks.get(id) ?? []);
  const lines = dependents.filter(({ isDraft }) => !isDraft).map(({ id, title }) => `#${id} ${title}`);
  if (lines.length === 0) return run();
  const more = lines.length > DEPENDENTS_SHOWN ? [`and ${lines.length - DEPENDENTS_SHOWN} more`] : [];
  const heading = 'These wait for it. They become drafts, so that no agent starts them without it:';
  const text = [heading, '', ...lines.slice(0, DEPENDENTS_SHOWN), ...more].join('\n');
  confirm(ui, `Archive unfinished work (${nameTasks(tasks)})?`, text, { label: 'Archive', run });
}

export function selectedFile(state: State): string | undefined {
  const task = selectedTask(state);
  const epicId = viewOf(state).epicId?.(state);
  return selectedProblem(state)?.file ?? (task ? taskFile(task.id) : epicId && epicFile(epicId));
}

/** Opens at the file's first problem, if it has one. */
export async function openInEditor(ui: Ui): Promise<void> {
  const file = selectedFile(ui.state);
  if (!file) return;
  const line = ui.state.board.problems.find((problem) => problem.file === file)?.line ?? null;
  await change(ui, async ({ operations, session, record }) => {
    const isSaved = await operations.editBoardFile(session, file, line, ui.host.openEditor, record);
    if (!isSaved) ui.say('Nothing was changed.', 'muted');
    return isSaved ? `Saved ${file}.` : undefined;
  });
}
