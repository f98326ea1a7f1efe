// What the form that starts a team holds, and the `agboard run` that it stands for.
import { BoardError } from '../errors.ts';
import { LIMITS } from '../limits.ts';

/**
 * All of it is text, as it was typed. `agent` is the names of clients with spaces between, or empty for an agent
 * whose whole command is in `words`.
 */
export type TeamChoice = Record<
  'agent' | 'words' | 'jobs' | 'check' | 'setup' | 'reviewer' | 'land' | 'ahead' | 'budget',
  string
>;

/** A model tends to pass what its own kind has written. Empty if there is no other client. */
export const reviewerBeside = (agent: string, installed: string[]): string =>
  installed.find((name) => !agent.split(' ').includes(name)) ?? '';

const refusal = (message: string, reason: string): BoardError => new BoardError('invalid_value', message, reason);

/** Quotes hold a word together. Nothing else is special, since no shell reads the words. */
function wordsOf(text: string): string[] {
  const word = /(?:[^\s"']|"[^"]*"|'[^']*')+/g;
  if (text.replace(word, '').trim())
    throw refusal('A quote in the command is not closed.', 'Close it, or take it out.');
  return (text.match(word) ?? []).map((each) => each.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

/** As in `900`, `500k` or `1.5M tokens`. */
export function parseTokens(text: string): number | undefined {
  const [, count, unit = ''] = /^(\d{1,12}(?:\.\d+(?= *[km]))?) *([km])? *(?:tokens)?$/i.exec(text) ?? [];
  return Math.round(Number(count) * ({ k: 1e3, m: 1e6 }[unit.toLowerCase()] ?? 1)) || undefined;
}

function budgetFlags(typed: string): string[] {
  const text = typed.normalize('NFKC').trim();
  if (!text) return [];
  const dollars = /^\$? *(\d+(?:[.,]\d\d?)?|\.\d\d?) *(?:\$|usd)?$/i.exec(text)?.[1];
  if (dollars) return [`--budget=${Number(dollars.replace(',', '.'))}`];
  // A bare number is dollars, and has been taken above.
  const tokens = parseTokens(text);
  if (tokens) return [`--token-budget=${tokens}`];
  throw refusal(`"${text}" is not a budget.`, 'Give dollars, as in $5, or tokens, as in 500k.');
}

export type AgentChoice = Pick<TeamChoice, 'agent' | 'words'>;

/** They end the command line. */
export function agentArguments(choice: AgentChoice): string[] {
  const clients = choice.agent.split(' ').filter(Boolean);
  const words = wordsOf(choice.words);
  if (clients.length === 0 && words.length === 0)
    throw refusal('There is no agent to start.', 'Type its command. It gets the prompt on stdin.');
  return [...clients.map((name) => `--agent=${name}`), '--', ...words];
}

/** With `taskId`, for that task alone. */
export function runArguments(choice: TeamChoice, taskId?: number): string[] {
  const jobs = taskId === undefined ? Number(/^\d+$/.exec(choice.jobs.normalize('NFKC').trim())?.[0]) : 1;
  if (!jobs || jobs > LIMITS.jobs) throw refusal('That is no number of agents.', `Give one from 1 to ${LIMITS.jobs}.`);
  return [
    'run',
    '--json',
    `--jobs=${jobs}`,
    `--land=${choice.land}`,
    ...(choice.ahead && taskId === undefined ? ['--ahead'] : []),
    ...(['check', 'setup'] as const).flatMap((flag) => (choice[flag].trim() ? `--${flag}=${choice[flag].trim()}` : [])),
    ...(choice.reviewer ? [`--reviewer=${choice.reviewer}`] : []),
    ...budgetFlags(choice.budget),
    ...(taskId === undefined ? [] : [`--task=${taskId}`]),
    ...agentArguments(choice),
  ];
}
