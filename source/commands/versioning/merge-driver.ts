import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import { safeLine } from '../../text/escape.ts';

export const command: Command = {
  args: 'BASE OURS THEIRS PATH',
  summary: 'Merge three versions of a board file (git runs this)',
  details: "PATH is the file's name in the repository. The result replaces OURS. It exits 1 if that has markers.",
  examples: ['agboard merge-driver base.md ours.md theirs.md .agboard/tasks/1/TASK.md'],
  output: '{isClean, conflict}',
  schema: ({ z, text }) => z.object({ isClean: z.boolean(), conflict: z.nullable(text) }),
  run,
};

const CAUSES = {
  'same-lines': 'both sides edited the same lines of the body',
  'different-tasks': 'these are two different tasks',
  unreadable: "one side's frontmatter can't be merged by key",
};

async function run(call: Call): Promise<Reply> {
  const file = call.arg(3);
  const { driveMerge } = await import('../../operations/merge-driver.ts');
  const { isClean, conflict } = await driveMerge({ base: call.arg(0), ours: call.arg(1), theirs: call.arg(2) }, file);
  const json = { isClean, conflict: conflict ?? null };
  if (!conflict) return call.flags.json ? { json } : {};
  return { json, text: () => `${safeLine(file)}: ${CAUSES[conflict]}. Run \`agboard resolve\`.`, exitCode: 1 };
}
