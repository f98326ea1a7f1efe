import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import {
  type BoardCommand,
  COMMAND_KINDS,
  COMMAND_STATUSES,
  describeOrigin,
  needsApproval,
} from '../../model/team/trust.ts';
import { safeText } from '../../text/escape.ts';
import { paint } from '../display/style.ts';

const FLAGS = { yes: { help: 'Approve without asking' } } satisfies Flags;

export const command: Command<typeof FLAGS> = {
  summary: "Read and approve the board's commands (people only)",
  details:
    'Board files arrive by `git pull`, and agents can edit them. So a check or setup command from the board runs only once you have approved its exact text on this machine. Taking an approved check away needs your approval too.',
  flags: FLAGS,
  examples: ['agboard trust --yes'],
  output: '{commands: [{kind, command, status, taskId}]}, where status is what it was before: approved, new or removed',
  schema: ({ z, text, taskId }) =>
    z.object({
      commands: z.array(
        z.object({
          kind: z.enum(COMMAND_KINDS),
          command: text,
          status: z.enum(COMMAND_STATUSES),
          taskId: z.nullable(taskId),
        }),
      ),
    }),
  run,
};

function listing(commands: BoardCommand[]): string {
  const entry = (each: BoardCommand): string =>
    `${paint(needsApproval(each) ? 'yellow' : 'dim', each.status.padEnd(8))}  ${describeOrigin(each)}\n${safeText(each.command).replace(/^/gm, '          ')}`;
  return commands.map(entry).join('\n');
}

async function run(call: Call<typeof FLAGS>): Promise<Reply> {
  const { withApproval } = await import('../../clients/actor.ts');
  const { approveCommands, readBoardCommands, requireApprover } = await import('../../operations/trust/approve.ts');
  const session = withApproval(await call.session());
  requireApprover(session);
  const commands = await readBoardCommands(session.root);
  const isAsked = commands.some(needsApproval) && !call.flags.yes;
  if (isAsked) {
    const { confirm } = await import('../../cli/confirm.ts');
    if (!call.flags.json || process.stdin.isTTY) console.error('%s', listing(commands));
    await confirm('Let these run on this machine, with your rights?', 'Nothing was approved.');
  }
  await approveCommands(session, commands);
  const summary = commands.some(needsApproval) ? 'Approved.' : 'Nothing waits for approval.';
  return {
    json: { commands: commands.map(({ scope: _, ...shown }) => shown) },
    text: () => [!isAsked && listing(commands), summary].filter(Boolean).join('\n'),
  };
}
