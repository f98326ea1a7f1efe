import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import { clientTitles } from '../../clients/index.ts';
import { safeLine } from '../../text/escape.ts';
import { sections } from '../display/style.ts';
import { worktreeNote } from '../display/worktree.ts';

export const command: Command = {
  args: '[NAME]',
  summary: 'Create a board in this folder',
  details:
    'It is named after the folder unless NAME is given. Run again, it changes nothing. In a clone of a project with a synced board, it joins that.',
  examples: ['agboard init shop'],
  output: '{project, folder}',
  schema: ({ z, project, text }) => z.object({ project, folder: text }),
  run,
};

const NEXT_STEPS = `  agboard add "A title"   add a task
  agboard setup           connect ${clientTitles('or')}
  agboard                 open the board`;

const MOST_PLANS = 5;

async function plansNote(folder: string): Promise<string> {
  const plans = await (await import('../../operations/exchange/find-plans.ts')).findPlans(folder);
  const lines = plans.slice(0, MOST_PLANS).map(({ path, formatName }) => `  ${safeLine(path)} (${formatName})`);
  if (plans.length > MOST_PLANS) lines.push(`  and ${plans.length - MOST_PLANS} more`);
  return plans.length > 0 ? `These hold tasks, which \`agboard import PATH\` brings in:\n${lines.join('\n')}` : '';
}

async function run(call: Call): Promise<Reply> {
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
      sections(lines.filter(Boolean).join('\n'), isNew && NEXT_STEPS, isNew && (await plansNote(call.newBoardFolder))),
  };
}
