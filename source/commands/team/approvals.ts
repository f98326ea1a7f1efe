import type { Call } from '../../cli/call.ts';
import { defineCommand } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import { describeChoice, type SandboxAnswer } from '../../model/team/sandbox.ts';
import {
  type BoardCommand,
  COMMAND_KINDS,
  COMMAND_STATUSES,
  describeOrigin,
  needsApproval,
} from '../../model/team/trust.ts';
import { safeLine, safeText } from '../../text/escape.ts';
import { paint, sections } from '../display/style.ts';

export const trust = defineCommand({
  summary: "Read and approve the board's commands (people only)",
  details:
    'Board files arrive by `git pull`, and agents can edit them. So a check or setup command from the board runs only once you have approved its exact text on this machine. Taking an approved check away needs your approval too.',
  flags: { yes: { help: 'Approve without asking' } },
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
  async run(call) {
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
  },
});

function listing(commands: BoardCommand[]): string {
  const entry = (each: BoardCommand): string =>
    `${paint(needsApproval(each) ? 'yellow' : 'dim', each.status.padEnd(8))}  ${describeOrigin(each)}\n${safeText(each.command).replace(/^/gm, '          ')}`;
  return commands.map(entry).join('\n');
}

const SANDBOX_FLAGS = {
  network: { help: 'Give checks and hooks the network and your registry settings, as the setup has' },
  read: { value: 'PATH', isRepeatable: true, help: 'Let them read this' },
  write: { value: 'PATH', isRepeatable: true, help: 'Let them read and write this, or use this socket' },
  off: { help: "Run them with no sandbox, and so agents' code with all your rights" },
  keep: { help: "Open nothing for the question's command, and count its failures against tasks" },
  reset: { help: 'Forget every earlier choice' },
} satisfies Flags;

export const sandbox = defineCommand({
  summary: "Show or change what the project's confined commands may reach",
  details:
    'The choice holds for this project on this machine, and only a person can change it. Any change answers the question that a team asks when a command fails only in the sandbox. On a terminal, with no flag, that question is asked here.',
  flags: SANDBOX_FLAGS,
  examples: ['agboard sandbox', 'agboard sandbox --network'],
  output:
    '{isOff, hasNetwork, readable, writable, question}, where question is null or {command, output, isProven, askedAt}',
  schema: ({ z, text }) =>
    z.object({
      isOff: z.boolean(),
      hasNetwork: z.boolean(),
      readable: z.array(text),
      writable: z.array(text),
      question: z.nullable(z.object({ command: text, output: text, isProven: z.boolean(), askedAt: text })),
    }),
  async run(call) {
    const { withApproval } = await import('../../clients/actor.ts');
    const { answerSandbox, readSandboxChoice } = await import('../../operations/sandbox/choice.ts');
    const { askAboutSandbox, questionText } = await import('./sandbox-question.ts');
    const session = withApproval(await call.session());
    const answers = answersOf(call);
    if (answers.length > 0) await answerSandbox(session, answers, call.cwd);
    else if (process.stdin.isTTY && session.mayApprove && !call.flags.json) await askAboutSandbox(session, call.cwd);
    const choice = readSandboxChoice(session.root);
    const { offAt, hasNetwork, readable, writable, question } = choice;
    return {
      json: { isOff: offAt !== null, hasNetwork, readable, writable, question },
      text: () =>
        sections(
          safeLine(`The sandbox is ${describeChoice(choice)}.`),
          question !== null &&
            `${questionText(question)}\n\nAnswer with --network, --read PATH, --write PATH, --off or --keep.`,
        ),
    };
  },
});

function answersOf(call: Call<typeof SANDBOX_FLAGS>): SandboxAnswer[] {
  for (const flag of ['network', 'read', 'write'] as const)
    for (const other of ['off', 'keep'] as const) call.refuseTogether(flag, other);
  return [
    ...(['reset', 'network', 'keep', 'off'] as const).filter((kind) => call.has(kind)).map((kind) => ({ kind })),
    ...(['read', 'write'] as const).flatMap((kind) => call.flags[kind].map((path) => ({ kind, path }))),
  ];
}
