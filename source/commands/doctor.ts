import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { diagnose } from '../operations/boards/doctor.ts';
import { gitFindings } from '../operations/versioning/findings.ts';
import { safeLine } from '../text/escape.ts';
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
