// Agent Board: one project's folder, with a JSON and a Markdown file for each task and epic.

import { createHash } from 'node:crypto';
import path from 'node:path';
import { isMap, MarkdownFile, type Values } from '../../../format/frontmatter/document.ts';
import { FileFault, faultOf } from '../../../format/frontmatter/fault.ts';
import { firstHeading } from '../../../format/frontmatter/markdown-lines.ts';
import { readTask } from '../../../format/read.ts';
import { LIMITS } from '../../../model/limits.ts';
import { parseColor, parseEpicId, parseLane, parseTaskId } from '../../../model/requests/spelling.ts';
import { TASK_DEFAULTS, type Task } from '../../../model/task.ts';
import { safeJson } from '../../../text/escape.ts';
import { orderInSteps } from '../../plan/dependencies.ts';
import type { Asset } from '../../plan/import-plan.ts';
import { paragraphs } from '../../reading/markdown.ts';
import { Fields, parseRecord, readDocument } from '../../reading/records.ts';
import { entryAt, readSourceBytes, SourceFolder } from '../../reading/source-files.ts';
import { standingFields, standingOf } from '../../reading/statuses.ts';
import { type Detail, emptySource, type Format, type Source, type SourceEpic, type SourceTask } from '../../source.ts';
import { type Warning, warningAt } from '../../warnings.ts';
import { Questions } from './questions.ts';

// The keys that an Agent Board task shares with one here go through the board's own reader.

type Result = { task: Task; details: Detail[] };
type Refusal = { field: string | null; reason: string };

const READ_APART = ['uid', 'source', 'title', 'epicId', 'dependsOn'];
const SAME_KEYS = Object.keys(TASK_DEFAULTS).filter((key) => !READ_APART.includes(key));

/** What reading left out of `typed`, at any depth. */
function unread(name: string, typed: unknown, read: unknown): Detail[] {
  if (Array.isArray(typed) && Array.isArray(read)) {
    return typed.filter(Boolean).flatMap((item, index) => unread(`${name} ${index + 1}`, item, read[index]));
  }
  if (!isMap(typed)) return [];
  if (!isMap(read)) return [[name, typed]];
  return Object.entries(typed).flatMap(([key, value]): Detail[] =>
    Object.hasOwn(read, key) ? unread(`${name} ${key}`, value, read[key]) : [[`${name} ${key}`, value]],
  );
}

function tryReading(values: Values): Task | Refusal {
  try {
    const file = new MarkdownFile(`---\n${safeJson({ ...values, title: '-' })}\n---\n`);
    const { task } = readTask(0, file);
    if (task.agentStatus === 'pending' && !task.pendingRequest) {
      return { field: 'agentStatus', reason: 'agentStatus is pending, but there is no question.' };
    }
    return file.faults.find(({ severity }) => severity === 'error') ?? task;
  } catch (error) {
    return faultOf(error);
  }
}

/** A key that is refused is set aside for the body, and the rest are read again. */
function readLeniently(values: Values, warnings: Warning[]): Result {
  const outcome = tryReading(values);
  if (!('reason' in outcome)) {
    const read: Values = outcome;
    return { task: outcome, details: Object.keys(values).flatMap((key) => unread(key, values[key], read[key])) };
  }
  const key = outcome.field ?? '';
  if (!Object.hasOwn(values, key)) throw new FileFault(outcome.reason, null);
  warnings.push({ kind: 'value', text: `${outcome.reason.split(/\.(?: |$)/)[0]}. All of ${key} is kept in the body.` });
  const { [key]: refused, ...others } = values;
  const { task, details } = readLeniently(others, warnings);
  return { task, details: [[key, refused], ...details] };
}

