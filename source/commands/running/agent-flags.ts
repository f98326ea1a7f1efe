// The flags of `run` that choose its agents, and say what they may ask for and spend.

import { type Call, ifGiven, usageError } from '../../cli/call.ts';
import type { Flag, Flags } from '../../cli/flags.ts';
import { acpClient } from '../../clients/acp/index.ts';
import type { RunnableClient } from '../../clients/client.ts';
import { CLIENT_NAMES, findClient, listed } from '../../clients/index.ts';
import { agentText, isModelName, parseAgent } from '../../model/team/agent-choice.ts';
import { parseTokens } from '../../model/team/team-choice.ts';
import type { Budgets } from '../../runner/budget.ts';
import { shorten } from '../../text/length.ts';

export const AGENT = {
  value: 'CLIENT',
  choices: CLIENT_NAMES,
  isRepeatable: true,
  help: 'The client to start, or CLIENT:MODEL. A task labelled agent:CLIENT[:MODEL] goes only to that one',
} satisfies Flag;

/** They need --jobs, since only a team talks to its agents in their protocols. */
export const DRIVER_FLAGS = {
  acp: { help: 'The command after -- speaks the Agent Client Protocol' },
  'no-ask': { help: "Deny an agent's requests for permission at once" },
  budget: { value: 'USD', help: 'Start nothing more once the run has cost this much' },
  'token-budget': { value: 'N', help: 'The same in tokens, input and output together' },
  'task-budget': { value: 'USD', help: "Stop a task's agent at this cost, and ask you" },
} satisfies Flags;

function clientNamed(typed: string, forms: string): RunnableClient {
  const { name, model } = parseAgent(typed);
  const client = findClient(name);
  if (!client) throw usageError(`"${shorten(name, 40)}" is no known client.`, forms);
  if (typed.includes(':') && !isModelName(model ?? ''))
    throw usageError(
      `"${shorten(typed, 60)}" names no model.`,
      `Give the client's own name for one, as in ${name}:MODEL.`,
    );
  return { ...client, model };
}

export const REVIEWER = {
  value: 'CLIENT',
  choices: [...CLIENT_NAMES, 'same'],
  help: "Have checked work reviewed by this client, by CLIENT:MODEL, or by the task's own agent in a new conversation",
} satisfies Flag;

export function reviewerOf(typed: string): RunnableClient | 'same' {
  if (typed.trim().toLowerCase() === 'same') return 'same';
  return clientNamed(typed, `Use --reviewer with ${listed(REVIEWER.choices, 'or')}.`);
}

/** Null stands for the command after `--`. */
export function clientsOf(
  call: Pick<Call<{ agent: Flag; acp: Flag }>, 'args' | 'refuseTogether'> & {
    flags: { agent: string | string[] | undefined; acp: boolean };
  },
  words = call.args,
  usage = 'run',
): Array<RunnableClient | null> {
  const forms = `Use --agent with ${listed(CLIENT_NAMES, 'or')}, or \`agboard ${usage} -- COMMAND …\` for any other agent.`;
  call.refuseTogether('agent', 'acp');
  const [program] = words;
  const clients = [call.flags.agent ?? []].flat().map((typed) => clientNamed(typed, forms));
  const distinct = [...new Map(clients.map((client) => [agentText(client), client])).values()];
  if (new Set(clients.map(({ name }) => name)).size > 1 && program !== undefined) {
    const reason = "Put them in each client's own settings, or start a runner for each client.";
    throw usageError("Words after -- can't go to several clients.", reason);
  }
  if (distinct.length > 0) return distinct;
  if (!program) throw usageError('There is no agent to run.', forms);
  return [call.flags.acp ? acpClient(program) : null];
}

export function dollars<Name extends string>(
  call: { flags: Record<NoInfer<Name>, string | undefined> },
  flag: Name,
): number | undefined {
  const text = call.flags[flag];
  if (text === undefined) return undefined;
  const amount = Number(/^\$?(\d{0,9}\.?\d{1,6})$/.exec(text)?.[1]);
  if (amount > 0) return amount;
  throw usageError(
    `--${flag} can't be "${shorten(text, 40)}".`,
    'Give an amount of US dollars above 0, such as 5 or 0.50.',
  );
}

function tokensOf(text: string): number {
  const tokens = parseTokens(text);
  if (tokens) return tokens;
  throw usageError(`--token-budget can't be "${shorten(text, 40)}".`, 'Give a number above 0, such as 20000 or 500k.');
}

export function budgetsOf(call: Call<typeof DRIVER_FLAGS>): Budgets {
  return {
    usd: dollars(call, 'budget'),
    tokens: ifGiven(call.flags['token-budget'], tokensOf),
    taskUsd: dollars(call, 'task-budget'),
  };
}
