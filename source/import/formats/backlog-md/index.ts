// Backlog.md: a folder of Markdown files with a config.yml.

import path from 'node:path';
import { Fields, readDocument } from '../../reading/records.ts';
import { compareNaturally, entryAt, SourceFolder } from '../../reading/source-files.ts';
import { emptySource, type Format, type Source, type SourceEpic } from '../../source.ts';
import { notATask } from '../../warnings.ts';
import { backlogFolderIn, CONFIG_FILES, dateParser, readConfig, statusReader, TASK_FOLDERS } from './config.ts';
import { readBody, readTaskFile, type Surroundings } from './task.ts';

const DEFAULT_STATUSES = ['To Do', 'In Progress', 'Done'];
const DEFAULT_PRIORITIES = ['critical', 'high', 'medium', 'low'];
const NUMBERED_ID = /^#?(?:([a-z][\w-]*)-)?(\d+(?:\.\d+)*)$/;

/** The Markdown files in those folders. Any other entry is reported. */
function markdownFiles(folder: SourceFolder, names: string[]): string[] {
  return names
    .flatMap((name) => folder.list(name))
    .flatMap((file) => {
      if (entryAt(folder.root, file)?.isDirectory()) return markdownFiles(folder, [file]);
      if (/\.md$/i.test(file) && !/\/readme\.md$/i.test(file)) return [file];
      folder.warnings.push(notATask(file));
      return [];
    });
}

function readMilestones(folder: SourceFolder, epics: SourceEpic[]): Surroundings['milestone'] {
  const byName = new Map<string, SourceEpic>();
  function add(epic: SourceEpic, ...names: string[]): SourceEpic {
    epics.push(epic);
    for (const name of names) if (!byName.has(name.toLowerCase())) byName.set(name.toLowerCase(), epic);
    return epic;
  }
  for (const file of markdownFiles(folder, ['milestones', 'archive/milestones'])) {
    folder.attempt(file, () => {
      const { values, markdown } = readDocument(folder.text(file));
      const fields = new Fields(values);
      const id = fields.text('id') ?? path.posix.parse(file).name;
      const name = fields.text('title') ?? id;
      const { body, conditions, comments } = readBody(markdown);
      const isPlain = conditions.length + comments.length === 0;
      add({ name, body: isPlain ? body : markdown, details: [['id', id], ...fields.rest()] }, id, name);
    });
  }
  return (name, warnings) => {
    const known = byName.get(name.toLowerCase());
    if (known) return known;
    if (/^m-\d+$/i.test(name))
      warnings.push({ kind: 'reference', text: `The milestone ${name} has no file, so its epic has no other name.` });
    return add({ name, body: '', details: [] }, name);
  };
}

/** `task-12`, `BACK-012` and `12` name one task. Drafts are numbered apart, so `draft-12` is another. */
function idNormalizer(prefixes: Array<string | undefined>): (id: string) => string {
  const same = new Set([undefined, 'task', ...prefixes.filter((prefix) => prefix !== 'draft')]);
  return (id) => {
    const [, prefix, digits] = NUMBERED_ID.exec(id.toLowerCase()) ?? [];
    if (!digits) return id.toLowerCase();
    return `${same.has(prefix) ? '' : `${prefix}-`}${digits.replace(/\b0+(?=\d)/g, '')}`;
  };
}

function read(start: string): Source {
  const source = emptySource();
  const folder = new SourceFolder(backlogFolderIn(start) ?? start, source.warnings);
  const config = readConfig(start, folder);
  const listOr = (key: string, fallback: string[]): string[] => {
    const list = config.texts(key);
    return list.length > 0 ? list : fallback;
  };
  const statuses = listOr('statuses', DEFAULT_STATUSES);
  const defaultStatus = config.text('default_status') ?? statuses[0] ?? '';
  const surroundings = {
    defaultStatus,
    readStatus: statusReader(statuses, defaultStatus),
    priorities: listOr('priorities', DEFAULT_PRIORITIES).map((priority) => priority.toLowerCase()),
    parseDate: dateParser(config.text('date_format')),
    milestone: readMilestones(folder, source.epics),
  };
  for (const file of markdownFiles(folder, TASK_FOLDERS)) {
    const task = folder.attempt(file, () => readTaskFile(file, folder.text(file), surroundings));
    if (task) source.tasks.push(task);
    else source.skipped++;
  }
  folder.reportOthers('.', [...TASK_FOLDERS, ...CONFIG_FILES, 'archive', 'milestones']);
  folder.reportOthers('archive', ['tasks', 'drafts', 'milestones']);

  const normalizeId = idNormalizer([
    config.text('task_prefix')?.toLowerCase(),
    ...source.tasks.map(({ id }) => NUMBERED_ID.exec(id.toLowerCase())?.[1]),
  ]);
  const tasks = source.tasks
    .map((task) => ({ task, key: normalizeId(task.id) }))
    .sort((left, right) => compareNaturally(left.key, right.key))
    .map(({ task }) => task);
  return { ...source, tasks, normalizeId, project: { name: config.text('project_name') } };
}

export const format: Format = {
  name: 'Backlog.md',
  expects: 'a Backlog.md project or its backlog folder',
  find: (start) => (backlogFolderIn(start) ? [start] : []),
  read,
};
