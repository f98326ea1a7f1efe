import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import { describeChoice, type SandboxAnswer } from '../../model/team/sandbox.ts';
import { safeLine } from '../../text/escape.ts';
import { sections } from '../display/style.ts';

const FLAGS = {
  network: { help: 'Give checks and hooks the network and your registry settings, as the setup has' },
  read: { value: 'PATH', isRepeatable: true, help: 'Let them read this' },
  write: { value: 'PATH', isRepeatable: true, help: 'Let them read and write this, or use this socket' },
  off: { help: "Run them with no sandbox, and so agents' code with all your rights" },
  keep: { help: "Open nothing for the question's command, and count its failures against tasks" },
  reset: { help: 'Forget every earlier choice' },
} satisfies Flags;

export const command: Command<typeof FLAGS> = {
  summary: "Show or change what the project's confined commands may reach",
  details:
    'The choice holds for this project on this machine, and only a person can change it. Any change answers the question that a team asks when a command fails only in the sandbox. On a terminal, with no flag, that question is asked here.',
  flags: FLAGS,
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
  run,
};

function answersOf(call: Call<typeof FLAGS>): SandboxAnswer[] {
  for (const flag of ['network', 'read', 'write'] as const)
    for (const other of ['off', 'keep'] as const) call.refuseTogether(flag, other);
  return [
    ...(['reset', 'network', 'keep', 'off'] as const).filter((kind) => call.has(kind)).map((kind) => ({ kind })),
    ...(['read', 'write'] as const).flatMap((kind) => call.flags[kind].map((path) => ({ kind, path }))),
  ];
}

async function run(call: Call<typeof FLAGS>): Promise<Reply> {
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
}
