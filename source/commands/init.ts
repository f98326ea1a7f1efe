import { registerMergeDriver } from '../git/driver-config.ts';
import { safeLine } from '../model/text.ts';
import { initBoard } from '../operations/boards.ts';
import type { Call } from './shell/call.ts';
import type { Reply } from './shell/command.ts';

const NEXT_STEPS = `  agboard add "A title"   add a task
  agboard setup           connect Claude Code or Codex
  agboard                 open the board`;

export async function run(call: Call): Promise<Reply> {
  const { project, root, isNew } = await initBoard(call.newBoardFolder, call.args[0], call.has('board'));
  await registerMergeDriver(root);
  const place = safeLine(`"${project.name}" in ${root}`);
  return {
    json: { project, folder: root },
    text: () => (isNew ? `Created the board ${place}.\n\n${NEXT_STEPS}` : `There is already the board ${place}.`),
  };
}
