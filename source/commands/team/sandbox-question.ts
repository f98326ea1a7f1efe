// Asks on the terminal what the project's commands may reach.
import readline from 'node:readline';
import { resolveActor, withApproval } from '../../clients/actor.ts';
import { isBoardError } from '../../model/errors.ts';
import { describeQuestion, SANDBOX_ANSWERS, type SandboxQuestion } from '../../model/team/sandbox.ts';
import { answerSandbox, readSandboxChoice } from '../../operations/sandbox/choice.ts';
import type { Session } from '../../operations/session.ts';
import { safeText } from '../../text/escape.ts';
import type { LiveRows } from '../running/live-rows.ts';

const LAST_LINES = 12;
const LOOK_MS = 500;

export function questionText(question: SandboxQuestion): string {
  const lines = [`$ ${question.command}`, ...question.output.split('\n').slice(-LAST_LINES)];
  return `${describeQuestion(question)}\n${safeText(lines.join('\n')).replace(/^/gm, '  ')}`;
}

/** Returns when the question is answered, here or elsewhere, or when the input ends or `signal` says so. */
export async function askAboutSandbox(session: Session, folder: string, signal?: AbortSignal): Promise<void> {
  const { question } = readSandboxChoice(session.root);
  if (!question) return;
  // The terminal stays as it is, so that Ctrl-C still reaches the runner.
  const terminal = readline.createInterface({ input: process.stdin, terminal: false, ...(signal && { signal }) });
  const lines = terminal[Symbol.asyncIterator]();
  const isOpen = (): boolean => readSandboxChoice(session.root).question?.askedAt === question.askedAt;
  const looking = setInterval(() => isOpen() || terminal.close(), LOOK_MS);
  const ask = async (prompt: string): Promise<string | undefined> => {
    process.stderr.write(prompt);
    const { done, value } = await lines.next();
    if (done) process.stderr.write('\n');
    return value?.trim();
  };
  const choices = SANDBOX_ANSWERS.map(({ label }, index) => `  ${index + 1}  ${label}`).join('\n');
  console.error('%s', `${questionText(question)}\nWhat should its commands get on this machine?\n${choices}`);
  try {
    while (isOpen()) {
      const typed = await ask(`Pick 1 to ${SANDBOX_ANSWERS.length}: `);
      if (typed === undefined) return;
      const { kind } = SANDBOX_ANSWERS[Number(typed) - 1] ?? {};
      if (!kind) continue;
      const answer = kind === 'read' || kind === 'write' ? { kind, path: (await ask('Path: ')) ?? '' } : { kind };
      await answerSandbox(session, [answer], folder).catch((error: unknown) => {
        if (!isBoardError(error) || error.code !== 'invalid_value') throw error;
        console.error('%s', safeText(`${error.message} ${error.reason}`));
      });
    }
  } finally {
    clearInterval(looking);
    terminal.close();
  }
}

/** For a runner on a terminal: a function that asks the question, if there is one, in place of the runner's rows. */
export function askingBeside(live: LiveRows, root: string, folder: string, signal: AbortSignal): () => void {
  const session = withApproval({ root, actor: resolveActor({ actor: 'human' }, () => 'human') });
  return () => {
    if (!session.mayApprove || !readSandboxChoice(root).question) return;
    live.hideDuring(() => askAboutSandbox(session, folder, signal)).catch((error) => console.error('%s', error));
  };
}
