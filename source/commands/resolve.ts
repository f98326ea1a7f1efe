import path from 'node:path';
import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { type Resolution, resolveMerge } from '../operations/resolve/resolve.ts';
import { safeLine } from '../text/escape.ts';
import { sections } from './text/style.ts';

function describe({ folder, settled, renumbered, kept, unsettled, copies, next }: Resolution, cwd: string): string {
  const named = (file: string): string => path.relative(cwd, path.join(folder, file));
  const list = (heading: string, lines: string[]): string | false =>
    lines.length > 0 && [heading, ...lines.map((line) => `  ${safeLine(line)}`)].join('\n');
  const moves = renumbered.map(({ from, to, title }) => `Task ${from} is now task ${to}: ${title}`);
  const left = unsettled.map(({ file, reason }) => `${named(file)}: ${reason}`);
  return sections(
    list('Settled and staged:', settled.map(named)) || (left.length === 0 && 'The board has nothing to resolve.'),
    list('Renumbered, because the ID was taken:', moves),
    list('Kept, because one side changed what the other removed:', kept.map(named)),
    list('Edited files had to be replaced. Their copies:', copies.map(named)),
    list('Left for you:', left),
    left.length > 0 ? `Then \`git add\` each, and run \`${next}\`.` : `Now run \`${next}\`.`,
  );
}

export async function run(call: Call): Promise<Reply> {
  const root = await call.root();
  const resolution = await resolveMerge(root, call.has('board') ? root : call.cwd);
  return {
    json: resolution,
    text: () => describe(resolution, call.cwd),
    exitCode: resolution.unsettled.length > 0 ? 1 : 0,
  };
}