function takeSameKeys(fields: Fields): Result {
  const values = Object.fromEntries(SAME_KEYS.map((key) => [key, fields.take(key, (value) => value, 'a value')]));
  // The later format says whose draft it is, and has more lanes, such as one for work that nobody has chosen yet.
  if (fields.take('draft', (value) => value !== false, 'human or ai')) values.isDraft = true;
  const status = values.taskStatus;
  if (typeof status !== 'string' || !status || parseLane(status)) return readLeniently(values, fields.warnings);
  const standing = standingOf(status);
  const { task, details } = readLeniently(
    { ...values, taskStatus: 'todo', ...standingFields(standing) },
    fields.warnings,
  );
  if (standing === 'backlog') return { task, details };
  const outcome = standing ? 'goes by its word' : 'is not understood, so the task is a draft';
  fields.warnings.push({ kind: 'status', text: `The lane "${status}" ${outcome}. It is kept in the body.` });
  return { task, details: [['taskStatus', status], ...details] };
}

type RankedEpic = { epic: SourceEpic; ranks: Map<number | undefined, number>; waves: number[][] };

const asTaskId = (value: unknown): number | undefined => parseTaskId(String(value));

/** A wave is written as `3`, `1,2` or `[1, 2]`. */
function asWave(value: unknown): number[] | undefined {
  const ids = String(value).split(',').map(asTaskId);
  return ids.every((id) => id !== undefined) ? ids : undefined;
}

/** A warning names only the task's folder, so this adds the file to a fault's message. */
function naming<T>(file: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof FileFault)) throw error;
    throw new FileFault(`${path.posix.basename(file)}${error.line ? `:${error.line}` : ''}: ${error.message}`, null);
  }
}

/** The keys of both files. Where they disagree, the JSON file counts. */
function readPair(folder: SourceFolder, json: string, document: string): { fields: Fields; body: string } {
  const { values, markdown } = naming(document, () => readDocument(folder.has(document) ? folder.text(document) : ''));
  const record = naming(json, () => parseRecord(folder.text(json)));
  const shadowed = Object.keys(values)
    .filter((key) => Object.hasOwn(record, key) && JSON.stringify(record[key]) !== JSON.stringify(values[key]))
    .map((key) => [`${key} in ${path.posix.basename(document)}`, values[key]]);
  return { fields: new Fields({ ...values, ...record, ...Object.fromEntries(shadowed) }), body: markdown };
}

function assetsIn(folder: SourceFolder, place: string): Asset[] {
  return folder.list(`${place}/assets`).map((file) => ({
    name: path.posix.basename(file),
    read: () => readSourceBytes(path.join(folder.root, file), LIMITS.attachmentBytes),
  }));
}

function readTaskFolder(
  folder: SourceFolder,
  place: string,
  epics: Map<string, RankedEpic>,
  questions: Questions,
): SourceTask {
  const id = path.posix.basename(place);
  const { fields, body } = readPair(folder, `${place}/task.json`, `${place}/TASK.md`);
  const title = fields.text('title') ?? firstHeading(body);
  if (!title) throw new FileFault('It has no title.', null);
  fields.discard('id', 'formatVersion');
  const { task: plain, details } = takeSameKeys(fields);
  const { task, text } = questions.addTo(plain, fields.texts('questions'), fields.warnings);
  const home = fields.take('epicId', (value) => epics.get(String(value).toUpperCase()), 'an epic of the project');
  folder.reportOthers(place, ['task.json', 'TASK.md', 'assets']);
  return {
    id,
    place,
    fields: { ...task, title },
    body: paragraphs(body, text),
    updatedAt: fields.time('updatedAt'),
    rank: [home?.ranks.get(parseTaskId(id)) ?? Number.MAX_VALUE],
    dependsOn: fields.texts('dependsOn'),
    epic: home?.epic,
    assets: assetsIn(folder, place),
    details: [...details, ...fields.rest()],
    warnings: fields.warnings,
  };
}

