import { type Call, readValue } from '../../cli/call.ts';
import { type Command, defineCommand, type Reply } from '../../cli/command.ts';
import { parseBoolean } from '../../model/requests/spelling.ts';
import type { ProjectDefaults } from '../../operations/trust/approve.ts';
import { safeLine } from '../../text/escape.ts';
import { plural } from '../../text/numbers.ts';
import { columns, paint } from '../display/style.ts';

export const list = defineCommand({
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
});

export const rename = defineCommand({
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
});

export const bind = defineCommand({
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
});

const KEYS = ['check', 'setup', 'review'] as const;

const keyOf = (call: Call): (typeof KEYS)[number] =>
  readValue(call.arg(0), (text) => KEYS.find((key) => key === text.toLowerCase()), 'key', 'check, setup or review');

async function change(call: Call, values: Partial<ProjectDefaults>): Promise<Reply> {
  const { setProjectDefaults } = await import('../../operations/trust/approve.ts');
  const { defaults, isApproved } = await setProjectDefaults(await call.typingSession(), values);
  const lines = KEYS.map((key) => `${key.padEnd(8)}${safeLine(String(defaults[key] ?? 'none'))}`);
  const note = isApproved ? [] : ['It takes effect once you approve it with `agboard trust`.'];
  return { json: { defaults, isApproved }, text: () => [...lines, ...note].join('\n') };
}

const shared: Pick<Command, 'output' | 'schema'> = {
  output: '{defaults: {check, setup, review}, isApproved}',
  schema: ({ z, text }) =>
    z.object({
      defaults: z.object({ check: z.nullable(text), setup: z.nullable(text), review: z.boolean() }),
      isApproved: z.boolean(),
    }),
};

export const set = defineCommand({
  args: 'check|setup|review VALUE',
  summary: "Set the project's check, setup or review (people only)",
  details:
    'check and setup are shell commands, for `run --jobs`, `start`, `check` and `land`. review, true or false, is whether new tasks require a sign-off. They are kept in BOARD.md.',
  examples: ['agboard project set check "npm test"'],
  ...shared,
  run(call) {
    const key = keyOf(call);
    const value = key === 'review' ? readValue(call.arg(1), parseBoolean, 'value', 'true or false') : call.arg(1);
    return change(call, { [key]: value });
  },
});

export const unset = defineCommand({
  args: 'check|setup|review',
  summary: 'Remove one of those defaults (people only)',
  examples: ['agboard project unset setup'],
  ...shared,
  run: (call) => change(call, keyOf(call) === 'review' ? { review: false } : { [keyOf(call)]: null }),
});
