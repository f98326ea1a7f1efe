import os from 'node:os';
import path from 'node:path';
import type { TaskEdit } from '../../model/requests/inputs.ts';
import type { TaskSummary } from '../../model/summary.ts';
import { TASK_DEFAULTS } from '../../model/task.ts';
import type { DraftComment } from '../../model/team/review.ts';
import { describeAbove, tasksAbove } from '../../model/work/stage.ts';
import { ownerNamed } from '../../operations/people.ts';
import { showTask } from '../../operations/reading/show.ts';
import type { SendBackRequest } from '../../operations/review/send-back.ts';
import { plural } from '../../text/numbers.ts';
import { askForText, openForm } from '../dialogs/actions.ts';
import { choiceInput, type FormValues, textInput } from '../dialogs/state.ts';
import { sessionOf } from '../jobs/background.ts';
import { selectedTask, targetTasks, viewOf } from '../state/focus.ts';
import type { Ui } from '../state/state.ts';
import { change, idsOf, loadOperations, nameTasks } from './changes.ts';
import { revealTask } from './navigation.ts';
import {
  ASSIGNEES,
  epicOptions,
  readTaskInputs,
  shortened,
  splitLabels,
  takingRemark,
  taskInputs,
} from './task-inputs.ts';

const KEEP = { value: '=', label: 'As it is' };
const DRAFT_CHANGES = [
  { value: 'no', label: 'Release' },
  { value: 'yes', label: 'Keep from agents' },
];

export function addTask(ui: Ui): void {
  const { board } = ui.state;
  const epicId = viewOf(ui.state).epicId?.(ui.state) ?? null;
  const inputs = taskInputs(board, { ...TASK_DEFAULTS, id: 0, body: '', acceptanceError: false, epicId });
  const submit = async (value: FormValues): Promise<void> => {
    const { turn } = ui;
    let id = 0;
    await change(ui, async ({ operations, session, record }) => {
      const step = await operations.addTask(session, readTaskInputs(value));
      record(step);
      id = step.task.id;
      return `Added task ${id}.`;
    });
    // After a wait the person has moved on, and the selection must not jump from under their next key.
    if (ui.turn !== turn) return;
    ui.update({ opened: [] });
    revealTask(ui, id);
  };
  const remark = (value: FormValues): string => takingRemark(ui.state, value);
  openForm(ui, { title: 'New task', inputs: shortened(inputs, ui.state), remark, submit });
}

async function editOne(ui: Ui, id: number): Promise<void> {
  const opened = await showTask(sessionOf(ui).root, id);
  const submit = (value: FormValues, changed: string[]): Promise<void> =>
    change(ui, async ({ operations, session, record }) => {
      const changes = Object.fromEntries(
        Object.entries(readTaskInputs(value, opened)).filter(([key]) => changed.includes(key)),
      );
      record(await operations.reviseTask(session, { opened, changes }));
      return `Edited task ${id}.`;
    });
  const inputs = shortened(taskInputs(ui.state.board, opened), ui.state, opened);
  openForm(ui, { title: `Edit task ${id}`, inputs, submit, isEdit: true });
}

function editMany(ui: Ui, tasks: TaskSummary[]): void {
  const inputs = [
    choiceInput('epicId', 'Epic', [KEEP, ...epicOptions(ui.state.board)], KEEP.value),
    choiceInput('assignee', 'For', [KEEP, ...ASSIGNEES], KEEP.value),
    textInput('line', 'add', 'Add labels'),
    textInput('line', 'remove', 'Drop labels'),
    choiceInput('isDraft', 'Draft', [KEEP, ...DRAFT_CHANGES], KEEP.value),
  ];
  const submit = (value: FormValues): Promise<void> =>
    change(ui, async ({ operations, session, record }) => {
      const edit: TaskEdit = {
        ...(value('epicId') !== KEEP.value && { epicId: value('epicId') || null }),
        ...(value('assignee') !== KEEP.value && { assignee: value('assignee') === 'human' ? 'human' : 'ai' }),
        ...(value('isDraft') !== KEEP.value && { isDraft: value('isDraft') === 'yes' }),
        addLabels: splitLabels(value('add')),
        removeLabels: splitLabels(value('remove')),
      };
      record(...(await operations.editTasks(session, idsOf(tasks), edit)));
      return `Edited ${nameTasks(tasks)}.`;
    });
  openForm(ui, { title: `Edit ${nameTasks(tasks)}`, inputs, submit, isEdit: true });
}

