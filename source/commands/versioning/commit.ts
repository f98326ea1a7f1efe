import { type Call, usageError } from '../../cli/call.ts';
import type { Command, Reply, Schema } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import { BOARD_BRANCH } from '../../model/board.ts';
import { isSynced } from '../../operations/boards/locate.ts';
import type { BoardCommit } from '../../operations/versioning/commit.ts';
import { safeText } from '../../text/escape.ts';

const FLAGS = { message: { value: 'TEXT', help: 'The subject to put above the list' } } satisfies Flags;

export const command: Command<typeof FLAGS> = {
  summary: "Commit the board's files and no others",
  details: 'The message lists the changes. What you have staged stays staged. It refuses while a merge is unfinished.',
  flags: FLAGS,
  examples: ['agboard commit'],
  output: '{commit, message, changes}',
  schema: ({ z, text, texts }) =>
    z.object({
      commit: z.nullable(text),
      message: z.nullable(text),
      changes: texts,
    }) satisfies Schema<BoardCommit>,
  run,
};

/** In a linked worktree the commit goes to the checkout that holds the board, so it is not in this folder's log. */
async function whereItWent(cwd: string, root: string): Promise<string> {
  if (isSynced(root)) return `\n\nThe commit is on ${BOARD_BRANCH}, which syncs by itself.`;
  const { currentBranch, otherCheckout } = await import('../../operations/versioning/branch.ts');
  const checkout = otherCheckout(cwd, root);
  return checkout ? `\n\nThe commit is on ${currentBranch(root) ?? 'HEAD'} in ${checkout}, which holds the board.` : '';
}

async function run(call: Call<typeof FLAGS>): Promise<Reply> {
  const subject = call.flags.message?.trim();
  if (subject === '') throw usageError('--message is empty.', 'Give a subject, or leave the flag out.');
  const root = await call.root();
  const { commitBoard } = await import('../../operations/versioning/commit.ts');
  const result = await commitBoard(root, subject);
  const { commit, message } = result;
  return {
    json: result,
    text: async () =>
      commit
        ? safeText(`${commit.slice(0, 7)} ${message?.trimEnd()}${await whereItWent(call.cwd, root)}`)
        : 'The board has no changes to commit.',
  };
}
