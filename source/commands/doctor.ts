import { gitFindings } from '../git/findings.ts';
import { safeLine } from '../model/text.ts';
import { diagnose } from '../operations/doctor.ts';
import type { Call } from './shell/call.ts';
import type { Reply } from './shell/command.ts';
import { problemCounts, problemLines } from './text/problems.ts';
import { sections } from './text/style.ts';
import { worktreeNote } from './text/worktree.ts';

export async function run(call: Call): Promise<Reply> {
  const root = await call.root();
  const problems = (await Promise.all([diagnose(root), gitFindings(root)])).flat();
  return {
    json: { problems, board: root },
    text: () =>
      sections(
        `Board: ${safeLine(root)}`,
        worktreeNote(call.cwd, root),
        problemLines(problems),
        problems.length > 0 ? `${problemCounts(problems)}.` : 'No problems.',
      ),
    exitCode: problems.some(({ severity }) => severity === 'error') ? 1 : 0,
  };
}
