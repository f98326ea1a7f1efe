import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import type { LostChange } from '../../operations/recovery/recover.ts';
import { safeLine } from '../../text/escape.ts';
import { shorten } from '../../text/length.ts';

const FLAGS = {
  'dry-run': { help: 'Only list them' },
  forget: { help: 'Give them up instead, and offer their claimed tasks again' },
} satisfies Flags;

export const command: Command<typeof FLAGS> = {
  summary: 'Bring back uncommitted board changes that git took away',
  details:
    'Each version that a command writes is kept for 14 days where git stash, checkout, reset and clean do not reach. This merges the lost ones into the board as it is now.',
  flags: FLAGS,
  examples: ['agboard recover --dry-run'],
  output: '{action, changes}',
  schema: ({ z, text, texts }) =>
    z.object({
      action: z.enum(['recovered', 'listed', 'forgotten']),
      changes: z.array(
        z.object({ file: text, at: text, isMissing: z.boolean(), entries: texts, movedTo: z.optional(text) }),
      ),
    }),
  run,
};

const HEADINGS = {
  recovered: 'Recovered:',
  listed: 'Git took away, and `agboard recover` would bring back:',
  forgotten: 'Forgotten:',
};

function changeLines({ file, isMissing, entries, movedTo }: LostChange): string[] {
  const note = movedTo ? `, now ${movedTo}, because its ID was taken` : isMissing ? ', the whole file' : '';
  return [`  ${safeLine(file + note)}`, ...entries.map((entry) => `    ${safeLine(shorten(entry, 72))}`)];
}

async function run(call: Call<typeof FLAGS>): Promise<Reply> {
  call.refuseTogether('dry-run', 'forget');
  const { forgetChanges, listLostChanges, recoverChanges } = await import('../../operations/recovery/recover.ts');
  const { cleanedBoardAt } = await import('../../operations/boards/missing-board.ts');
  const root = await call
    .root()
    .catch(
      (error: unknown) => cleanedBoardAt(call.has('board') ? call.newBoardFolder : call.cwd) ?? Promise.reject(error),
    );
  const action = call.flags['dry-run'] ? 'listed' : call.flags.forget ? 'forgotten' : 'recovered';
  const changes = await { listed: listLostChanges, forgotten: forgetChanges, recovered: recoverChanges }[action](root);
  return {
    json: { action, changes },
    text: () =>
      changes.length > 0
        ? [HEADINGS[action], ...changes.flatMap(changeLines)].join('\n')
        : 'Git has taken nothing away.',
  };
}
