import { commitBoard } from '../git/commit.ts';
import { safeText } from '../model/text.ts';
import { type Call, usageError } from './shell/call.ts';
import type { Reply } from './shell/command.ts';

export async function run(call: Call): Promise<Reply> {
  const subject = call.value('message')?.trim();
  if (subject === '') throw usageError('--message is empty.', 'Give a subject, or leave the flag out.');
  const result = await commitBoard(await call.root(), subject);
  const { commit, message } = result;
  return {
    json: result,
    text: () => (commit ? safeText(`${commit.slice(0, 7)} ${message}`) : 'The board has no changes to commit.'),
  };
}
