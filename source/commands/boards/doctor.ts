import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import { safeLine } from '../../text/escape.ts';
import { problemCounts, problemLines } from '../display/problems.ts';
import { sections } from '../display/style.ts';
import { worktreeNote } from '../display/worktree.ts';

export const command: Command = {
  summary: 'List every problem with its file, line and remedy',
  details: 'Exits 1 if one of them is an error.',
  examples: ['agboard doctor'],
  output: '{problems}',
  schema: ({ z, problems, text }) => z.object({ problems, board: text }),
  run,
};

async function run(call: Call): Promise<Reply> {
  const root = await call.root();
  const { diagnose } = await import('../../operations/boards/doctor.ts');
  const problems = await diagnose(root, call.cwd);
  return {
    json: { problems, board: root },
    text: async () =>
      sections(
        `Board: ${safeLine(root)}`,
        await worktreeNote(call.cwd, root),
        problemLines(problems),
        problems.length > 0 ? `${problemCounts(problems)}.` : 'No problems.',
      ),
    exitCode: problems.some(({ severity }) => severity === 'error') ? 1 : 0,
  };
}