export async function editTasks(ui: Ui): Promise<void> {
  const tasks = targetTasks(ui.state);
  if (tasks.length > 1) editMany(ui, tasks);
  else if (tasks[0]) await editOne(ui, tasks[0].id);
}

export function setOwner(ui: Ui): void {
  const tasks = targetTasks(ui.state);
  const submit = (value: FormValues): Promise<void> =>
    change(ui, async ({ operations, session, record }) => {
      const typed = value('owner').trim();
      const owner = typed ? await ownerNamed(session.root, typed) : null;
      record(...(await operations.editTasks(session, idsOf(tasks), { owner })));
      return `${owner ?? 'Nobody'} owns ${nameTasks(tasks)}.`;
    });
  const input = textInput('line', 'owner', 'Owner', tasks[0]?.owner ?? '', 'A name, or me. Empty is nobody.');
  const hint = (): string[] => {
    const owners = new Set([...ui.state.board.tasks.values()].flatMap(({ owner }) => owner ?? []));
    return owners.size > 0 ? [`On this board: ${[...owners].join(', ')}`] : [];
  };
  openForm(ui, { title: `Who owns ${nameTasks(tasks)}?`, inputs: [{ ...input, hint }], submit });
}

export function comment(ui: Ui, tasks: Array<{ id: number }> = targetTasks(ui.state), text = ''): void {
  const form = { title: `Comment on ${nameTasks(tasks)}`, label: 'Comment', placeholder: 'Ctrl-J starts a new line' };
  askForText(ui, { ...form, text }, (typed) =>
    change(ui, async ({ operations, session, record }) => {
      for (const { id } of tasks) record(await operations.addNote(session, id, typed));
      return `Commented on ${nameTasks(tasks)}.`;
    }),
  );
}

/** What the review screen adds: the work that it shows, its comments, and what to do afterwards. */
type Reviewed = Pick<SendBackRequest, 'shown' | 'drafts'> & { onSent: () => void };

/** With H the card also moves to Todo, since H moves any card one lane to the left. */
export async function sendBack(ui: Ui, key: string, reviewed?: Reviewed): Promise<void> {
  const tasks = targetTasks(ui.state).filter((task) => task.submittedAt || task.taskStatus === 'done');
  if (tasks.length === 0)
    return ui.say('Only a submitted or Done task can be sent back. Any task takes a comment, with c.', 'muted');
  const { unsentComments } = await loadOperations();
  const draftsOf = ({ uid }: TaskSummary): DraftComment[] =>
    reviewed?.drafts ?? unsentComments(ui.state.board.root, uid);
  const count = tasks.flatMap(draftsOf).length;
  const send = async (text: string): Promise<void> => {
    await change(ui, async ({ operations, session, record }) => {
      const reason = text || (count > 0 ? undefined : '');
      const request = { reason, lane: key === 'H' ? ('todo' as const) : undefined, shown: reviewed?.shown };
      for (const task of tasks)
        record(await operations.sendBackTask(session, task.id, { ...request, drafts: draftsOf(task) }));
      return `Sent ${nameTasks(tasks)} back${count > 0 ? `, with ${plural(count, 'comment')}` : ''}.`;
    });
    reviewed?.onSent();
  };
  const placeholder =
    count > 0
      ? `Enter sends ${plural(count, 'comment')}. A reason is optional.`
      : 'What is missing? It becomes a condition.';
  const above = new Set(tasks.flatMap(({ id }) => tasksAbove(id, ui.state.board, ui.state.team)));
  const remark = (): string => describeAbove([...above], 'send-back');
  askForText(ui, { title: `Send ${nameTasks(tasks)} back`, label: 'Reason', placeholder, remark }, send);
}

/** A file that is dropped on a terminal arrives quoted or escaped, as a shell would want it. */
function typedPath(text: string): string {
  const trimmed = text.trim();
  const bare = process.platform === 'win32' ? trimmed : trimmed.replace(/\\(.)/g, '$1');
  return (/^(['"])(.*)\1$/.exec(trimmed)?.[2] ?? bare).replace(/^~(?=\/)/, () => os.homedir());
}

export function attach(ui: Ui): void {
  const task = selectedTask(ui.state);
  if (!task) return;
  const submit = (value: FormValues): Promise<void> =>
    change(ui, async ({ operations, session }) => {
      await operations.addAttachments(session, task.id, [path.resolve(typedPath(value('file')))]);
      return `Attached the file to task ${task.id}.`;
    });
  const inputs = [textInput('line', 'file', 'File', '', 'Type its path, or drop it here')];
  openForm(ui, { title: `Attach a file to task ${task.id}`, inputs, submit });
}
