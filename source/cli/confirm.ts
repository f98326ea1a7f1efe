import readline from 'node:readline';
import { BoardError } from '../model/errors.ts';
import { safeLine } from '../text/escape.ts';

/** What the person types on the terminal. Ctrl-C and Ctrl-D give nothing. */
export async function askLine(prompt: string, signal?: AbortSignal): Promise<string> {
  const terminal = readline.createInterface({ input: process.stdin, output: process.stderr, signal });
  const answer = await new Promise<string>((resolve) => {
    terminal.on('close', () => resolve('')).question(prompt, resolve);
  });
  terminal.close();
  return answer.trim();
}

/** Asks on the terminal, and throws unless the answer is yes. */
export async function confirm(question: string, outcome = 'Nothing was removed.'): Promise<void> {
  const refusal = new BoardError('confirmation_required', outcome, 'Answer y on a terminal, or add --yes.');
  if (!process.stdin.isTTY || !/^y(es)?$/i.test(await askLine(`${safeLine(question)} [y/N] `))) throw refusal;
}
