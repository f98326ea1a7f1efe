// task-master: tasks.json, with one list of tasks or one for each tag.
import { isMap, type Values } from '../../format/frontmatter/document.ts';
import { FileFault, lineAt } from '../../format/frontmatter/fault.ts';
import { type PlanFile, planFormat, refuseOversized } from '../outline/plan-file.ts';
import { waitFor } from '../plan/implied-order.ts';
import { Fields } from '../reading/fields.ts';
import { asRecord, parseRecord } from '../reading/json.ts';
import { detailList, numberConditions, paragraphs, section } from '../reading/markdown.ts';
import { standingFields, standingOf } from '../reading/statuses.ts';
import { emptySource, type Source, type SourceEpic, type SourceTask } from '../source.ts';
import { skippedAt } from '../warnings.ts';

type Subtask = { title: string; status: string; text: string; otherTasks: string[] };

/** task-master gives this tag to a file that had none. */
const DEFAULT_TAG = 'master';
const PRIORITIES = ['critical', 'high', 'medium', 'low'];
const TOLD_BY_THE_BOARD = ['todo', 'doing', 'done'];

const asMap = (value: unknown): Values | undefined => (isMap(value) ? value : undefined);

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
  if (!id || !title) throw new FileFault(`It has no ${id ? 'title' : 'id'}.`, null);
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
  const task: SourceTask = {
    id: prefix + id,
    place,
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
      section(
        'Subtasks',
        subtasks
          .map(({ text }) => text)
          .filter(Boolean)
          .join('\n\n'),
      ),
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

function lineOfTitle({ text }: PlanFile, { fields }: SourceTask): number {
  return lineAt(text, Math.max(0, text.indexOf(JSON.stringify(fields.title))));
}

function readTag(file: PlanFile, tag: string, { tasks, metadata }: Values, source: Source): void {
  const about = new Fields(asMap(metadata) ?? {});
  const epic: SourceEpic = { name: tag, body: about.markdown('description'), details: [] };
  const needs = new Map<SourceTask, string[]>();
  for (const [index, values] of [tasks].flat().entries()) {
    const place = `${file.name}, ${tag}, task ${asMap(values)?.id ?? `number ${index + 1}`}`;
    try {
      const { task, subtasksNeed } = readTask(asRecord(values), `${file.id}#${tag}/`, place);
      needs.set({ ...task, epic }, subtasksNeed);
    } catch (error) {
      if (!(error instanceof FileFault)) throw error;
      source.skipped++;
      source.warnings.push(skippedAt(place, error.message));
    }
  }
  const byId = new Map([...needs.keys()].map((task) => [task.id, task]));
  for (const [task, ids] of needs) {
    refuseOversized(task, () => lineOfTitle(file, task));
    // Subtasks of two tasks may need each other in turn, which is no mistake, so these count as implied.
    waitFor(
      task,
      ids.flatMap((id) => byId.get(id) ?? []),
    );
    source.tasks.push(task);
  }
  if (needs.size > 0) source.epics.push(epic);
}

function parse(file: PlanFile): Source {
  const source = emptySource();
  const values = parseRecord(file.text);
  const tags = Array.isArray(values.tasks) ? { ...values, [DEFAULT_TAG]: values.master ?? values } : values;
  for (const [tag, content] of Object.entries(tags)) {
    if (isMap(content) && Array.isArray(content.tasks)) readTag(file, tag, content, source);
  }
  return source;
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
