import type { Runner } from '../cli/command.ts';
import { bindFolder, listProjects, renameProject } from '../operations/boards/boards.ts';
import { safeLine } from '../text/escape.ts';
import { plural } from '../text/numbers.ts';
import { columns } from './text/columns.ts';
import { paint } from './text/style.ts';

export const list: Runner = {
  async run() {
    const projects = await listProjects();
    const rows = projects.map(({ name, folder, pending, error }) => [
      paint('bold', safeLine(name)),
      error ? paint('red', error) : paint('yellow', pending > 0 ? plural(pending, 'question') : ''),
      safeLine(folder),
    ]);
    return {
      json: { projects },
      text: async () => (await columns(rows)) || 'No boards yet. Create one with `agboard init`.',
    };
  },
};

export const rename: Runner = {
  async run(call) {
    const project = await renameProject(await call.session(), call.arg(0));
    return { json: { project }, text: () => `The board is now "${safeLine(project.name)}".` };
  },
};

export const bind: Runner = {
  async run(call) {
    const project = bindFolder(call.cwd, call.arg(0));
    const text = `This folder now uses the board "${safeLine(project.name)}". Keep the .agboard file out of git.`;
    return { json: { project }, text: () => text };
  },
};
