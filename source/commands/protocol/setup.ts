import type { Action, FileChange } from '../../agents/setup/plan.ts';
import { type Call, readValue } from '../../cli/call.ts';
import { defineCommand } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import type { Client } from '../../clients/client.ts';
import { CLIENT_NAMES, clientTitles, findClient, listed } from '../../clients/index.ts';
import { BoardError } from '../../model/errors.ts';
import { locateBoard } from '../../operations/boards/locate.ts';
import { safeLine } from '../../text/escape.ts';
import { plural } from '../../text/numbers.ts';
import { columns, sections } from '../display/style.ts';

const FLAGS = {
  agent: {
    value: 'CLIENT',
    choices: [...CLIENT_NAMES, 'all'],
    help: `Only that client. The default, all, is ${clientTitles('and')}, and any other that is set up already`,
  },
  mcp: { help: 'Also register the MCP server' },
  'dry-run': { help: 'Say what would change, and change nothing' },
  check: { help: 'Change nothing; exit 1 if something is missing or outdated' },
  remove: { help: 'Take out all that setup put in' },
} satisfies Flags;

export const command = defineCommand({
  summary: "Connect agents' clients to this project",
  details:
    'Installs the live hook and a skill, and adds a few marked lines to AGENTS.md. All else in those files stays as it is.',
  flags: FLAGS,
  examples: ['agboard setup', `agboard setup --agent ${CLIENT_NAMES[0]} --mcp --dry-run`],
  output: '{folder, isApplied, files: [{file, action}], steps}',
  schema: ({ z, text, texts }) =>
    z.object({
      folder: text,
      isApplied: z.boolean(),
      files: z.array(z.object({ file: text, action: z.enum(['create', 'update', 'delete', 'unchanged', 'kept']) })),
      steps: texts,
    }),
  async run(call) {
    call.refuseTogether('check', 'dry-run');
    call.refuseTogether('check', 'remove');
    const isRemoval = call.flags.remove;
    const isApplied = !call.flags.check && !call.flags['dry-run'];
    const parseClient = (text: string): Client | 'all' | undefined =>
      text.toLowerCase() === 'all' ? 'all' : findClient(text);
    const chosen = readValue(call.flags.agent ?? 'all', parseClient, 'client', listed([...CLIENT_NAMES, 'all'], 'or'));
    const root = await boardOfFolder(call).catch((error: unknown) => {
      if (!isRemoval || call.has('board') || call.has('project')) throw error;
      return undefined;
    });
    const { applySetup, isChange, planSetup } = await import('../../agents/setup/plan.ts');
    const { projectFolder } = await import('../../agents/setup/project-files.ts');
    const { remainingSteps } = await import('../../agents/setup/remaining-steps.ts');
    const { registerMergeDriver } = await import('../../operations/merge-driver.ts');
    const folder = projectFolder(call.cwd);
    const { defaultClients } = await import('../../agents/setup/choose-parts.ts');
    const clients = chosen === 'all' ? await defaultClients(folder) : [chosen];
    const request = { folder, root, clients, withMcp: call.flags.mcp, isRemoval };
    const plan = await planSetup(request);
    const steps = await remainingSteps(request, plan);
    if (isApplied) await applySetup(request, plan);
    if (isApplied && root && !isRemoval) await registerMergeDriver(root);

    const changes = plan.filter(isChange).length;
    const files = plan.map(({ part, action }) => ({ file: part.file, action }));
    return {
      json: { folder, isApplied, files, steps },
      text: async () =>
        sections(
          safeLine(headline(call, folder, changes)),
          await columns(fileRows(plan, isApplied), '  '),
          steps.length > 0 && ['Left for you:', ...steps.map((step) => `  - ${safeLine(step)}`)].join('\n'),
        ),
      exitCode: call.flags.check && changes > 0 ? 1 : 0,
    };
  },
});

const DONE: Partial<Record<Action, string>> = { create: 'created', update: 'updated', delete: 'deleted' };

/** The hook is given no path, so the board must be the one that it will find from this folder. */
async function boardOfFolder(call: Call<typeof FLAGS>): Promise<string> {
  const root = await call.root();
  if (root === (await locateBoard(call.cwd).catch(() => undefined))) return root;
  const reason = "Run setup in the board's own project, or first run `agboard project bind NAME` here.";
  throw new BoardError('folder_unbound', `This folder does not use the board at ${root}.`, reason);
}

function headline(call: Call<typeof FLAGS>, folder: string, changes: number): string {
  const files = plural(changes, 'file');
  if (call.flags.check)
    return changes > 0 ? `\`agboard setup\` would change ${files} in ${folder}.` : `${folder} is set up.`;
  if (changes === 0) return `Nothing to ${call.flags.remove ? 'remove' : 'change'} in ${folder}.`;
  return `${call.flags['dry-run'] ? 'Would change' : 'Changed'} ${files} in ${folder}.`;
}

function fileRows(plan: FileChange[], isApplied: boolean): string[][] {
  return plan.map(({ part, action }) => [(isApplied && DONE[action]) || action, part.file, part.purpose]);
}
