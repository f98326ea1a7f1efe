import readline from 'node:readline';
import { BoardError } from '../model/errors.ts';
import { safeLine } from '../text/escape.ts';

/** Asks on the terminal, and throws unless the answer is yes. */
export async function confirm(question: string, outcome = 'Nothing was removed.'): Promise<void> {
  const refusal = new BoardError('confirmation_required', outcome, 'Answer y on a terminal, or add --yes.');
  if (!process.stdin.isTTY) throw refusal;
  const terminal = readline.createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    terminal.on('close', () => resolve('')).question(`${safeLine(question)} [y/N] `, resolve);
  });
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw refusal;
}
