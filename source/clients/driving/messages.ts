// What every driver says to an agent, and how it words an agent's work for the log.
import { LIMITS } from '../../model/limits.ts';
import type { Question } from '../../model/task.ts';
import { shorten } from '../../text/length.ts';
import type { AgentEvent, Assignment, Comment, PermissionAnswer } from '../driver.ts';

const RESULT_LENGTH = 2000;
const MOST_CHOICES = 10;

const inSandbox = (taskId: number): string =>
  `Your commands run unasked in a sandbox. It has no network, hides the home folder, and lets git only read, so don't commit or stash. Empty dotfiles that you did not make are the sandbox's own: if a tool trips on them, go by \`agboard check ${taskId}\`.`;

const asking = (taskId: number): string =>
  `Commands may have to wait for the person's permission. Those of agboard don't, if each has a shell call of its own, with no cd, pipe or substitution. So run the project's tests as \`agboard check ${taskId}\`.`;

const FIRST_MESSAGES: Record<Assignment['role'], (assignment: Assignment) => string> = {
  work: ({ taskId, sandbox }) =>
    `Work on task ${taskId} of the agboard board, as your instructions describe. ${sandbox ? inSandbox(taskId) : asking(taskId)}`,
  review: ({ taskId }) => `Review the work on task ${taskId}, as your instructions describe.`,
  plan: () => 'Make the plan, as your instructions describe.',
};

export const firstMessage = (assignment: Assignment): string => FIRST_MESSAGES[assignment.role](assignment);

export const nudgeMessage = (taskId: number): string =>
  `Your turn has ended, but task ${taskId} is not submitted, and nobody is reading this conversation. If the work is finished, tick its conditions and run \`agboard mv ${taskId} done\`. If it is not, go on with it. If only the person can decide something, ask on the board, as your instructions describe.`;

export const untrustedNotice = (title: string, checkout: string, dropped: string): string =>
  `${title} has not been told to trust ${checkout}, so its agents go without ${dropped}. To change that, start it there once.`;

export const commentMessage = ({ text, isWorded }: Comment): string =>
  isWorded ? text : `The person has commented on your task. Follow this, and go on with the task:\n\n${text}`;

export const denialMessage = ({ reason }: PermissionAnswer): string =>
  `That request was denied.${reason ? ` The reason: ${reason}\n` : ' '}Don't try it another way. Go on without it, or ask a question on the board.`;

export const notResumed: AgentEvent = {
  kind: 'output',
  text: "The earlier conversation can't be resumed, so a new one starts.",
};

/** Errors and summaries come last, so the end is what is kept. */
export function resultEvent(result: string): AgentEvent {
  const text = result.trim();
  return {
    kind: 'output',
    text: text.length > RESULT_LENGTH ? `…${text.slice(-RESULT_LENGTH).replace(/^[\udc00-\udfff]/, '')}` : text,
  };
}

type ClientQuestion = { question: string; options: Array<{ label: string; description?: string | undefined }> };

/** A task holds one question. Any others are added to its text, for the person to answer in words. */
export function boardQuestion([first, ...others]: ClientQuestion[]): Question {
  const more = others.map(
    ({ question, options }) => `Also: ${question} (${options.map(({ label }) => label).join(' / ')})`,
  );
  const labels = (first?.options ?? []).map(({ label, description }) =>
    description ? `${label}: ${description}` : label,
  );
  const given = labels.filter((label) => label.trim()).slice(0, MOST_CHOICES);
  const offered = given.length < 2 ? [...given, 'Use your own judgement', 'See my words'] : given;
  return {
    question: shorten([first?.question.trim() || 'How should I go on?', ...more].join('\n\n'), LIMITS.question),
    choices: offered.map((label, place) => ({
      id: String(place + 1),
      label: shorten(label.replace(/\s+/g, ' ').trim(), LIMITS.choiceLabel),
    })),
  };
}
