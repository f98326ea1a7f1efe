// Other tools' boards, written for a test, and importing them in the test's own process.
import fs from 'node:fs';
import path from 'node:path';
import { readSource } from '../../source/import/read-source.ts';
import { writeImport } from '../../source/operations/exchange/write-import.ts';
import { readBoard } from '../../source/store/read-board.ts';
import { loadEpic, loadTask } from '../../source/store/read-items.ts';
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
    task: (sourceId) => tasks.find((task) => task.source?.id === sourceId),
    epic: (id) => loadEpic(project.root, id).value,
    orderOf: (id) => sourceIds(board.epics.get(id).priority),
  };
}

export async function imported(source, project = boardProject(), onProgress = () => {}) {
  const report = await writeImport(project.root, (await readSource(source)).plan, onProgress);
  return { project, report, ...(await contentsOf(project)) };
}

/** Every file under the folder with its content, for telling that nothing changed. */
export function treeOf(folder) {
  const contentOf = (file) => (fs.lstatSync(file).isFile() ? fs.readFileSync(file, 'base64') : null);
  const names = fs.readdirSync(folder, { recursive: true });
  return Object.fromEntries(names.map((name) => [name, contentOf(path.join(folder, name))]));
}
