import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import { findClient } from '../../clients/index.ts';
import { BoardError } from '../../model/errors.ts';
import type { Conversation } from '../../model/team/work.ts';
import type { Opener } from '../../operations/team/takeover.ts';
import { taskLine } from '../display/status.ts';

export const command: Command = {
  args: 'ID',
  summary: "Go on with an agent's conversation in its client (people only)",
  details:
    "Ends the task's agent, and opens the client's own interface on the same conversation, in the worktree. No runner touches the task until you leave the client. Then an unfinished task is free for the agents again.",
  examples: ['agboard takeover 1'],
  output: '{task}, when you leave the client',
  schema: ({ z, task }) => z.object({ task }),
  run,
};

async function openerFor(call: Call, { client, id }: Conversation): Promise<Opener> {
  const driver = await findClient(client)?.loadDriver();
  const [program, ...args] = driver?.takeoverCommand?.(id, await call.root()) ?? [];
  if (!program) {
    const reason = `End it with \`agboard stop ${call.taskId}\`, and open the session ${id} in that client yourself.`;
    throw new BoardError('invalid_argument', "agboard doesn't know this agent's interface.", reason);
  }
  const { requireProgram } = await import('../../runner/program.ts');
  const { runInForeground } = await import('../../processes/foreground.ts');
  const file = requireProgram(program, call.cwd);
  const output = call.flags.json ? process.stderr : process.stdout;
  return ({ folder, variables }) => runInForeground(file, args, { folder, env: variables, output });
}

async function run(call: Call): Promise<Reply> {
  const { takeOver } = await import('../../operations/team/takeover.ts');
  const task = await takeOver(await call.session(), call.taskId, (conversation) => openerFor(call, conversation));
  return { json: { task }, text: () => taskLine(task) };
}
