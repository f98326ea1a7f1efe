import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { initBoard } from '../operations/boards/boards.ts';
import { hasMergeDriver, registerMergeDriver } from '../operations/versioning/driver-config.ts';
import { safeLine } from '../text/escape.ts';
import { sections } from './text/style.ts';
import { worktreeNote } from './text/worktree.ts';

const NEXT_STEPS = `  agboard add "A title"   add a task
  agboard setup           connect Claude Code or Codex
  agboard                 open the board`;

export async function run(call: Call): Promise<Reply> {
  const [name] = call.args;
  const { project, root, isNew } = await initBoard(call.newBoardFolder, name, call.has('board'));
  const isDriverNew = !(await hasMergeDriver(root)) && (await registerMergeDriver(root));
  const isNameIgnored = !isNew && name !== undefined && name.trim() !== project.name;
  const lines = [
    `${isNew ? 'Created' : 'There is already'} the board ${safeLine(`"${project.name}" in ${root}`)}.`,
    worktreeNote(call.cwd, root),
    isDriverNew && "Registered its merge driver in this clone's git config.",
    isNameIgnored && 'To change its name, run `agboard project rename NAME`.',
  ];
  return {
    json: { project, folder: root },
    text: () => sections(lines.filter(Boolean).join('\n'), isNew && NEXT_STEPS),
  };
}
