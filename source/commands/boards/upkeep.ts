import { defineCommand } from '../../cli/command.ts';
import { clientTitles } from '../../clients/index.ts';
import { unusedCopyAt } from '../../operations/boards/locate.ts';
import { findPlans } from '../../operations/exchange/formats.ts';
import { safeLine } from '../../text/escape.ts';
import { problemCounts, problemLines } from '../display/status.ts';
import { sections } from '../display/style.ts';

/** Follows a line that names the board, where that is not the folder that the user sees beside the code. */
async function worktreeNote(cwd: string, root: string): Promise<string | undefined> {
  const copy = await unusedCopyAt(cwd, root);
  return copy && `That is the main checkout's. This worktree's copy, ${safeLine(copy)}, is not used.`;
}

export const init = defineCommand({
  args: '[NAME]',
  summary: 'Create a board in this folder',
  details:
    'It is named after the folder unless NAME is given. Run again, it changes nothing. In a clone of a project with a synced board, it joins that.',
  examples: ['agboard init shop'],
  output: '{project, folder}',
  schema: ({ z, project, text }) => z.object({ project, folder: text }),
  async run(call) {
    const [name] = call.args;
    const { initBoard } = await import('../../operations/boards/boards.ts');
    const { project, root, isNew, hasJoined, isDriverNew } = await initBoard(
      call.newBoardFolder,
      name,
      call.has('board'),
    );
    const isNameIgnored = !isNew && name !== undefined && name.trim() !== project.name;
    const lines = [
      `${isNew ? 'Created' : hasJoined ? 'Joined' : 'There is already'} the board ${safeLine(`"${project.name}" in ${root}`)}.`,
      await worktreeNote(call.cwd, root),
      isDriverNew && "Registered its merge driver in this clone's git config.",
      isNameIgnored && 'To change its name, run `agboard project rename NAME`.',
    ];
    return {
      json: { project, folder: root },
      text: async () =>
        sections(
          lines.filter(Boolean).join('\n'),
          isNew && NEXT_STEPS,
          isNew && (await plansNote(call.newBoardFolder)),
        ),
    };
  },
});

const NEXT_STEPS = `  agboard add "A title"   add a task
  agboard setup           connect ${clientTitles('or')}
  agboard                 open the board`;

const MOST_PLANS = 5;

async function plansNote(folder: string): Promise<string> {
  const plans = await findPlans(folder);
  const lines = plans.slice(0, MOST_PLANS).map(({ path, formatName }) => `  ${safeLine(path)} (${formatName})`);
  if (plans.length > MOST_PLANS) lines.push(`  and ${plans.length - MOST_PLANS} more`);
  return plans.length > 0 ? `These hold tasks, which \`agboard import PATH\` brings in:\n${lines.join('\n')}` : '';
}

export const doctor = defineCommand({
  summary: 'List every problem with its file, line and remedy',
  details:
    "It looks at the board's files, git, worktrees, sync and the clients' setup. Exits 1 if one of them is an error.",
  examples: ['agboard doctor'],
  output: '{problems, board, sandbox}, where sandbox is there only if you have opened it or turned it off',
  schema: ({ z, problems, text }) => z.object({ problems, board: text, sandbox: z.optional(text) }),
  async run(call) {
    const root = await call.root();
    const { diagnose } = await import('../../operations/boards/doctor.ts');
    const { clientFindings } = await import('../../agents/setup/findings.ts');
    const { projectFolder } = await import('../../agents/setup/project-files.ts');
    const problems = [...(await diagnose(root, call.cwd)), ...(await clientFindings(root, projectFolder(call.cwd)))];
    const sandbox = (await import('../../operations/sandbox/findings.ts')).sandboxNote(root);
    return {
      json: { problems, board: root, sandbox },
      text: async () =>
        sections(
          `Board: ${safeLine(root)}`,
          sandbox !== undefined && `The sandbox is ${safeLine(sandbox)}.`,
          await worktreeNote(call.cwd, root),
          problemLines(problems),
          problems.length > 0 ? `${problemCounts(problems)}.` : 'No problems.',
        ),
      exitCode: problems.some(({ severity }) => severity === 'error') ? 1 : 0,
    };
  },
});