function readEpicFolder(folder: SourceFolder, place: string): RankedEpic {
  const name = path.posix.basename(place);
  const plan = folder.has(`${place}/EPIC.md`) ? 'EPIC.md' : 'PLAN.md';
  const { fields, body } = readPair(folder, `${place}/epic.json`, `${place}/${plan}`);
  fields.discard('id', 'formatVersion');
  const priority = fields.list('priority', asTaskId, 'a list of task IDs');
  const waves = fields.list('waves', asWave, 'a list of waves');
  const epic = {
    id: parseEpicId(name),
    name: fields.text('name') ?? name,
    color: fields.take('color', (value) => parseColor(String(value)), 'a colour'),
    createdAt: fields.time('createdAt'),
    body,
    details: fields.rest(),
  };
  for (const warning of fields.warnings) folder.warnings.push(warningAt(place, warning));
  folder.reportOthers(place, ['epic.json', plan]);
  const order = new Set([...waves.flat(), ...priority]);
  return { epic, ranks: new Map([...order].map((id, index) => [id, index])), waves };
}

function readProject(folder: SourceFolder, highestId: number): Source['project'] {
  const fields = new Fields(folder.attempt('project.json', () => parseRecord(folder.text('project.json'))) ?? {});
  const typed = fields.text('id') ?? folder.root;
  let id = typed.toLowerCase().replaceAll('-', '');
  if (!/^[0-9a-f]{32}$/.test(id)) {
    folder.warnings.push({ kind: 'value', text: 'project.json: id is not 32 hex digits, so the board gets another.' });
    // A second run must derive the same ID, to recognise the board and go on keeping the task IDs.
    id = createHash('sha256').update(typed).digest('hex').slice(0, 32);
  }
  const project = {
    id,
    name: fields.text('name'),
    createdAt: fields.time('createdAt'),
    nextTaskId: Math.max(fields.take('nextTaskId', asTaskId, 'a task ID') ?? 1, highestId + 1),
  };
  fields.discard('formatVersion', 'nextQuestionId', 'defaultEpicsSeeded');
  for (const [key, value] of fields.rest()) {
    folder.warnings.push({
      kind: 'other',
      text: `project.json: ${key} was not imported. It is ${JSON.stringify(value)}.`,
    });
  }
  return project;
}

function read(root: string): Source {
  const source = emptySource();
  const folder = new SourceFolder(root, source.warnings);
  const epics = new Map<string, RankedEpic>();
  for (const place of folder.list('epics')) {
    const found = folder.attempt(place, () => readEpicFolder(folder, place));
    if (found) epics.set(path.posix.basename(place).toUpperCase(), found);
  }
  const questions = new Questions(folder);
  let highestId = 0;
  for (const place of folder.list('tasks')) {
    highestId = Math.max(highestId, parseTaskId(path.posix.basename(place)) ?? 0);
    const task = folder.attempt(place, () => readTaskFolder(folder, place, epics, questions));
    if (task) source.tasks.push(task);
    else source.skipped++;
  }
  const byId = new Map(source.tasks.map((task) => [parseTaskId(task.id), task]));
  for (const { epic, waves } of epics.values()) {
    orderInSteps(waves.map((wave) => wave.flatMap((id) => byId.get(id) ?? []).filter((task) => task.epic === epic)));
  }
  for (const warning of questions.unusedWarnings()) source.warnings.push(warning);
  folder.reportOthers('.', ['project.json', 'tasks', 'epics', 'qa']);
  return { ...source, epics: [...epics.values()].map(({ epic }) => epic), project: readProject(folder, highestId) };
}

/** Other tools have a project.json too, so that file alone is not enough. */
function find(start: string, isChosen: boolean): string[] {
  if (!entryAt(start, 'project.json')) return [];
  const folder = new SourceFolder(start, []);
  const countsTasks = folder.attempt('', () => folder.text('project.json').includes('"nextTaskId"'));
  const hasTasks = folder.list('tasks').some((task) => folder.has(`${task}/task.json`));
  return isChosen || countsTasks || hasTasks ? [start] : [];
}

export const format: Format = {
  name: 'Agent Board',
  expects: "an Agent Board project's folder",
  find,
  read,
};
