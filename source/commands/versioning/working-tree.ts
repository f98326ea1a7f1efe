import path from 'node:path';
import { usageError } from '../../cli/call.ts';
import { defineCommand, type Schema } from '../../cli/command.ts';
import { BOARD_BRANCH } from '../../model/board.ts';
import type { Resolution } from '../../model/schemas/results.ts';
import { isSynced } from '../../operations/boards/locate.ts';
import type { LostChange } from '../../operations/recovery/recover.ts';
import type { BoardCommit } from '../../operations/versioning/commit.ts';
import { safeLine, safeText } from '../../text/escape.ts';
import { shorten } from '../../text/length.ts';
import { sections } from '../display/style.ts';

export const commit = defineCommand({
  summary: "Commit the board's files and no others",
  details: 'The message lists the changes. What you have staged stays staged. It refuses while a merge is unfinished.',
  flags: { message: { value: 'TEXT', help: 'The subject to put above the list' } },
  examples: ['agboard commit'],
  output: '{commit, message, changes}',
  schema: ({ z, text, texts }) =>
    z.object({
      commit: z.nullable(text),
      message: z.nullable(text),
      changes: texts,
    }) satisfies Schema<BoardCommit>,
  async run(call) {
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
  },
});

/** In a linked worktree the commit goes to the checkout that holds the board, so it is not in this folder's log. */
async function whereItWent(cwd: string, root: string): Promise<string> {
  if (isSynced(root)) return `\n\nThe commit is on ${BOARD_BRANCH}, which syncs by itself.`;
  const { currentBranch, otherCheckout } = await import('../../operations/versioning/branch.ts');
  const checkout = otherCheckout(cwd, root);
  return checkout ? `\n\nThe commit is on ${currentBranch(root) ?? 'HEAD'} in ${checkout}, which holds the board.` : '';
}

export const recover = defineCommand({
  summary: 'Bring back uncommitted board changes that git took away',
  details:
    'Each version that a command writes is kept for 14 days where git stash, checkout, reset and clean do not reach. This merges the lost ones into the board as it is now.',
  flags: {
    'dry-run': { help: 'Only list them' },
    forget: { help: 'Give them up instead, and offer their claimed tasks again' },
  },
  examples: ['agboard recover --dry-run'],
  output: '{action, changes}',
  schema: ({ z, text, texts }) =>
    z.object({
      action: z.enum(['recovered', 'listed', 'forgotten']),
      changes: z.array(
        z.object({ file: text, at: text, isMissing: z.boolean(), entries: texts, movedTo: z.optional(text) }),
      ),
    }),
  async run(call) {
    call.refuseTogether('dry-run', 'forget');
    const { forgetChanges, listLostChanges, recoverChanges } = await import('../../operations/recovery/recover.ts');
    const { cleanedBoardAt } = await import('../../operations/boards/missing-board.ts');
    const root = await call
      .root()
      .catch(
        (error: unknown) => cleanedBoardAt(call.has('board') ? call.newBoardFolder : call.cwd) ?? Promise.reject(error),
      );
    const action = call.flags['dry-run'] ? 'listed' : call.flags.forget ? 'forgotten' : 'recovered';
    const changes = await { listed: listLostChanges, forgotten: forgetChanges, recovered: recoverChanges }[action](
      root,
    );
    return {
      json: { action, changes },
      text: () =>
        changes.length > 0
          ? [HEADINGS[action], ...changes.flatMap(changeLines)].join('\n')
          : 'Git has taken nothing away.',
    };
  },
});

const HEADINGS = {
  recovered: 'Recovered:',
  listed: 'Git took away, and `agboard recover` would bring back:',
  forgotten: 'Forgotten:',
};

function changeLines({ file, isMissing, entries, movedTo }: LostChange): string[] {
  const note = movedTo ? `, now ${movedTo}, because its ID was taken` : isMissing ? ', the whole file' : '';
  return [`  ${safeLine(file + note)}`, ...entries.map((entry) => `    ${safeLine(shorten(entry, 72))}`)];
}

export const resolve = defineCommand({
  summary: 'Settle a merge, rebase or cherry-pick that stopped on the board',
  details:
    'It merges the two boards, gives a new ID to one of two tasks that share one, and stages the result. It commits nothing, and exits 1 if a file is left for you.',
  examples: ['agboard resolve'],
  output: '{operation, folder, settled, renumbered, kept, unsettled, copies, next}',
  schema: ({ resolution }) => resolution,
  async run(call) {
    const root = await call.root();
    const { resolveMerge } = await import('../../operations/resolve/resolve.ts');
    const resolution = await resolveMerge(root, call.has('board') ? root : call.cwd);
    return {
      json: resolution,
      text: () => describe(resolution, call.cwd),
      exitCode: resolution.unsettled.length > 0 ? 1 : 0,
    };
  },
});

function describe(
  { folder, settled, takenIn = [], renumbered, kept, unsettled, copies, next }: Resolution,
  cwd: string,
): string {
  const named = (file: string): string => path.relative(cwd, path.join(folder, file));
  const list = (heading: string, lines: string[]): string | false =>
    lines.length > 0 && [heading, ...lines.map((line) => `  ${safeLine(line)}`)].join('\n');
  const moves = renumbered.map(({ from, to, title }) => `Task ${from} is now task ${to}: ${title}`);
  const left = unsettled.map(({ file, reason }) => `${named(file)}: ${reason}`);
  return sections(
    list('Settled and staged:', settled.map(named)) ||
      list('Taken in by the synced board:', takenIn.map(named)) ||
      (left.length === 0 && 'The board has nothing to resolve.'),
    list('Renumbered, because the ID was taken:', moves),
    list('Kept, because one side changed what the other removed:', kept.map(named)),
    list('Edited files had to be replaced. Their copies:', copies.map(named)),
    list('Left for you:', left),
    left.length > 0 ? `Then \`git add\` each, and run \`${next}\`.` : `Now run \`${next}\`.`,
  );
}

export const mergeDriver = defineCommand({
  args: 'BASE OURS THEIRS PATH',
  summary: 'Merge three versions of a board file (git runs this)',
  details: "PATH is the file's name in the repository. The result replaces OURS. It exits 1 if that has markers.",
  examples: ['agboard merge-driver base.md ours.md theirs.md .agboard/tasks/1/TASK.md'],
  output: '{isClean, conflict}',
  schema: ({ z, text }) => z.object({ isClean: z.boolean(), conflict: z.nullable(text) }),
  async run(call) {
    const file = call.arg(3);
    const { driveMerge } = await import('../../operations/merge-driver.ts');
    const { isClean, conflict } = await driveMerge({ base: call.arg(0), ours: call.arg(1), theirs: call.arg(2) }, file);
    const json = { isClean, conflict: conflict ?? null };
    if (!conflict) return call.flags.json ? { json } : {};
    return { json, text: () => `${safeLine(file)}: ${CAUSES[conflict]}. Run \`agboard resolve\`.`, exitCode: 1 };
  },
});

const CAUSES = {
  'same-lines': 'both sides edited the same lines of the body',
  'different-tasks': 'these are two different tasks',
  unreadable: "one side's frontmatter can't be merged by key",
};
