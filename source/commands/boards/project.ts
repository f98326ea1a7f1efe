import type { Command } from '../../cli/command.ts';
import { safeLine } from '../../text/escape.ts';
import { plural } from '../../text/numbers.ts';
import { columns, paint } from '../display/style.ts';

export const list: Command = {
  summary: 'List your boards and the questions waiting in each',
  examples: ['agboard project ls'],
  output: '{projects}',
  schema: ({ z, project, text, count, projectId, errorCode }) =>
    z.object({
      projects: z.array(
        z.extend(project, {
          id: z.nullable(projectId),
          folder: text,
          pending: count,
          error: z.optional(errorCode),
        }),
      ),
    }),
  async run() {
    const { listProjects } = await import('../../operations/boards/boards.ts');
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

export const rename: Command = {
  args: 'NAME',
  summary: 'Rename this board',
  examples: ['agboard project rename webshop'],
  output: '{project}',
  schema: ({ z, project }) => z.object({ project }),
  async run(call) {
    const { renameProject } = await import('../../operations/boards/boards.ts');
    const project = await renameProject(await call.session(), call.arg(0));
    return { json: { project }, text: () => `The board is now "${safeLine(project.name)}".` };
  },
};

export const bind: Command = {
  args: 'NAME',
  summary: 'Make this folder use a known board that is elsewhere',
  details:
    "NAME may also be its path. It writes .agboard here as a small file with the board's path and ID. The path is this machine's, so keep that file out of git.",
  examples: ['agboard project bind shop'],
  output: '{project}',
  schema: ({ z, project }) => z.object({ project }),
  async run(call) {
    const { bindFolder } = await import('../../operations/boards/boards.ts');
    const project = bindFolder(call.cwd, call.arg(0));
    const text = `This folder now uses the board "${safeLine(project.name)}". Keep the .agboard file out of git.`;
    return { json: { project }, text: () => text };
  },
};
