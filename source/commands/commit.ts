import { type Call, usageError } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { currentBranch, otherCheckout } from '../operations/versioning/branch.ts';
import { commitBoard } from '../operations/versioning/commit.ts';
import { safeText } from '../text/escape.ts';

/** Otherwise the user looks for the commit in this folder's log, and doesn't find it. */
function whereItWent(cwd: string, root: string): string {
  const checkout = otherCheckout(cwd, root);
  return checkout ? `\n\nThe commit is on ${currentBranch(root) ?? 'HEAD'} in ${checkout}, which holds the board.` : '';
}

export async function run(call: Call): Promise<Reply> {
  const subject = call.value('message')?.trim();
  if (subject === '') throw usageError('--message is empty.', 'Give a subject, or leave the flag out.');
  const root = await call.root();
  const result = await commitBoard(root, subject);
  const { commit, message } = result;
  return {
    json: result,
    text: () =>
      commit
        ? safeText(`${commit.slice(0, 7)} ${message?.trimEnd()}${whereItWent(call.cwd, root)}`)
        : 'The board has no changes to commit.',
  };
}
