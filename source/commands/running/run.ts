import { randomBytes } from 'node:crypto';
import { constants } from 'node:os';
import { type Call, usageError } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import { tell, warn } from '../../cli/notices.ts';
import { resolveActor } from '../../clients/actor.ts';
import type { Client } from '../../clients/client.ts';
import { CLIENT_NAMES, CLIENTS, clientTitles, findClient } from '../../clients/index.ts';
import type { RunReport } from '../../runner/work-board.ts';
import { safeLine } from '../../text/escape.ts';
import { plural } from '../../text/numbers.ts';
import { TEMPLATE, templateOf } from './template-flag.ts';

export const command: Command = {
  args: '[COMMAND…]',
  summary: 'Work through the board with an agent, unattended',
  details:
    'Claims one task after another and starts the agent on each. The words after -- are the command of any agent, which gets the prompt on stdin; with --agent they are more arguments for that client, such as its permissions.',
  flags: {
    agent: { value: 'CLIENT', choices: CLIENT_NAMES, help: `Start ${clientTitles('or')}` },
    once: { help: 'Stop after the agent has run once' },
    'idle-timeout': { value: 'SECONDS', help: 'Stop when no task has been ready for this long' },
    'task-timeout': { value: 'SECONDS', help: 'End an agent that runs longer, as a failed try' },
    template: TEMPLATE,
  },
  examples: [
    'agboard run --once --idle-timeout 1 -- cat',
    ...CLIENTS.flatMap(({ name, exampleWords }) =>
      exampleWords ? `agboard run --agent ${name} -- ${exampleWords}` : [],
    ),
  ],
  output: "{agent, stoppedBy, tries} at the end. The agent's own output goes to stderr",
  schema: ({ z, text, taskId }) =>
    z.object({
      agent: text,
      stoppedBy: z.enum(['once', 'idle_timeout', 'signal']),
      tries: z.array(z.object({ taskId, title: text, outcome: text })),
    }),
  run,
};

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
const FORMS = `Use ${CLIENT_NAMES.map((name) => `\`--agent ${name}\``).join(', ')}, or \`agboard run -- COMMAND …\` for any other agent.`;

function clientOf(call: Call): Client | null {
  const typed = call.value('agent');
  if (typed === undefined && !call.args[0]) throw usageError('There is no agent to run.', FORMS);
  const client = findClient(typed?.toLowerCase());
  if (typed !== undefined && !client) throw usageError(`"${typed}" is no known client.`, FORMS);
  return client ?? null;
}

/** The signal's reason is the exit code that a shell expects. */
function stopSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of STOP_SIGNALS) process.on(name, () => controller.abort(128 + constants.signals[name]));
  // The reader has gone, as in `run 2>&1 | head`. Every agent would fail at its first word.
  process.stderr.on('error', () => controller.abort(128 + constants.signals.SIGPIPE));
  return controller.signal;
}

function reportText({ stoppedBy, tries }: RunReport): string {
  const cause = { once: 'Stopped', idle_timeout: 'No task became ready in time. Stopped', signal: 'Interrupted' };
  const lines = tries.map(({ taskId, title, outcome }) => `  ${outcome.padEnd(11)}  #${taskId} ${safeLine(title)}`);
  return [`${cause[stoppedBy]} after ${plural(tries.length, 'agent run')}.`, ...lines].join('\n');
}

async function run(call: Call): Promise<Reply> {
  const client = clientOf(call);
  const givenName = call.value('as') ?? (process.env.AGBOARD_AGENT || undefined);
  // Runners started from one shell or one conversation must still differ.
  const name = givenName ?? `${client?.name ?? 'runner'}-${randomBytes(3).toString('hex')}`;
  const session = { actor: resolveActor({ actor: 'ai', as: name }, () => 'ai'), root: await call.root() };
  const options = {
    client,
    words: call.args,
    folder: call.cwd,
    template: await templateOf(call),
    output: call.has('json') ? process.stderr : process.stdout,
    isOnce: call.has('once'),
    idleTimeoutSeconds: call.seconds('idle-timeout'),
    timeoutSeconds: call.seconds('task-timeout'),
    isNameLasting: givenName !== undefined,
    signal: stopSignal(),
    tell,
    warn,
  };
  const { workBoard } = await import('../../runner/work-board.ts');
  const report = await workBoard(session, options);
  return { json: report, text: () => reportText(report), exitCode: options.signal.reason ?? 0 };
}
