// Other tools' boards, written for a test, and importing them in the test's own process.
import fs from 'node:fs';
import path from 'node:path';
import { readyTasks } from '../../source/model/readiness.ts';
import { importTasks } from '../../source/operations/exchange/import.ts';
import { readBoard } from '../../source/store/reading/read-board.ts';
import { loadEpic, loadTask } from '../../source/store/reading/read-items.ts';
import { boardProject, scratchFolder, writeFile } from './project.ts';

/** A value that is no text or buffer is written as JSON. */
export function sourceFolder(files, folder = scratchFolder()) {
  for (const [name, content] of Object.entries(files)) {
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    writeFile(path.join(folder, name), isRaw ? content : JSON.stringify(content));
  }
  return folder;
}

export function beadsFile(rows) {
  const line = (row) => (typeof row === 'string' ? row : JSON.stringify({ title: `Issue ${row.id}`, ...row }));
  return path.join(sourceFolder({ 'issues.jsonl': `${rows.map(line).join('\n')}\n` }), 'issues.jsonl');
}

export const link = (id, type = 'blocks') => ({ depends_on_id: id, type });

export const backlogTask = (id, yaml = '', body = '') =>
  `---\nid: ${id}\ntitle: About ${id}\n${yaml}\n---\n\n${body}\n`;

export async function contentsOf(project) {
  const board = await readBoard(project.root);
  const tasks = [...board.tasks.keys()].map((id) => loadTask(project.root, id).value);
  const sourceIds = (ids) => ids.map((id) => board.tasks.get(id).source?.id ?? id);
  return {
    board,
    tasks,
    sourceIds,
    offered: sourceIds(readyTasks(board).map(({ id }) => id)),
    task: (sourceId) => tasks.find((task) => task.source?.id === sourceId),
    epic: (id) => loadEpic(project.root, id).value,
    orderOf: (id) => sourceIds(board.epics.get(id).priority),
  };
}

/** The report, as the command gives it. */
export async function runImport(source, project, options = {}) {
  const request = { path: source, cwd: project.folder, root: project.root, newBoard: { folder: project.folder } };
  const { imported, skipped, warnings } = await importTasks({ ...request, ...options });
  return { imported, skipped, warnings: warnings.map(({ text }) => text) };
}

export async function imported(source, project = boardProject(), onProgress = () => {}) {
  const report = await runImport(source, project, { onProgress });
  return { project, report, ...(await contentsOf(project)) };
}

/** Writes the files into a project with a board, and imports the first. Tasks go by what follows `#` in their source ID. */
export async function importedPlan(files, options = {}, project = boardProject()) {
  sourceFolder(files, project.folder);
  const report = await runImport(Object.keys(files)[0], project, options);
  const contents = await contentsOf(project);
  const labelOf = (id) => contents.board.tasks.get(id).source.id.replace(/^[^#]*#/, '');
  const byLabel = (read) => Object.fromEntries(contents.tasks.map((task) => [labelOf(task.id), read(task)]));
  return {
    ...contents,
    project,
    report,
    task: byLabel((task) => task),
    states: byLabel(stateOf),
    waits: byLabel((task) => task.dependsOn.map(labelOf).sort().join(' ')),
    ready: readyTasks(contents.board).map(({ id }) => labelOf(id)),
  };
}

export function stateOf(task) {
  if (task.archivedAt) return 'archived';
  if (task.submittedAt) return 'submitted';
  return task.isDraft ? 'draft' : task.taskStatus;
}

export const ticksOf = (task) => task.acceptance.map(({ text, done }) => `[${done ? 'x' : ' '}] ${text}`);

/** Every file under the folder with its content, for telling that nothing changed. */
export function treeOf(folder) {
  const contentOf = (file) => (fs.lstatSync(file).isFile() ? fs.readFileSync(file, 'base64') : null);
  const names = fs.readdirSync(folder, { recursive: true });
  return Object.fromEntries(names.map((name) => [name, contentOf(path.join(folder, name))]));
}
