import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import { safeLine } from '../../text/escape.ts';
import { problemCounts, problemLines } from '../display/status.ts';
import { sections } from '../display/style.ts';
import { worktreeNote } from '../display/worktree.ts';

export const command: Command = {
  summary: 'List every problem with its file, line and remedy',
  details:
    "It looks at the board's files, git, worktrees, sync and the clients' setup. Exits 1 if one of them is an error.",
  examples: ['agboard doctor'],
  output: '{problems, board, sandbox}, where sandbox is there only if you have opened it or turned it off',
  schema: ({ z, problems, text }) => z.object({ problems, board: text, sandbox: z.optional(text) }),
  run,
};

async function run(call: Call): Promise<Reply> {
  const root = await call.root();
  const { diagnose } = await import('../../operations/boards/doctor.ts');
  const { clientFindings } = await import('../../agents/setup/findings.ts');
  const { projectFolder } = await import('../../agents/setup/project-files.ts');
  const problems = [...(await diagnose(root, call.cwd)), ...(await clientFindings(root, projectFolder(call.cwd)))];
  const sandbox = (await import('../../operations/sandbox/findings.ts')).sandboxNote(root);
  return {
    json: { problems, board: root, sandbox },
    text: async () =>
      sections(
        `Board: ${safeLine(root)}`,
        sandbox !== undefined && `The sandbox is ${safeLine(sandbox)}.`,
        await worktreeNote(call.cwd, root),
        problemLines(problems),
        problems.length > 0 ? `${problemCounts(problems)}.` : 'No problems.',
      ),
    exitCode: problems.some(({ severity }) => severity === 'error') ? 1 : 0,
  };
}
