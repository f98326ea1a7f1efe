// The folders under `tasks/` and `epics/`, and things there that look like a misplaced task or epic.
import fs from 'node:fs';
import { epicFile, type Problem, taskFile } from '../../model/board.ts';
import { parseEpicId, parseTaskId } from '../../model/requests/spelling.ts';
import { LINK_REASON } from '../files.ts';

const JUNK = /^[.#]|~$|\.(sw.|tmp|bak|orig)$|^(Thumbs\.db|desktop\.ini|README\.md)$/i;

const stray = (file: string, reason: string, severity: Problem['severity'] = 'warning'): Problem => ({
  file,
  line: null,
  field: null,
  severity,
  reason,
});

function rightName(parent: string, name: string): string {
  const stem = name.replace(/\.md$/i, '');
  if (parent === 'epics') return epicFile(parseEpicId(stem) ?? '<ID>');
  const id = parseTaskId(/^\d+/.exec(stem)?.[0] ?? '');
  return id ? taskFile(id) : 'tasks/<number>/TASK.md, with a free number';
}

export function subfolders(
  root: string,
  parent: string,
  isValid: (name: string) => boolean,
  strays: Problem[],
): string[] {
  const stats = fs.lstatSync(`${root}/${parent}`, { throwIfNoEntry: false });
  if (!stats) return [];
  if (!stats.isDirectory()) {
    strays.push(
      stray(parent, stats.isSymbolicLink() ? LINK_REASON : 'This must be a folder. Move the file away.', 'error'),
    );
    return [];
  }
  const names: string[] = [];
  for (const entry of fs.readdirSync(`${root}/${parent}`, { withFileTypes: true })) {
    const { name } = entry;
    if (entry.isDirectory() && isValid(name)) names.push(name);
    else if (entry.isSymbolicLink() && !JUNK.test(name)) strays.push(stray(`${parent}/${name}`, LINK_REASON, 'error'));
    else if (!JUNK.test(name))
      strays.push(stray(`${parent}/${name}`, `This is not read. The right name is ${rightName(parent, name)}.`));
  }
  return names;
}

export function misnamedFiles(root: string, file: string): Problem[] {
  const folder = file.slice(0, file.lastIndexOf('/'));
  try {
    const names = fs
      .readdirSync(`${root}/${folder}`)
      .filter((name) => /\.(md|markdown|txt)$/i.test(name) && !name.startsWith('.'));
    return names.map((name) => stray(`${folder}/${name}`, `This is not read. The right name is ${file}.`));
  } catch {
    return [];
  }
}
