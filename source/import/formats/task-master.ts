// task-master: tasks.json, with one list of tasks or one for each tag.
import { asMap, isMap, type Values } from '../../format/frontmatter/document.ts';
import { FileFault } from '../../format/frontmatter/fault.ts';
import { type PlanFile, planFormat, refuseOversized } from '../outline/plan-file.ts';
import { waitFor } from '../plan/dependencies.ts';
import { detailList, numberConditions, paragraphs, section } from '../reading/markdown.ts';
import { asRecord, Fields, lineOfValue, parseRecord } from '../reading/records.ts';
import { standingFields, standingOf } from '../reading/statuses.ts';
import { emptySource, type Source, type SourceEpic, type SourceTask } from '../source.ts';

type Subtask = { title: string; status: string; text: string; otherTasks: string[] };

/** task-master gives this tag to a file that had none. */
const DEFAULT_TAG = 'master';
const PRIORITIES = ['critical', 'high', 'medium', 'low'];
const TOLD_BY_THE_BOARD = ['todo', 'doing', 'done'];

/** `21.4` is a subtask of task 21. */
const taskOf = (id: string): string => id.split('.')[0] ?? id;

function readSubtask(values: Values, parentId: string, number: number): Subtask {
  const fields = new Fields(values);
  fields.discard('parentId', 'parentTaskId');
  const id = fields.text('id') ?? String(number);
  const inFull = (each: string): string => (each.includes('.') ? each : `${parentId}.${each}`);
  const title = fields.text('title') ?? `Subtask ${inFull(id)}`;
  const status = fields.text('status') ?? 'pending';
  const dependencies = fields.texts('dependencies').map(inFull);
  const isTold = ['todo', 'done'].includes(standingOf(status) ?? '');
  const text = paragraphs(
    fields.markdown('description'),
    fields.markdown('details'),
    detailList([
      ['test strategy', fields.markdown('testStrategy')],
      ['after', dependencies.join(', ')],
      ['status', isTold ? null : status],
      ...fields.rest(),
    ]),
  );
  const otherTasks = dependencies.map(taskOf).filter((each) => each !== parentId);
  return { title, status, text: text && paragraphs(`### ${inFull(id)} ${title}`, text), otherTasks };
}

function readTask(values: Values, prefix: string, place: string): { task: SourceTask; subtasksNeed: string[] } {
  const fields = new Fields(values);
  const [id, title] = [fields.text('id'), fields.text('title')];
  if (!id || !title) throw new FileFault(`This task has no ${id ? 'title' : 'id'}.`, null);
  const status = fields.text('status') ?? 'pending';
  const standing = standingOf(status);
  const priority = fields.text('priority')?.toLowerCase();
  const updatedAt = fields.time('updatedAt');
  const subtasks = fields
    .list('subtasks', asMap, 'a list of subtasks')
    .map((each, index) => readSubtask(each, id, index + 1));
  const conditions = subtasks
    .filter((each) => standingOf(each.status) !== 'dropped')
    .map((each) => ({ text: each.title, done: standingOf(each.status) === 'done' }));
  const subtaskTexts = subtasks.map(({ text }) => text).filter(Boolean);
  const task: SourceTask = {
    id: prefix + id,
    place: `${place}, task ${id}`,
    fields: {
      title,
      ...standingFields(standing, updatedAt),
      labels: [
        ...(priority ? [`priority:${priority}`] : []),
        ...(TOLD_BY_THE_BOARD.includes(standing ?? '') ? [] : [status]),
      ],
      acceptance: numberConditions(conditions),
    },
    body: paragraphs(
      fields.markdown('description'),
      section('Details', fields.markdown('details')),
      section('Test strategy', fields.markdown('testStrategy')),
      section('Subtasks', subtaskTexts.join('\n\n')),
    ),
    updatedAt,
    rank: [PRIORITIES.indexOf(priority && PRIORITIES.includes(priority) ? priority : 'medium')],
    dependsOn: fields
      .texts('dependencies')
      .map(taskOf)
      .filter((each) => each !== id)
      .map((each) => prefix + each),
    unknownStatus: standing ? undefined : status,
    details: fields.rest(),
    warnings: fields.warnings,
  };
  return { task, subtasksNeed: subtasks.flatMap(({ otherTasks }) => otherTasks.map((each) => prefix + each)) };
}

/** `location` leads to the tag's object in the file. A task that can't be read refuses the plan, since others may need it. */
function readTag(file: PlanFile, tag: string, { tasks, metadata }: Values, location: string[]): SourceTask[] {
  const about = new Fields(asMap(metadata) ?? {});
  const origin = detailList([
    ['project', about.text('projectName')],
    ['made from', about.text('sourceFile')],
  ]);
  const epic: SourceEpic = { name: tag, body: paragraphs(about.markdown('description'), origin), details: [] };
  const read = [tasks].flat().map((values, index) => {
    try {
      const { task, subtasksNeed } = readTask(asRecord(values), `${file.id}#${tag}/`, `${file.name}, ${tag}`);
      refuseOversized(task, null);
      return { task: { ...task, epic }, subtasksNeed };
    } catch (error) {
      if (!(error instanceof FileFault)) throw error;
      throw new FileFault(error.message, lineOfValue(file.text, [...location, 'tasks', index]));
    }
  });
  const byId = new Map(read.map(({ task }) => [task.id, task]));
  // Subtasks of two tasks may need each other in turn, which is no mistake, so these count as implied.
  for (const { task, subtasksNeed } of read)
    waitFor(
      task,
      subtasksNeed.flatMap((id) => byId.get(id) ?? []),
    );
  return read.map(({ task }) => task);
}

function parse(file: PlanFile): Source {
  const values = parseRecord(file.text);
  const untagged = Array.isArray(values.tasks) ? readTag(file, DEFAULT_TAG, values, []) : [];
  const tagged = Object.entries(values).flatMap(([tag, content]) =>
    isMap(content) && Array.isArray(content.tasks) ? readTag(file, tag, content, [tag]) : [],
  );
  const tasks = [...untagged, ...tagged];
  return { ...emptySource(), tasks, epics: [...new Set(tasks.flatMap(({ epic }) => epic ?? []))] };
}

export const format = planFormat({
  name: 'task-master',
  expects: "task-master's tasks.json",
  tasksAre: 'objects with an `id` and a `title` in a list named `tasks`, at the top or under a tag',
  candidatesIn: (folder) =>
    [['.taskmaster/tasks/tasks.json', 'tasks/tasks.json', 'tasks.json'].find((file) => folder.has(file)) ?? []].flat(),
  isLikely: (file) => /\.json$/i.test(file),
  parse,
});
