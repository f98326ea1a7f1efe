import path from 'node:path';
import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import type { Resolution } from '../../operations/resolve/resolution.ts';
import { safeLine } from '../../text/escape.ts';
import { sections } from '../display/style.ts';

export const command: Command = {
  summary: 'Settle a merge, rebase or cherry-pick that stopped on the board',
  details:
    'It merges the two boards, gives a new ID to one of two tasks that share one, and stages the result. It commits nothing, and exits 1 if a file is left for you.',
  examples: ['agboard resolve'],
  output: '{operation, folder, settled, renumbered, kept, unsettled, copies, next}',
  schema: ({ z, text, texts, taskId }) =>
    z.object({
      operation: text,
      folder: text,
      settled: texts,
      takenIn: z.optional(texts),
      renumbered: z.array(z.object({ from: taskId, to: taskId, title: text })),
      kept: texts,
      unsettled: z.array(z.object({ file: text, reason: text })),
      copies: texts,
      next: text,
    }),
  run,
};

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

async function run(call: Call): Promise<Reply> {
  const root = await call.root();
  const { resolveMerge } = await import('../../operations/resolve/resolve.ts');
  const resolution = await resolveMerge(root, call.has('board') ? root : call.cwd);
  return {
    json: resolution,
    text: () => describe(resolution, call.cwd),
    exitCode: resolution.unsettled.length > 0 ? 1 : 0,
  };
}
